# Emulators and helpers for the tests and benchmarks. libz80ex is under the GPL, so nothing else may link this.
find_package(PNG REQUIRED)
find_library(Z80EX_LIBRARY z80ex REQUIRED)
find_library(MGBA_LIBRARY mgba REQUIRED)

add_library(pulo_test_support STATIC)
pulo_compile_folder(pulo_test_support)
target_include_directories(pulo_test_support PUBLIC "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(pulo_test_support
    PUBLIC pulo_front pulo_gb pulo_opt pulo_vm pulo_zx
    PRIVATE PNG::PNG ${Z80EX_LIBRARY} ${MGBA_LIBRARY})
