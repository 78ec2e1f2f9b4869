whytap_module(picture
  SOURCES decode.c marks.c picture.c pixels.c sample.c
  PUBLIC whytap_screen
  PRIVATE PkgConfig::png PkgConfig::webp)
