whytap_module(rpc
  SOURCES address.c call.c certificate.c client.c core.c exchange.c health.c inflate.c reflection.c
          security.c server.c server_state.c
  PUBLIC whytap_cli whytap_message
  PRIVATE PkgConfig::grpc PkgConfig::openssl PkgConfig::zlib)

# Later versions of gRPC lack it.
include(CheckSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES PkgConfig::grpc)
check_symbol_exists(gpr_set_log_function grpc/support/log.h HAVE_GPR_SET_LOG_FUNCTION)
if(HAVE_GPR_SET_LOG_FUNCTION)
  target_compile_definitions(whytap_rpc PRIVATE HAVE_GPR_SET_LOG_FUNCTION)
endif()
