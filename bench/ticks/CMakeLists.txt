pulo_benchmark(ticks Pulo::pulo pulo_test_support)
