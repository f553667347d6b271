#pragma once

#include <span>
#include <string_view>

namespace pulo {

/// A file built into the program by `pulo_embed`.
struct EmbeddedFile {
    std::string_view path;
    std::string_view contents;
};

}  // namespace pulo
