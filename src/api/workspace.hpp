// The files and the messages of one job.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "agd/import.hpp"
#include "base/diagnostics.hpp"
#include "base/files.hpp"
#include "pulo/game.hpp"

namespace pulo::api {

/// The same for every way of naming one game: its folder if it is a `game.pulo`, and otherwise its file.
std::filesystem::path identity_of(const std::string& game_path);

class Workspace {
public:
    enum class Subject { game, asset };

    explicit Workspace(const Source& source, Subject subject = Subject::game);

    /// Reads the game's first file. An MPAGD game is imported, and `files` is then the project that it became.
    std::optional<FileId> open_game();
    std::optional<agd::Project> import_game();

    /// The value, unless there were errors, with all the messages.
    template <class T>
    Outcome<T> outcome(std::optional<T> value) const {
        if (diagnostics.has_errors()) value.reset();
        return {std::move(value), diagnostics.render(sources)};
    }

    std::unique_ptr<Files> files;
    std::string path;  ///< of the file that the user named, within `files`
    std::string name;  ///< of the game, for want of a title
    Sources sources;
    Diagnostics diagnostics;

    // What the packers have found.
    bool leaves_spectrum_step = false;  ///< the game has that setting, and gives it no value
    bool machine_refused_art = false;   ///< the art is sound, but passes a limit of the target's

private:
    std::optional<std::string> read_first_file();

    agd::Switches switches_;
    bool named_folder_ = false;
};

}  // namespace pulo::api
