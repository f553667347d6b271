pulo_tests(docs Pulo::pulo pulo_assets pulo_test_support)
add_dependencies(docs_tests pulo)
target_compile_definitions(docs_tests PRIVATE PULO_PROGRAM_FOLDER="$<TARGET_FILE_DIR:pulo>")
