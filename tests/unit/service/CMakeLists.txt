whytap_test(budget whytap_api)
