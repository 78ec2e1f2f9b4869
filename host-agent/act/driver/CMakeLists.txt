whytap_module(driver
  SOURCES android.c appium.c appium_driver.c capabilities.c gesture.c ios.c native.c web.c
          webdriver.c
  PUBLIC whytap_screen
  PRIVATE whytap_http)
whytap_embed(whytap_driver driver_field_script field.js)
