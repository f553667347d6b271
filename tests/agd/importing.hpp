// Runs the importer alone, on files in memory.
#pragma once

#include <map>

#include "agd/import.hpp"
#include "agd/small_game.hpp"

namespace pulo::agd::testing {

using FileMap = std::map<std::string, std::string>;

struct Imported {
    FileMap files;  ///< empty if the game was refused
    std::string messages;
};

inline Imported import_files(const std::string& path, FileMap contents) {
    MemoryFiles files(std::move(contents));
    Sources sources;
    Diagnostics diagnostics;
    const std::optional<Project> project = import_game(path, {}, files, sources, diagnostics);
    return {project ? project->files.contents : FileMap(), diagnostics.render(sources)};
}

inline Imported import_text(const std::string& text) { return import_files("small.agd", {{"small.agd", text}}); }

/// Puts the text on the first lines of the file, so that a test knows their numbers.
inline Imported import_with(const std::string& first_lines) {
    return import_text(first_lines + "\n" + SmallGame().text());
}

}  // namespace pulo::agd::testing
