pulo_tests(sound pulo_test_support pulo_host Pulo::pulo)
