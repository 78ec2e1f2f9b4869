whytap_module(fakes
  SOURCES scripted_peer.c
  PUBLIC whytap_base
  PRIVATE whytap_check PkgConfig::microhttpd)

add_library(whytap_memory_driver STATIC memory_driver.c)
target_include_directories(whytap_memory_driver PUBLIC "${PROJECT_BINARY_DIR}/include/whytap_fakes")
target_link_libraries(whytap_memory_driver PUBLIC whytap_device)
