pulo_library(front pulo_syntax pulo_ir pulo_library)
