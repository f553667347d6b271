add_executable(bench_ticks)
pulo_compile_folder(bench_ticks)
set_target_properties(bench_ticks PROPERTIES OUTPUT_NAME ticks RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bench")
target_link_libraries(bench_ticks PRIVATE pulo_test_support pulo_api)
