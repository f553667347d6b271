pulo_tests(base pulo_base)
