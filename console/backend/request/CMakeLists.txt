whytap_module(request
  SOURCES frame.c route.c session.c
  PUBLIC whytap_base
  PRIVATE PkgConfig::sodium)
