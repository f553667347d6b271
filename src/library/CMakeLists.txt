pulo_library(library pulo_base)
file(GLOB_RECURSE files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/lib/*.pulo" "${PROJECT_SOURCE_DIR}/lib/*.png")
pulo_embed(pulo_library library_files "${PROJECT_SOURCE_DIR}/lib" ${files})
