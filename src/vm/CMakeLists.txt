pulo_library(vm pulo_ir)
