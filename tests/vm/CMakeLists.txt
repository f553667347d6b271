pulo_tests(vm pulo_front pulo_opt pulo_vm)
