pulo_library(agd pulo_base pulo_syntax pulo_assets pulo_library)
