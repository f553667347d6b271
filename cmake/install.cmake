# What `cmake --install` and CPack deliver: the program, libpulo, the manual, and support for shells and editors.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(CMAKE_INSTALL_DOCDIR "${CMAKE_INSTALL_DATADIR}/doc/pulo")

# The installed library is a shared one, so that a program which uses it need not find what it depends on.
add_library(pulo_shared SHARED $<TARGET_OBJECTS:pulo_api>)
target_link_libraries(pulo_shared PRIVATE pulo_api)
target_link_options(pulo_shared PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
target_include_directories(pulo_shared INTERFACE "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_compile_features(pulo_shared INTERFACE cxx_std_20)
set_target_properties(pulo_shared PROPERTIES OUTPUT_NAME pulo EXPORT_NAME pulo VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/Pulo")
write_basic_package_version_file(PuloConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS pulo)
install(TARGETS pulo_shared EXPORT Pulo)
install(EXPORT Pulo NAMESPACE Pulo:: FILE PuloConfig.cmake DESTINATION "${package_folder}")
install(FILES "${PROJECT_BINARY_DIR}/PuloConfigVersion.cmake" DESTINATION "${package_folder}")
install(DIRECTORY include/pulo TYPE INCLUDE)

# The library's source is there to be read; the program has its own copy.
install(DIRECTORY docs examples lib DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES README.md CHANGELOG.md LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}")

function(pulo_install_reference format folder name)
    set(file "${PROJECT_BINARY_DIR}/reference.${format}")
    add_custom_command(OUTPUT "${file}" COMMAND pulo reference ${format} > "${file}" DEPENDS pulo)
    add_custom_target(reference_${format} ALL DEPENDS "${file}")
    install(FILES "${file}" DESTINATION "${folder}" RENAME ${name})
endfunction()
pulo_install_reference(man "${CMAKE_INSTALL_MANDIR}/man1" pulo.1)
pulo_install_reference(bash "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" pulo)
pulo_install_reference(zsh "${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions" _pulo)
pulo_install_reference(fish "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d" pulo.fish)

add_subdirectory(editors/vscode)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME pulo)
set(CPACK_PACKAGE_CONTACT "The Pulo authors")
set(CPACK_PACKAGE_DESCRIPTION "One source plays in a window, in a browser, on a ZX Spectrum and on a Game Boy.")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
include(CPack)
