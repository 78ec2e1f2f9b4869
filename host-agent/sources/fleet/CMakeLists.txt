whytap_module(fleet
  SOURCES rack.c roster.c worker.c
  PUBLIC whytap_task
  PRIVATE whytap_http)
