pkg_check_modules(cmocka QUIET IMPORTED_TARGET GLOBAL cmocka)
if(NOT cmocka_FOUND)
  message(STATUS "The tests are left out: they need libcmocka-dev.")
  return()
endif()

set(WHYTAP_TEST_DATA "${PROJECT_SOURCE_DIR}/../shared" CACHE PATH
    "A folder of third-party test data; the tests that need it skip when it is absent")

# GLib's slice allocator hides leaks from the sanitizers, and gRPC's own locks are invisible to
# ThreadSanitizer. gRPC may also still be joining its threads when a program exits.
set(test_environment G_SLICE=always-malloc
    TSAN_OPTIONS=ignore_noninstrumented_modules=1:report_thread_leaks=0
    UBSAN_OPTIONS=print_stacktrace=1 "WHYTAP_TEST_DATA=${WHYTAP_TEST_DATA}")

# whytap_test(NAME target...): the cmocka program NAME_test.c of the current folder.
function(whytap_test name)
  add_executable(${name}_test ${name}_test.c)
  target_link_libraries(${name}_test PRIVATE whytap_check ${ARGN})
  add_test(NAME ${name} COMMAND ${name}_test)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 300
                                          SKIP_RETURN_CODE 77)
endfunction()

# whytap_test_on_postgresql(NAME): runs that program once more, with a server of its own.
function(whytap_test_on_postgresql name)
  add_test(NAME ${name}_postgresql
           COMMAND "${PROJECT_SOURCE_DIR}/tests/with-postgres" $<TARGET_FILE:${name}_test>)
  set_tests_properties(${name}_postgresql PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 300
                                                     SKIP_RETURN_CODE 77)
endfunction()

add_subdirectory(check)
add_subdirectory(fakes)
add_subdirectory(unit)
add_subdirectory(store)
add_subdirectory(property)
add_subdirectory(fuzz)
