whytap_module(device
  SOURCES appium.c apps.c capabilities.c device.c keys.c look.c tabs.c touch.c typing.c
  PUBLIC whytap_screen
  PRIVATE whytap_screen_diff whytap_http)
whytap_embed(whytap_device device_field_script field.js)
