pulo_benchmark(commands Pulo::pulo fmt::fmt)
target_compile_definitions(bench_commands PRIVATE PULO_PROGRAM="$<TARGET_FILE:pulo>")
add_dependencies(bench_commands pulo)
