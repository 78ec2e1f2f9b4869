whytap_module(search_terms
  SOURCES search_terms.c
  PUBLIC whytap_base)
