find_package(nlohmann_json REQUIRED)
pulo_tests(web Pulo::pulo pulo_runtime pulo_front nlohmann_json::nlohmann_json)
