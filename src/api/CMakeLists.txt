find_package(GIF REQUIRED)

pulo_library(api)
add_library(Pulo::pulo ALIAS pulo_api)
target_include_directories(pulo_api PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_compile_features(pulo_api PUBLIC cxx_std_20)
target_link_libraries(pulo_api PRIVATE pulo_agd pulo_front pulo_gb pulo_opt pulo_runtime pulo_search pulo_web pulo_zx
                      GIF::GIF)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS PULO_VERSION="${PROJECT_VERSION}")

file(GLOB_RECURSE examples CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/*")
list(FILTER examples INCLUDE REGEX "\\.(pulo|keys|png|ase|aseprite|tmx|tsx|tmj|tsj|md)$")
pulo_embed(pulo_api example_files "${PROJECT_SOURCE_DIR}/examples" ${examples})
