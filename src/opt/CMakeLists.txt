pulo_library(opt pulo_ir)
