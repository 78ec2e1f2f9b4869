whytap_module(library
  SOURCES library.c
  PUBLIC whytap_cloud whytap_shelf)
