add_custom_target(fuzzers)

# whytap_fuzzer(NAME target...): NAME_fuzz.c, with its seeds in seeds/NAME. Only the fuzz preset
# links libFuzzer; in the others it is a test that runs the seeds.
function(whytap_fuzzer name)
  add_executable(${name}_fuzz ${name}_fuzz.c)
  target_link_libraries(${name}_fuzz PRIVATE ${ARGN})
  add_dependencies(fuzzers ${name}_fuzz)
  if(WHYTAP_SANITIZE MATCHES fuzzer)
    target_link_options(${name}_fuzz PRIVATE -fsanitize=fuzzer)
    return()
  endif()
  target_sources(${name}_fuzz PRIVATE replay.c)
  add_test(NAME ${name}_seeds COMMAND ${name}_fuzz "${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name}")
  set_tests_properties(${name}_seeds PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 300)
endfunction()

# For a fuzzer whose input can name a skill file.
add_library(one_skill OBJECT one_skill.c)
target_link_libraries(one_skill PRIVATE whytap_learn)
target_link_options(one_skill INTERFACE LINKER:--wrap=skill_file_read)

whytap_fuzzer(archive whytap_archive)
whytap_fuzzer(console whytap_request)
whytap_fuzzer(mcp one_skill whytap_mcp)
target_link_options(mcp_fuzz PRIVATE LINKER:--wrap=device_open,--wrap=recorder_load_world)
whytap_fuzzer(message whytap_event whytap_llm whytap_message whytap_skill)
whytap_fuzzer(page_token whytap_message whytap_store)
whytap_fuzzer(reply whytap_http whytap_llm whytap_tools)
whytap_fuzzer(screen whytap_screen_diff)
whytap_fuzzer(skill_file whytap_learn)
whytap_fuzzer(suite whytap_suite)
whytap_fuzzer(wording whytap_skill)
