cmake_minimum_required(VERSION 3.22)
project(Embedder LANGUAGES CXX)

if(PULO_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(Pulo GIT_REPOSITORY "${PULO_GIT_URL}" GIT_TAG main)
    FetchContent_MakeAvailable(Pulo)
else()
    find_package(Pulo 0.1 REQUIRED)
endif()

add_executable(embedder main.cpp)
target_link_libraries(embedder PRIVATE Pulo::pulo)
