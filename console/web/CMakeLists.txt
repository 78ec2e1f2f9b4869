# The page: a client is generated from proto/, Vite bundles it, and the bundle is compiled in.
find_program(NODE node)
find_program(NPM npm)
if(NODE)
  execute_process(COMMAND "${NODE}" --print process.versions.node OUTPUT_VARIABLE node_version
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
if(NOT NPM OR NOT node_version VERSION_GREATER_EQUAL 20.19)
  unset(NODE CACHE)
  unset(NPM CACHE)
  message(FATAL_ERROR "The Console's page needs Node.js 20.19 or later, and npm. Run scripts/build, "
                      "which installs them, or leave the Console out with -DWHYTAP_CONSOLE=OFF.")
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*)
file(GLOB protos CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/proto/whytap/v1/*.proto")
set(bundle "${CMAKE_CURRENT_BINARY_DIR}/bundle")
set(files index.html console.js console.js.gz console.css console.css.gz icon.svg
    inter-latin-wght-normal.woff2 jetbrains-mono-latin-wght-normal.woff2)
list(TRANSFORM files PREPEND "${bundle}/")

add_custom_command(
  OUTPUT ${files} "${bundle}/console-licenses.md"
  COMMAND ${CMAKE_COMMAND} "-DNODE=${NODE}" "-DNPM=${NPM}" "-DPROTOC=${PROTOC}"
          "-DPROTO_INCLUDE_DIR=${PROTO_INCLUDE_DIR}" "-DPROTOS=${protos}" "-DBUNDLE=${bundle}"
          -P Bundle.cmake
  DEPENDS ${sources} ${protos} Bundle.cmake index.html package-lock.json vite.config.ts
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  COMMENT "Building the Console's page"
  VERBATIM)

add_library(whytap_page STATIC)
target_link_libraries(whytap_page PRIVATE whytap_base)
whytap_embed(whytap_page console_page ${files})
install(FILES "${bundle}/console-licenses.md" DESTINATION "${CMAKE_INSTALL_DOCDIR}")
