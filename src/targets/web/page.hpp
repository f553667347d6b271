#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/embedded.hpp"
#include "base/files.hpp"
#include "vm/program.hpp"

namespace pulo {

/// The page and script of `apps/web`, and its player as WebAssembly if Pulo was built with a compiler for that.
std::span<const EmbeddedFile> web_files();

}  // namespace pulo

namespace pulo::targets::web {

struct Page {
    std::string html;
    std::string report;  ///< what it costs, in plain words
};

/// One HTML file that plays the game, and needs nothing else.
Result<Page> build_page(const vm::Program& program, std::string_view title);

}  // namespace pulo::targets::web
