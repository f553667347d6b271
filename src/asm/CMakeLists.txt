pulo_library(asm pulo_base)
