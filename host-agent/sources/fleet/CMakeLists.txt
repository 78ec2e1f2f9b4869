whytap_module(fleet
  SOURCES heartbeat.c task_options.c worker.c
  PUBLIC whytap_runner)
