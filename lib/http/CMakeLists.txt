whytap_module(http
  SOURCES http.c pool.c url.c
  PUBLIC whytap_base
  PRIVATE PkgConfig::curl)
