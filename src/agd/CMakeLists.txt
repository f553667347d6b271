pulo_library(agd pulo_base pulo_assets pulo_library)
