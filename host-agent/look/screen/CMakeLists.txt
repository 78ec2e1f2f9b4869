whytap_module(screen
  SOURCES caption.c copy.c element.c element_list.c escape.c groups.c rect.c render.c role.c
          screen.c secret.c source.c state.c words.c xml.c xml_repair.c
          native/android.c native/covers.c native/ios.c native/keyboard.c native/layout.c
          native/merge.c native/read.c native/reading_order.c native/touch_point.c native/tree.c
          web/read.c
  PUBLIC whytap_base
  PRIVATE whytap_text_match PkgConfig::expat)
whytap_page_script(whytap_screen screen_read_script readPage
  web/dom.js web/geometry.js web/visibility.js web/scroll.js web/role.js web/name.js web/slider.js
  web/wheel.js web/stepper.js web/value.js web/hit_test.js web/text.js web/merge.js
  web/fade.js web/structure.js web/read.js)
