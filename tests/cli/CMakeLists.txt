pulo_tests(cli Pulo::pulo)
add_dependencies(cli_tests pulo)
target_compile_definitions(cli_tests PRIVATE PULO_PROGRAM="$<TARGET_FILE:pulo>")
