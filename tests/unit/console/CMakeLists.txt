whytap_test(request whytap_request)
