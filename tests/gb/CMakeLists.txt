pulo_tests(gb pulo_test_support pulo_host Pulo::pulo)
