pulo_library(gb pulo_machine pulo_codegen pulo_assets)
