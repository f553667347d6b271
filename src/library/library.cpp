#include "library/library.hpp"

namespace pulo {

std::optional<std::string_view> library_file(std::string_view path) {
    for (const EmbeddedFile& file : library_files()) {
        if (file.path == path) return file.contents;
    }
    return std::nullopt;
}

}  // namespace pulo
