add_library(whytap_screen_sources STATIC sources.c)
target_link_libraries(whytap_screen_sources PUBLIC whytap_screen whytap_check)

foreach(name android covers ios list real_apps source web)
  whytap_test(screen_${name} whytap_screen_sources)
endforeach()
