pulo_library(machine pulo_assets pulo_codegen)
