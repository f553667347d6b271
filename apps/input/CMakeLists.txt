add_library(pulo_input STATIC)
pulo_compile_folder(pulo_input)
target_include_directories(pulo_input PUBLIC "${PROJECT_SOURCE_DIR}/apps" "${PROJECT_SOURCE_DIR}/include")
