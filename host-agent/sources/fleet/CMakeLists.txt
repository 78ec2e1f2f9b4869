whytap_module(fleet
  SOURCES heartbeat.c submitted_flow.c task_options.c worker.c
  PUBLIC whytap_runner
  PRIVATE whytap_suite)
