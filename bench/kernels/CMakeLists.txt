add_executable(bench_kernels)
pulo_compile_folder(bench_kernels)
set_target_properties(bench_kernels PROPERTIES OUTPUT_NAME kernels RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bench")
target_link_libraries(bench_kernels PRIVATE pulo_test_support pulo_front pulo_opt pulo_gb pulo_zx)
