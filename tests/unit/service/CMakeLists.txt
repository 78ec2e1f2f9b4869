whytap_test(budget whytap_api)
whytap_test(memory_watchdog whytap_api)
