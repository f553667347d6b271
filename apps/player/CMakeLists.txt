find_package(SDL2 REQUIRED)

add_library(pulo_player STATIC)
pulo_compile_folder(pulo_player)
target_include_directories(pulo_player PUBLIC "${PROJECT_SOURCE_DIR}/apps")
target_link_libraries(pulo_player PUBLIC Pulo::pulo pulo_input PRIVATE SDL2::SDL2 fmt::fmt)
