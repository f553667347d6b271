#include "outputs.hpp"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <fstream>
#include <set>

#include "console.hpp"

namespace pulo::cli {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

/// Pulo reads these kinds of file, and writes none of them.
constexpr std::string_view source_extensions[] = {".pulo", ".agd", ".apj", ".msg", ".ase", ".aseprite", ".tmx",
                                                  ".tmj",  ".tsx", ".tsj", ".tx",  ".tj",  ".json",     ".xml"};

// A picture may be a game's art or an earlier screenshot. The commands' own end with a chunk that says so, which no
// editor leaves in that place.
constexpr std::string_view png_start = "\x89PNG";
constexpr std::string_view png_end = "\0\0\0\0IEND\xAE\x42\x60\x82"sv;
constexpr std::string_view signed_png_end =
    "\0\0\0\x0DtEXtSoftware\0Pulo\xB7\xDD\x5A\xF0\0\0\0\0IEND\xAE\x42\x60\x82"sv;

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

bool is_someones_picture(const fs::path& file) {
    std::ifstream stream(file, std::ios::binary);
    const auto reads = [&](std::string_view wanted) {
        std::string bytes(wanted.size(), '\0');
        return stream.read(bytes.data(), std::ssize(bytes)) && bytes == wanted;
    };
    return reads(png_start) && !(stream.seekg(-std::ssize(signed_png_end), std::ios::end) && reads(signed_png_end));
}

bool is_a_games_source(const fs::path& file) {
    std::string extension = file.extension().string();
    for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    const bool is_mpagd_event = extension.size() == 4 && extension.starts_with(".a") &&
                                extension.find_first_not_of("0123456789", 2) == std::string::npos;
    return is_mpagd_event || std::count(std::begin(source_extensions), std::end(source_extensions), extension) > 0 ||
           (is_someones_picture(file) && game_around(file.string()));
}

/// Whether the way to it, as it was typed, goes through the folder.
bool passes_through(const fs::path& path, const fs::path& folder) {
    std::error_code error;
    fs::path above = fs::absolute(path, error).lexically_normal().parent_path();
    while (above.has_relative_path() && !lies_in(above, folder)) above = above.parent_path();
    return lies_in(above, folder);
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
    if (path.starts_with("/dev/") || !passes_through(path, folder)) return false;
    const auto holds_it = [&](const fs::path& allowed) { return lies_in(path, allowed); };
    if (std::any_of(arguments_.allowed.begin(), arguments_.allowed.end(), holds_it)) return false;
    return is_device(path) || !holds_it(folder);
}

std::optional<std::string> Outputs::objection_to(const std::string& path) const {
    std::error_code error;
    const std::string meant = file_meant_by(path);
    if (!fs::exists(meant, error)) return std::nullopt;
    if (is_trap(path)) {
        return "is a link or a pipe that leads out of the game's folder; remove it, or permit where it leads with "
               "--allow FOLDER";
    }
    if (fs::is_directory(path, error)) return "is a folder; give the name of a file";
    if (!fs::is_regular_file(meant, error)) return std::nullopt;
    if (is_among(meant, inputs_)) return "is one of the files that this was made from; write to another";
    if (is_a_games_source(place_of(meant))) return "may be part of a game; write to another file, or delete it first";
    if (meant == path && access(path.c_str(), W_OK) != 0) return "is read-only; write to another file";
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

bool Outputs::write(std::vector<OutputFile> files) const {
    std::vector<std::string> paths(files.size());
    std::transform(files.begin(), files.end(), paths.begin(), [](const OutputFile& file) { return file.path; });
    if (!may_write(paths)) return false;

    for (auto& [path, contents] : files) {
        if (contents.starts_with(png_start))
            contents.replace(contents.size() - png_end.size(), png_end.size(), signed_png_end);
    }

    // A pipe may keep a writer waiting for ever.
    std::optional<HeldSignals> held;
    if (std::none_of(paths.begin(), paths.end(), is_device)) held.emplace();
    return reported(write_files(files)).has_value();
}

}  // namespace pulo::cli
