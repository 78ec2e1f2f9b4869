whytap_module(screen
  SOURCES android.c caption.c escape.c ios.c keyboard.c layout.c listing.c native.c order.c
          outline.c rect.c render.c role.c screen.c secret.c source.c state.c touch.c tree.c web.c words.c
          xml.c xml_mend.c
  PUBLIC whytap_base
  PRIVATE PkgConfig::expat)
whytap_embed(whytap_screen screen_reader_modules
  web/geometry.js web/describe.js web/place.js web/reach.js web/combine.js web/read.js)
whytap_embed(whytap_screen screen_select_modules web/geometry.js web/select.js)
