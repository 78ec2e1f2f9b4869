whytap_module(fleet
  SOURCES heartbeat.c worker.c
  PUBLIC whytap_runner)
