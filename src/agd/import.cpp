#include "agd/import.hpp"

#include "agd/read/check.hpp"
#include "agd/read/editor_project.hpp"
#include "agd/read/lexer.hpp"
#include "agd/read/source.hpp"
#include "agd/write/project.hpp"
#include "base/text.hpp"

namespace pulo::agd {
namespace {

constexpr std::size_t extension_length = 4;
constexpr std::size_t largest_file = std::size_t{4} << 20;

class GameReader {
public:
    GameReader(Files& files, Sources& sources, Diagnostics& diagnostics)
        : files_(files), sources_(sources), diagnostics_(diagnostics) {}

    Game run(const std::string& path) {
        const std::string stem = path.substr(0, path.size() - extension_length);
        game_.name = printable(stem.substr(stem.find_last_of('/') + 1));
        const auto bytes = read(path);
        if (!bytes) return game_;
        if (extension_of(path) == ".apj") {
            game_.span = {add_source(path, "")};
            read_editor_project(as_bytes(*bytes), game_, diagnostics_);
            if (!diagnostics_.has_errors()) read_companions(stem);
        } else {
            game_.span = {read_text(path, *bytes)};
        }
        if (!diagnostics_.has_errors()) check_game(game_, diagnostics_);
        return std::move(game_);
    }

    /// Where a file that should be text has one.
    std::optional<Span> zero_byte() const { return zero_byte_; }

private:
    FileId add_source(const std::string& path, std::string text) {
        return sources_.add({path, files_.display_name(path), std::move(text)});
    }

    std::optional<std::string> read(const std::string& path) {
        auto bytes = files_.read(path);
        if (!bytes) {
            diagnostics_.error({add_source(path, "")}, "{}", explain_unreadable(files_, path, bytes.error()));
        } else if (bytes->size() > largest_file) {
            diagnostics_.error({add_source(path, "")}, "no MPAGD game is larger than {} MB; is this the right file?",
                               largest_file >> 20);
        } else {
            return std::move(*bytes);
        }
        return std::nullopt;
    }

    FileId read_text(const std::string& path, const std::string& bytes) {
        const FileId file = add_source(path, decode_source(bytes));
        if (const std::size_t zero = sources_[file].text.find('\0'); zero != std::string::npos) {
            zero_byte_ = {file, static_cast<std::uint32_t>(zero), static_cast<std::uint32_t>(zero)};
        }
        read_source(file, sources_, game_, diagnostics_);
        return file;
    }

    /// A project keeps its messages in NAME.msg, and its events in NAME.a00 and on. Windows ignores their case.
    void read_companions(const std::string& stem) {
        std::map<std::string, std::string> present;
        for (const std::string& path : files_.list(folder_of(stem))) present[lower_case(path)] = path;
        const auto read_if_present = [&](const std::string& extension) {
            const auto found = present.find(lower_case(stem) + extension);
            if (found == present.end()) return false;
            if (const auto bytes = read(found->second)) read_text(found->second, *bytes);
            return true;
        };
        read_if_present(".msg");
        std::vector<std::string> missing;
        for (int event = 0; event < event_count; ++event) {
            const std::string extension = fmt::format(".a{:02}", event);
            // Older editors have no COLLECTBLOCK, which is the last.
            if (!read_if_present(extension) && event + 1 < event_count) missing.push_back(game_.name + extension);
        }
        if (missing.empty()) return;
        diagnostics_.warning(game_.span, "this project lacks {} of its events' files, such as '{}'; put them beside it",
                             missing.size(), missing.front());
    }

    Files& files_;
    Sources& sources_;
    Diagnostics& diagnostics_;
    Game game_;
    std::optional<Span> zero_byte_;
};

}  // namespace

bool is_mpagd_game(const std::string& path) { return extension_of(path) == ".agd" || extension_of(path) == ".apj"; }

std::optional<Project> import_game(const std::string& path, Switches switches, Files& files, Sources& sources,
                                   Diagnostics& diagnostics) {
    Diagnostics found;
    GameReader reader(files, sources, found);
    const Game game = reader.run(path);
    // To MPAGD a zero byte is a space. But in a game that has mistakes it is their cause, so only it is reported.
    if (const std::optional<Span> zero = reader.zero_byte(); zero && found.has_errors()) {
        diagnostics.error(*zero,
                          "this is not text, so the file is damaged or not in UTF-8; export it from MPAGD again");
    } else {
        for (const Diagnostic& diagnostic : found.all()) diagnostics.add(diagnostic);
    }
    if (diagnostics.has_errors()) return std::nullopt;
    return write_project(game, switches);
}

}  // namespace pulo::agd
