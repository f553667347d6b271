add_executable(bench_crowd)
pulo_compile_folder(bench_crowd)
set_target_properties(bench_crowd PROPERTIES OUTPUT_NAME crowd RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bench")
target_link_libraries(bench_crowd PRIVATE pulo_test_support Pulo::pulo)
