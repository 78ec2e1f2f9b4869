whytap_module(text_match
  SOURCES folding.c nearest.c text_match.c
  PUBLIC whytap_base)
