find_package(CLI11 REQUIRED)
find_package(ZLIB REQUIRED)

add_executable(bench_mpagd)
pulo_compile_folder(bench_mpagd)
set_target_properties(bench_mpagd PROPERTIES OUTPUT_NAME mpagd RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bench")
target_link_libraries(bench_mpagd PRIVATE Pulo::pulo pulo_test_support CLI11::CLI11 ZLIB::ZLIB)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
