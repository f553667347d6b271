# Every build checks the targets on a few inputs. The `fuzz` preset also makes them a libFuzzer program.
pulo_tests(fuzz Pulo::pulo pulo_agd)
if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
    add_executable(fuzzer entry.cc targets.cpp)
    set_target_properties(fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
    target_link_libraries(fuzzer PRIVATE Pulo::pulo pulo_agd)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
