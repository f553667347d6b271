pulo_library(host pulo_vm pulo_assets)
