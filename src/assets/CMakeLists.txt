find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(pugixml REQUIRED)
find_package(nlohmann_json REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)

pulo_library(assets pulo_base pulo_library)
target_link_libraries(pulo_assets
    PRIVATE PNG::PNG ZLIB::ZLIB "${ZSTD_LIBRARY}" pugixml::pugixml nlohmann_json::nlohmann_json)
