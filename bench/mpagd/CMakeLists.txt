find_package(CLI11 REQUIRED)
find_package(ZLIB REQUIRED)

pulo_benchmark(mpagd Pulo::pulo pulo_test_support CLI11::CLI11 ZLIB::ZLIB)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
