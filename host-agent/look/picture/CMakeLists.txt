whytap_module(picture
  SOURCES decode.c picture.c
  PUBLIC whytap_screen
  PRIVATE PkgConfig::png PkgConfig::webp)
