whytap_module(text_match
  SOURCES folding.c text_match.c
  PUBLIC whytap_base)
