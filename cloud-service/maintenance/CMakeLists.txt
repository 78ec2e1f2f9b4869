whytap_module(maintenance
  SOURCES maintenance.c
  PUBLIC whytap_store)
