pulo_library(runtime pulo_vm pulo_host)
