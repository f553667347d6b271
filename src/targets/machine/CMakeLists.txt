pulo_library(machine pulo_asm pulo_ir)
