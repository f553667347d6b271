pulo_library(syntax pulo_base)
