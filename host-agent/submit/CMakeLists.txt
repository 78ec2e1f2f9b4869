whytap_module(submit
  SOURCES remote_task.c
  PUBLIC whytap_cloud whytap_world)
