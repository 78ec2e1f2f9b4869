add_subdirectory(backend/request) # It needs no page, so its tests run in every build.
if(WHYTAP_CONSOLE)
  add_subdirectory(web)
  add_subdirectory(backend/server)
  add_subdirectory(backend/app)
endif()
