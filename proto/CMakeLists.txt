# Generates C from a copy of each file with two protobuf-c options added: strings are const, and
# names are short (Pb__Task). The files themselves stay free of options for any one language.
find_program(PROTOC protoc REQUIRED)
find_program(PROTOC_GEN_C protoc-gen-c REQUIRED)
find_path(PROTO_INCLUDE_DIR google/protobuf/timestamp.proto REQUIRED)
find_path(PROTOBUF_C_INCLUDE_DIR protobuf-c/protobuf-c.proto REQUIRED)

file(GLOB_RECURSE protos CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.proto)
set(staged "${CMAKE_CURRENT_BINARY_DIR}/staged")
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
file(MAKE_DIRECTORY "${generated}")

function(stage_proto root path)
  file(READ "${root}/${path}" text)
  file(CONFIGURE OUTPUT "${staged}/${path}" @ONLY CONTENT [[@text@
import "protobuf-c/protobuf-c.proto";
option (pb_c_file).const_strings = true;
option (pb_c_file).c_package = "Pb";
option (pb_c_file).gen_pack_helpers = false;
]])
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${root}/${path}")
endfunction()

foreach(path IN LISTS protos)
  stage_proto("${CMAKE_CURRENT_SOURCE_DIR}" ${path})
endforeach()
stage_proto("${PROTO_INCLUDE_DIR}" google/protobuf/timestamp.proto)

set(compiled ${protos} google/protobuf/timestamp.proto)
list(FILTER compiled EXCLUDE REGEX v1alpha) # it declares no message
list(TRANSFORM compiled PREPEND "${staged}/" OUTPUT_VARIABLE inputs)
list(TRANSFORM compiled REPLACE "(.*)\\.proto" "${generated}/\\1.pb-c.c" OUTPUT_VARIABLE sources)
list(TRANSFORM compiled REPLACE "(.*)\\.proto" "${generated}/\\1.pb-c.h" OUTPUT_VARIABLE headers)

add_custom_command(
  OUTPUT ${sources} ${headers}
  COMMAND ${PROTOC} "--plugin=${PROTOC_GEN_C}" "--c_out=${generated}" "-I${staged}"
          "-I${PROTO_INCLUDE_DIR}" "-I${PROTOBUF_C_INCLUDE_DIR}" ${compiled}
  DEPENDS ${inputs}
  WORKING_DIRECTORY "${staged}"
  VERBATIM)

# What reflection serves, comments included, so that `grpcurl describe` documents the API.
set(descriptors "${CMAKE_CURRENT_BINARY_DIR}/api.binpb")
list(FILTER protos INCLUDE REGEX "^(grpc|whytap/v1)/")
add_custom_command(
  OUTPUT "${descriptors}"
  COMMAND ${PROTOC} "--descriptor_set_out=${descriptors}" --include_imports --include_source_info
          -I. "-I${PROTO_INCLUDE_DIR}" ${protos}
  DEPENDS ${protos}
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  VERBATIM)

add_library(whytap_proto STATIC ${sources})
target_include_directories(whytap_proto SYSTEM PUBLIC "${generated}")
target_link_libraries(whytap_proto PUBLIC PkgConfig::protobuf_c PRIVATE whytap_base)
target_compile_options(whytap_proto PRIVATE -w)
whytap_embed(whytap_proto proto_descriptor_set "${descriptors}")
