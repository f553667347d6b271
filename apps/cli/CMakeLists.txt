find_package(CLI11 REQUIRED)

add_executable(pulo)
pulo_compile_folder(pulo)
set_target_properties(pulo PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_link_libraries(pulo PRIVATE Pulo::pulo pulo_player CLI11::CLI11 fmt::fmt)
# CLI11 is slow to optimise, and runs once.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)
