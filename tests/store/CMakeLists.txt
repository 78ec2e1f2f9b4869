whytap_module(store_fixture
  SOURCES fixture.c
  PUBLIC whytap_check whytap_store)

# One suite, on both engines.
foreach(name store_erase store_events store_history store_migration store_queue store_search
             store_tokens)
  whytap_test(${name} whytap_store_fixture)
  add_test(NAME ${name}_postgresql
           COMMAND "${PROJECT_SOURCE_DIR}/tests/with-postgres" $<TARGET_FILE:${name}_test>)
  set_tests_properties(${name}_postgresql PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 300
                                                     SKIP_RETURN_CODE 77)
endforeach()

whytap_test(shelf whytap_fakes whytap_message whytap_shelf)
