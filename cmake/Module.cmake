# whytap_module(NAME SOURCES file... [PUBLIC target...] [PRIVATE target...])
#
# Makes the current folder the static library whytap_NAME. Its headers are included as
# "FOLDER/header.h", through a link that only its dependents have on their include path, so an
# include that goes against the declared dependencies does not compile.
function(whytap_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  set(target whytap_${name})
  set(include_dir "${PROJECT_BINARY_DIR}/include/${target}")
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)

  file(MAKE_DIRECTORY "${include_dir}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${include_dir}/${folder}" SYMBOLIC)

  add_library(${target} STATIC ${arg_SOURCES})
  target_include_directories(${target} PUBLIC "${include_dir}")
  target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# Link whytap_version to include "whytap_version.h".
set(version_header "${PROJECT_BINARY_DIR}/include/whytap_version/whytap_version.h")
add_custom_target(write_version
  COMMAND ${CMAKE_COMMAND} "-DVERSION=${PROJECT_VERSION}" "-DSOURCE=${PROJECT_SOURCE_DIR}"
          "-DOUTPUT=${version_header}" -P "${PROJECT_SOURCE_DIR}/cmake/WriteVersion.cmake"
  BYPRODUCTS "${version_header}"
  VERBATIM)
add_library(whytap_version INTERFACE)
target_include_directories(whytap_version INTERFACE "${PROJECT_BINARY_DIR}/include/whytap_version")
add_dependencies(whytap_version write_version)

# Builds what is installed, and no tests.
add_custom_target(programs)

# whytap_program(NAME MODULE): bin/NAME, from the folder's main.c and the module that it calls.
function(whytap_program name module)
  add_executable(${name} main.c)
  target_link_libraries(${name} PRIVATE ${module} whytap_version)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  whytap_install_program(${name})
  add_dependencies(programs ${name} ${name}-share)
endfunction()

# whytap_embed(TARGET SYMBOL file...)
#
# Compiles the files into TARGET as `const EmbeddedFile SYMBOL[]` (see base/embedded.h).
function(whytap_embed target symbol)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c")
  set(script "${PROJECT_SOURCE_DIR}/cmake/EmbedFiles.cmake")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND ${CMAKE_COMMAND} "-DSYMBOL=${symbol}" "-DOUTPUT=${output}" "-DFILES=${ARGN}"
            -P "${script}"
    DEPENDS ${ARGN} "${script}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()

# whytap_page_script(TARGET SYMBOL FUNCTION file...)
#
# Joins JavaScript files into one function body for WebDriver's `execute/sync`, which returns
# FUNCTION(...arguments). The files share one scope. The body is `SYMBOL->data` (see whytap_embed).
function(whytap_page_script target symbol function)
  set(call "${CMAKE_CURRENT_BINARY_DIR}/${symbol}.call")
  set(script "${CMAKE_CURRENT_BINARY_DIR}/${symbol}.js")
  file(CONFIGURE OUTPUT "${call}" CONTENT "return ${function}(...arguments);\n")
  add_custom_command(
    OUTPUT "${script}"
    COMMAND ${CMAKE_COMMAND} -E cat ${ARGN} "${call}" > "${script}"
    DEPENDS ${ARGN} "${call}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    VERBATIM)
  whytap_embed(${target} ${symbol} "${script}")
endfunction()
