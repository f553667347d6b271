// What building a tape and building a cartridge have in common.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "asm/linker.hpp"
#include "codegen/generate.hpp"

namespace pulo::targets {

using assembly::Attempt;
using assembly::Failure;

struct Request {
    std::string title;     ///< in UTF-8
    Span game;             ///< where to report that it does not fit
    bool listing = false;  ///< whether to write `Product::listing`
    int effort = 100;      ///< how long to search for better code, in percent of the default
};

struct Product {
    Bytes file;           ///< the .tap or .gb
    std::string symbols;  ///< the .sym
    std::string listing;
    std::string report;                      ///< the bytes used and free, by part and by name
    std::optional<assembly::Linked> linked;  ///< for tools that look into the program
};

/// What a program is made for.
struct Hardware {
    codegen::Options options;
    std::vector<assembly::Region> regions;
    std::vector<assembly::Section> sections;  ///< that the target adds
};

/// Generates the code and links it. If that does not fit, tries again for size alone. A game that looks
/// too big is first drafted in haste, and refused at once if that is far from fitting.
Attempt<assembly::Linked> link_game(const ir::Module& module, Hardware hardware, const Request& request,
                                    const Sources& sources, Diagnostics& diagnostics);

Product make_product(Bytes file, const assembly::Linked& linked, const Request& request, const Sources& sources);

}  // namespace pulo::targets
