pulo_library(codegen pulo_asm pulo_ir)
