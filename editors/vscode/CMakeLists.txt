# A .vsix is a zip of the extension, its manifest and a list of content types.
set(staging "${CMAKE_CURRENT_BINARY_DIR}/staging")
foreach(file extension.vsixmanifest extension/package.json extension/language-configuration.json
             extension/pulo.tmLanguage.json)
    configure_file(${file} "${staging}/${file}" @ONLY)
endforeach()
configure_file(content-types.xml "${staging}/[Content_Types].xml" COPYONLY)
execute_process(
    COMMAND "${CMAKE_COMMAND}" -E tar cf ../pulo.vsix --format=zip "[Content_Types].xml" extension.vsixmanifest extension
    WORKING_DIRECTORY "${staging}" COMMAND_ERROR_IS_FATAL ANY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/pulo.vsix" extension/pulo.tmLanguage.json
        DESTINATION "${CMAKE_INSTALL_DATADIR}/pulo")
