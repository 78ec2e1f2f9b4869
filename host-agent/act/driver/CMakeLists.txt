whytap_module(driver
  SOURCES android.c android_keyboard.c android_permissions.c appium.c appium_driver.c appium_reply.c
          capabilities.c driver_settings.c gesture.c ios.c keep_alive.c
          media_type.c native.c web.c web_read.c web_reset.c web_set_up.c webdriver.c
  PUBLIC whytap_screen
  PRIVATE whytap_http)

# The scripts that the web driver runs in a page.
set(reader ../../look/screen/web)
set(shared ${reader}/dom.js ${reader}/geometry.js page/target.js)
whytap_page_script(whytap_driver driver_field_script prepareField ${shared} page/field.js)
whytap_page_script(whytap_driver driver_select_script selectOption ${shared} page/select.js)
whytap_page_script(whytap_driver driver_value_script setValue
  ${shared} ${reader}/wheel.js page/select.js page/value.js)
whytap_page_script(whytap_driver driver_guard_script readWithTapGuard ${shared} page/tap_guard.js)
whytap_page_script(whytap_driver driver_swipe_script findSwipeArea ${shared} page/swipe.js)
whytap_page_script(whytap_driver driver_drag_method_script dragMethod ${shared} page/drag.js)
whytap_page_script(whytap_driver driver_drag_script dragAndDrop ${shared} page/drag.js)
whytap_page_script(whytap_driver driver_expect_file_script expectFileChooser ${shared} page/file.js)
whytap_page_script(whytap_driver driver_choose_file_script chooseFile ${shared} page/file.js)
