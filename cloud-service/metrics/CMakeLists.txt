whytap_module(metrics
  SOURCES endpoint.c metrics.c
  PUBLIC whytap_base
  PRIVATE whytap_rpc PkgConfig::microhttpd)
