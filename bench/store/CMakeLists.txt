# Built only on request: cmake --build build --target store-load
add_executable(store-load EXCLUDE_FROM_ALL bare.c client.c load.c main.c)
target_link_libraries(store-load PRIVATE PkgConfig::pq whytap_rpc whytap_store)
set_target_properties(store-load PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
