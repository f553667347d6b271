foreach(way deb fetch)
    add_test(NAME package_${way}
             COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" ${way} "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}")
endforeach()
