find_package(ZLIB REQUIRED)
pulo_library(web pulo_vm ZLIB::ZLIB)

set(page "${PROJECT_SOURCE_DIR}/apps/web")
configure_file("${page}/page.html" page.html COPYONLY)
configure_file("${page}/page.js" page.js COPYONLY)
set(files "${CMAKE_CURRENT_BINARY_DIR}/page.html" "${CMAKE_CURRENT_BINARY_DIR}/page.js")

# The player is compiled for the browser here, so that a game's author needs no tool but Pulo.
set(PULO_WASM_FLAGS "" CACHE STRING "Further flags for the WebAssembly compiler, such as --sysroot=...")
find_program(PULO_WASM_COMPILER clang++)
set(compile "${PULO_WASM_COMPILER}" --target=wasm32-wasi -std=c++20 -fno-exceptions -fno-rtti -Os -flto -DNDEBUG
    ${PULO_WASM_FLAGS})
set(link ${compile} -mexec-model=reactor -Wl,--strip-all)
if(NOT PULO_WASM_WORKS)
    file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/probe.cpp" "#include <vector>\nstd::vector<int> probe(1);\n")
    execute_process(COMMAND ${link} probe.cpp -o probe.wasm WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
                    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
    string(COMPARE EQUAL "${failed}" 0 works)
    set(PULO_WASM_WORKS ${works} CACHE INTERNAL "")
endif()

if(PULO_WASM_WORKS)
    set(src "${PROJECT_SOURCE_DIR}/src")
    file(GLOB sources CONFIGURE_DEPENDS "${src}/runtime/*.cpp" "${src}/targets/host/*.cpp")
    list(FILTER sources EXCLUDE REGEX "pack[^/]*$")
    list(APPEND sources "${src}/vm/interpret.cpp" "${src}/vm/machine.cpp" "${src}/vm/program.cpp" "${page}/player.cpp"
         "${PROJECT_SOURCE_DIR}/apps/input/input.cpp")
    foreach(source IN LISTS sources)
        get_filename_component(name "${source}" NAME_WE)
        add_custom_command(
            OUTPUT ${name}.o
            COMMAND ${compile} -Wall -Wextra -Wconversion -Werror -Wno-missing-field-initializers "-I${src}"
                    "-I${PROJECT_SOURCE_DIR}/apps" "-I${PROJECT_SOURCE_DIR}/include"
                    -MMD -MF ${name}.d -c "${source}" -o ${name}.o
            DEPENDS "${source}"
            DEPFILE ${name}.d
            VERBATIM)
        list(APPEND objects ${name}.o)
    endforeach()
    add_custom_command(OUTPUT player.wasm COMMAND ${link} ${objects} -o player.wasm DEPENDS ${objects} VERBATIM)
    list(APPEND files "${CMAKE_CURRENT_BINARY_DIR}/player.wasm")
else()
    message(WARNING "Clang cannot build for wasm32-wasi here, so this Pulo will not build games for the web.")
endif()
pulo_embed(pulo_web web_files "${CMAKE_CURRENT_BINARY_DIR}" ${files})
