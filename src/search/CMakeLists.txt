find_package(Threads REQUIRED)

pulo_library(search pulo_ir pulo_runtime Threads::Threads)
