pulo_library(machine pulo_asm pulo_assets pulo_ir)
