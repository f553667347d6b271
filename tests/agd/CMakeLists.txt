pulo_tests(agd Pulo::pulo pulo_agd pulo_test_support)
