add_subdirectory(web)
add_subdirectory(backend/request)
add_subdirectory(backend/server)
add_subdirectory(backend/app)
