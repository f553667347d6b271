// Starting projects, previewing their art, and writing files safely.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pulo/game.hpp"
#include "pulo/media.hpp"
#include "pulo/outcome.hpp"

namespace pulo {

/// The example games that a project can start from.
std::vector<std::string> template_names();

/// Copies an example into the folder. If any of its files is there already, nothing is written.
Outcome<Done> create_project(const std::string& folder, const std::string& template_name);

/// Writes an `.agd` or `.apj` game into the folder as a Pulo project, on the same terms.
Outcome<Done> import_project(const Source& source, const std::string& folder);

/// The file that a game would read by this path: one whose name differs only in case, if the path itself is free.
std::string file_meant_by(const std::string& path);

/// The game that a file lies in: the nearest `game.pulo` beside or above it, or else the nearest other `.pulo` file.
std::optional<std::string> game_around(const std::string& path);

/// Draws a picture or a map at 1:1. If there is a game around it, it reads only what that game could.
Outcome<Picture> preview(const Source& source, Look look = Look::full);

struct PngFile {
    int width = 0;
    int height = 0;
    std::string bytes;
};

/// The same, already encoded. In full colour it takes maps that would be too large to hold as a `Picture`.
Outcome<PngFile> preview_png(const Source& source, Look look = Look::full);

struct OutputFile {
    std::string path;
    std::string contents;
};

/// Replaces the files only once all of them are safely written, so a failure or a kill leaves each old one whole.
Outcome<Done> write_files(const std::vector<OutputFile>& files);

}  // namespace pulo
