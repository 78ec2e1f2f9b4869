whytap_module(skill_loader
  SOURCES skill_loader.c
  PUBLIC whytap_flow)
