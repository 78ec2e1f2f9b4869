whytap_module(device
  SOURCES apps.c device.c dialog.c keyboard.c settle.c touch.c typing.c
  PUBLIC whytap_driver whytap_screen
  PRIVATE whytap_screen_diff)
