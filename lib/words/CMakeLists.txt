whytap_module(words
  SOURCES words.c
  PUBLIC whytap_base)
