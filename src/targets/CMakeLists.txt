pulo_add_folders(src/targets)
