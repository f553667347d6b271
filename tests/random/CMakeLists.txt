pulo_tool(random_programs tests/random_programs pulo_test_support)
add_test(NAME random_on_vm COMMAND random_programs run 1 600 --vm-only)
add_test(NAME random_on_cpus COMMAND random_programs run 1001 100)
