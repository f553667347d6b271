find_package(SDL2 REQUIRED)

pulo_tests(player pulo_player SDL2::SDL2)
add_dependencies(player_tests pulo)
target_compile_definitions(player_tests PRIVATE PULO_PROGRAM="$<TARGET_FILE:pulo>")
