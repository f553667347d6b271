pulo_tests(opt pulo_front pulo_opt)
