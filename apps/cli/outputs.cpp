#include "outputs.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <set>

#include "console.hpp"

namespace pulo::cli {
namespace {

namespace fs = std::filesystem;

/// Pulo reads these kinds of file, and writes none of them.
constexpr std::string_view source_extensions[] = {".pulo", ".agd", ".apj", ".msg", ".ase", ".aseprite",
                                                  ".tmx",  ".tmj", ".tsx", ".tsj", ".tx",  ".tj"};

fs::path place_of(const fs::path& path) {
    std::error_code error;
    return fs::weakly_canonical(fs::absolute(path.empty() ? "." : path, error), error);
}

bool lies_in(const fs::path& path, const fs::path& folder) {
    const fs::path within = place_of(path).lexically_relative(place_of(folder));
    return !within.empty() && *within.begin() != "..";
}

bool is_device(const std::string& path) {
    std::error_code error;
    return fs::is_other(path, error);
}

bool is_among(const fs::path& file, const std::vector<std::string>& others) {
    std::error_code error;
    return std::any_of(others.begin(), others.end(),
                       [&](const auto& other) { return fs::equivalent(file, other, error); });
}

/// A picture may be a game's art or an earlier screenshot. Only the game that it lies in can tell.
bool is_a_games_source(const fs::path& file) {
    std::string extension = file.extension().string();
    for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    if (std::count(std::begin(source_extensions), std::end(source_extensions), extension) > 0) return true;

    const std::optional<std::string> game = extension == ".png" ? game_around(file.string()) : std::nullopt;
    std::vector<std::string> used;
    if (game) (void)Game::compile({.path = *game, .on_read = [&](const std::string& path) { used.push_back(path); }});
    return is_among(file, used);
}

}  // namespace

HeldSignals::HeldSignals() {
    sigset_t held;
    sigemptyset(&held);
    for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) sigaddset(&held, signal);
    sigprocmask(SIG_BLOCK, &held, &before_);
}

HeldSignals::~HeldSignals() { sigprocmask(SIG_SETMASK, &before_, nullptr); }

std::optional<std::string> beside(const std::string& output, const std::string& extension) {
    if (is_device(output) || output == "/dev/stdout") return std::nullopt;
    const std::string path = fs::path(output).replace_extension(extension).string();
    return path == output ? output + extension : path;
}

// A download can hold a link called game.sym that leads to any file of the user's, or a pipe that never opens.
bool Outputs::is_trap(const std::string& path) const {
    std::error_code error;
    const fs::path game = arguments_.game;
    const fs::path folder = fs::is_directory(game, error) ? game : game.parent_path();
    if (path.starts_with("/dev/") || !lies_in(fs::path(path).parent_path(), folder)) return false;
    const auto holds_it = [&](const fs::path& allowed) { return lies_in(path, allowed); };
    if (std::any_of(arguments_.allowed.begin(), arguments_.allowed.end(), holds_it)) return false;
    return is_device(path) || !holds_it(folder);
}

std::optional<std::string> Outputs::objection_to(const std::string& path) const {
    std::error_code error;
    if (!fs::exists(path, error)) return std::nullopt;
    if (is_trap(path))
        return "is a link or a pipe that leads out of the game's folder; remove it, or permit where it leads with "
               "--allow FOLDER";
    if (!fs::is_regular_file(path, error)) return std::nullopt;
    if (is_among(path, inputs_)) return "is one of the files that this was made from; write to another";
    if (is_a_games_source(place_of(path))) return "is part of a game; write to another file";
    return std::nullopt;
}

bool Outputs::may_write(const std::vector<std::string>& paths) const {
    std::set<fs::path> taken;
    for (const std::string& path : paths) {
        if (path.empty()) continue;
        std::optional<std::string> objection = objection_to(path);
        if (!is_device(path) && !taken.insert(place_of(path)).second)
            objection = "is named for two outputs; give each its own file";
        if (objection) complain("'" + path + "' " + *objection);
        if (objection) return false;
    }
    return true;
}

bool Outputs::write(const std::vector<OutputFile>& files) const {
    std::vector<std::string> paths(files.size());
    std::transform(files.begin(), files.end(), paths.begin(), [](const OutputFile& file) { return file.path; });
    if (!may_write(paths)) return false;

    // A pipe may keep a writer waiting for ever.
    std::optional<HeldSignals> held;
    if (std::none_of(paths.begin(), paths.end(), is_device)) held.emplace();
    return reported(write_files(files)).has_value();
}

}  // namespace pulo::cli
