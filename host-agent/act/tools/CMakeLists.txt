whytap_module(tools
  SOURCES actions.c scope.c table.c tool.c
  PUBLIC whytap_device whytap_secrets whytap_message
  PRIVATE whytap_screen_diff)
