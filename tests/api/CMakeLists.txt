find_package(GIF REQUIRED)

pulo_tests(api Pulo::pulo GIF::GIF fmt::fmt)
