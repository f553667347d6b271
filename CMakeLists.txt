cmake_minimum_required(VERSION 3.22)
project(Pulo VERSION 0.1.0 DESCRIPTION "A maker of 2D platformers and runners" LANGUAGES CXX)

option(PULO_BUILD_APPS "Build the pulo program" ${PROJECT_IS_TOP_LEVEL})
option(PULO_BUILD_TESTS "Build the tests and benchmarks" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

include(cmake/targets.cmake)

find_package(fmt REQUIRED)
find_package(tl-expected REQUIRED)
find_package(utf8cpp REQUIRED)

pulo_add_folders(src)
if(PULO_BUILD_APPS)
    pulo_add_folders(apps)
    include(cmake/install.cmake)
endif()
if(PULO_BUILD_TESTS)
    enable_testing()
    find_package(GTest REQUIRED)
    pulo_add_folders(tests)
    pulo_add_folders(bench)
endif()
