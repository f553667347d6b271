find_package(ZLIB REQUIRED)

pulo_tests(assets pulo_api pulo_assets ZLIB::ZLIB)
