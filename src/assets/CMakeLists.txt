find_package(PNG REQUIRED)

pulo_library(assets pulo_base pulo_library)
target_link_libraries(pulo_assets PRIVATE PNG::PNG)
