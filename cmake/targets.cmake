# Every folder of C++ is one target, made of the .cpp files in and below it.

function(pulo_add_folders parent)
    file(GLOB lists CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${parent}/*/CMakeLists.txt")
    foreach(list IN LISTS lists)
        get_filename_component(folder "${list}" DIRECTORY)
        get_filename_component(name "${folder}" NAME)
        if(parent STREQUAL "bench")
            string(APPEND name ".dir")  # the benchmark itself is build/bench/NAME
        endif()
        add_subdirectory("${folder}" "${PROJECT_BINARY_DIR}/${parent}/${name}")
    endforeach()
endfunction()

function(pulo_compile_folder target)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    target_sources(${target} PRIVATE ${sources})
    # Designated initialisers leave fields to their defaults on purpose.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Werror -Wno-missing-field-initializers)
endfunction()

# pulo_library(NAME DEPENDENCY...) makes pulo_NAME from a folder of src/.
function(pulo_library name)
    add_library(pulo_${name} STATIC)
    pulo_compile_folder(pulo_${name})
    target_compile_options(pulo_${name} PRIVATE -fno-exceptions -fno-semantic-interposition)
    set_target_properties(pulo_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_include_directories(pulo_${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>")
    target_link_libraries(pulo_${name} PUBLIC ${ARGN})
endfunction()

# pulo_tool(TARGET PATH DEPENDENCY...) makes the program build/PATH from a folder of tests/ or bench/.
function(pulo_tool target path)
    add_executable(${target})
    pulo_compile_folder(${target})
    get_filename_component(folder "${PROJECT_BINARY_DIR}/${path}" DIRECTORY)
    get_filename_component(name "${path}" NAME)
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${folder}" OUTPUT_NAME "${name}")
    target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
    target_link_libraries(${target} PRIVATE ${ARGN})
endfunction()

# pulo_tests(NAME DEPENDENCY...) makes build/tests/NAME_tests, and has CTest run it.
function(pulo_tests name)
    pulo_tool(${name}_tests tests/${name}_tests ${ARGN} GTest::gmock_main)
    target_compile_options(${name}_tests PRIVATE -O0)
    add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1 WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endfunction()

# pulo_benchmark(NAME DEPENDENCY...) makes build/bench/NAME.
function(pulo_benchmark name)
    pulo_tool(bench_${name} bench/${name} ${ARGN})
endfunction()

# pulo_embed(TARGET FUNCTION ROOT FILE...) gives TARGET `std::span<const pulo::EmbeddedFile> pulo::FUNCTION()`,
# which holds the files under their paths relative to ROOT.
function(pulo_embed target function root)
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp")
    set(script "${PROJECT_SOURCE_DIR}/cmake/embed.cmake")
    add_custom_command(
        OUTPUT "${output}"
        COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${output}" "-DFUNCTION=${function}" "-DROOT=${root}" "-DFILES=${ARGN}"
                -P "${script}"
        DEPENDS ${ARGN} "${script}"
        VERBATIM)
    target_sources(${target} PRIVATE "${output}")
endfunction()
