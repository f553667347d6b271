// Compiling a game for the VM.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pulo/outcome.hpp"

namespace pulo {

/// Where a game, a picture or a map comes from.
struct Source {
    /// For a game: a folder with `game.pulo` in it, or a `.pulo`, `.agd` or `.apj` file.
    std::string path;
    /// If there are any, the disk is left alone: `path` is one of these files, and they are all that can be read.
    std::map<std::string, std::string> files;
    /// A game reads only inside its own folder, and inside these. Symbolic links count by where they lead.
    std::vector<std::string> allowed_folders;
    /// Told the path of each file on disk just before it is read, even if it turns out to be missing.
    std::function<void(const std::string& path)> on_read;

    // MPAGD's build switches, which its files do not record.
    bool adventure = false;        ///< blocks that the game changes stay changed
    bool atom_directions = false;  ///< directions are numbered right, left, down, up
};

/// Whose colours to draw in.
enum class Look { full, zx, gb };

/// What a game passes to a function that it declares with `extern`.
struct HostCall {
    /// In order, each from 0 to 65535: cast an `int` to `std::int16_t`. A text or view is an address and a length.
    std::span<const std::uint16_t> arguments;
    /// The VM's memory, which those addresses index.
    std::span<const std::uint8_t> memory;

    /// In UTF-8, the text whose address is `arguments[first]`.
    std::string text(std::size_t first) const;
};

/// Its result is cut to the declared type, and ignored if there is none.
using HostFunction = std::function<int(const HostCall&)>;

struct GameOptions {
    Look look = Look::full;
    std::optional<std::uint16_t> seed;  ///< the first random seed, in place of the game's own
    bool unattended = false;            ///< an MPAGD game's menus and key waits answer themselves
    bool traced = false;                ///< an MPAGD game keeps what `Play::trace` needs
    /// Expressions in the game's own scope, such as "score >= 10 and Hero.y < 40", for `Play::holds`.
    std::vector<std::string> conditions;
    std::map<std::string, HostFunction> functions;  ///< by the names that the game declares with `extern`
};

namespace api {
struct CompiledGame;
}

/// A compiled game. It never changes, copies share it, and any number of threads may play it at once.
class Game {
public:
    static Outcome<Game> compile(const Source& source, const GameOptions& options = {});

    /// Its `title` setting, or else the name of its folder or file.
    const std::string& title() const;
    /// Whether it is an MPAGD game, as it came or imported.
    bool is_classic() const;
    int frames_per_second() const;

    /// Whether `Play::read` knows this name. If not, the message says what may have been meant.
    Outcome<Done> check_name(std::string_view name) const;

    bool operator==(const Game&) const = default;

    /// For libpulo's own use.
    const api::CompiledGame& compiled() const { return *compiled_; }

private:
    explicit Game(std::shared_ptr<const api::CompiledGame> compiled) : compiled_(std::move(compiled)) {}

    std::shared_ptr<const api::CompiledGame> compiled_;
};

}  // namespace pulo
