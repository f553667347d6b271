pulo_library(ir pulo_base)
