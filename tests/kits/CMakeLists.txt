pulo_tests(kits pulo_api)
