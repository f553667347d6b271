find_package(nlohmann_json REQUIRED)

pulo_benchmark(commands Pulo::pulo fmt::fmt nlohmann_json::nlohmann_json)
target_sources(bench_commands PRIVATE "${PROJECT_SOURCE_DIR}/tests/web/browser.cpp")
target_compile_definitions(bench_commands PRIVATE PULO_PROGRAM="$<TARGET_FILE:pulo>")
add_dependencies(bench_commands pulo)
