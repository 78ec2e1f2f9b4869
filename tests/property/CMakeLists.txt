add_library(whytap_arbitrary STATIC arbitrary.c)
target_link_libraries(whytap_arbitrary PUBLIC whytap_check whytap_message whytap_proto)

whytap_test(round_trip whytap_arbitrary whytap_journal)
whytap_test(store_model whytap_arbitrary whytap_store_fixture)
add_test(NAME store_model_postgresql
         COMMAND "${PROJECT_SOURCE_DIR}/tests/with-postgres" $<TARGET_FILE:store_model_test>)
set_tests_properties(store_model_postgresql PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 300
                                                       SKIP_RETURN_CODE 77)
