pulo_library(base fmt::fmt tl::expected utf8cpp)
