whytap_module(learn
  SOURCES describe_target.c learn_checks.c learn.c parameters.c prune.c recording.c
  PUBLIC whytap_flow whytap_tools
  PRIVATE whytap_event whytap_screen_diff)
