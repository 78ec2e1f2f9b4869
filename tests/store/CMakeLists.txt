whytap_module(store_fixture
  SOURCES fixture.c
  PUBLIC whytap_check whytap_store)

# One suite, on both engines.
foreach(name store_approvals store_deletion store_events store_history store_migration store_queue
             store_search store_tokens)
  whytap_test(${name} whytap_store_fixture)
  whytap_test_on_postgresql(${name})
endforeach()

whytap_test(skill_store whytap_fakes whytap_message whytap_skill_store)
