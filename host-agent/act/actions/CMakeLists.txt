whytap_module(actions
  SOURCES actions.c device_steps.c hold.c perform.c reach.c
  PUBLIC whytap_device whytap_secrets whytap_tools
  PRIVATE whytap_screen_diff)
