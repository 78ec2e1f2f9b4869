whytap_module(learn
  SOURCES describe_target.c effect.c learn.c parameters.c prune.c recording.c
  PUBLIC whytap_flow whytap_tools
  PRIVATE whytap_event whytap_screen_diff)
