whytap_module(form
  SOURCES form.c parse.c write.c
  PUBLIC whytap_base
  PRIVATE PkgConfig::yaml)
