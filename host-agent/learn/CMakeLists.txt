whytap_module(learn
  SOURCES describe_target.c effect.c learn.c parameters.c prune.c recording.c
  PUBLIC whytap_flow
  PRIVATE whytap_event whytap_screen_diff whytap_tools)
