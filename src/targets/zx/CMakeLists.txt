pulo_library(zx pulo_machine pulo_codegen pulo_assets)
