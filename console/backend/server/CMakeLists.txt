whytap_module(console_server
  SOURCES assets.c exchange.c relay.c reply.c server.c sign_in.c
  PUBLIC whytap_request whytap_rpc
  PRIVATE whytap_page PkgConfig::microhttpd PkgConfig::sodium)
target_compile_definitions(whytap_console_server PRIVATE _GNU_SOURCE) # for POLLRDHUP
