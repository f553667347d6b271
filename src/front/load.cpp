#include "front/load.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "library/library.hpp"
#include "syntax/lexer.hpp"
#include "syntax/parse.hpp"

namespace pulo::front {
namespace {

constexpr std::size_t most_files = 1000;
constexpr std::size_t most_megabytes = 4;
constexpr std::ptrdiff_t most_lines = 200'000;
constexpr std::string_view source_extension = ".pulo";

class Loader {
public:
    Loader(Program& program, Files& files) : program_(program), files_(files) {
        for (const File& file : program.files) started_.insert(program.sources[file.id].path);
    }

    /// Files join the program after those that they use, so that a library's handlers run before its user's.
    void load(FileId id, File::Realm realm) {
        const std::string& path = program_.sources[id].path;
        started_.insert(path);
        if (realm == File::Realm::game && !has_room_for(id)) return;
        File file{id, realm};
        file.trusted = realm == File::Realm::packed || path.starts_with(std::string(library_prefix) + "drivers/") ||
                       (realm == File::Realm::game && program_.options.trusted);
        file.module = syntax::parse_module(id, program_.sources, program_.diagnostics);
        if (file.in_game()) count_tokens(file);
        if (file.module.is_incomplete) found_all_ = false;
        for (const syntax::Declaration& use : file.module.declarations) {
            if (is_full() || program_.diagnostics.is_full()) break;
            if (use.kind == syntax::Declaration::Kind::use_library) use_library(use.name());
            if (use.kind == syntax::Declaration::Kind::use_file) use_file(use.name(), file);
        }
        program_.files.push_back(std::move(file));
    }

    void use_library(const syntax::Name& name) {
        if (const std::optional<std::string> path = find_library(name.text); path && use_library_file(*path)) return;
        const std::vector<std::string> folders = library_folders();
        std::vector<std::string> known;
        for (const EmbeddedFile& file : library_files()) {
            const std::string path(file.path);
            const std::string folder = folder_of(path);
            if (std::count(folders.begin(), folders.end(), folder) == 0 || !path.ends_with(source_extension)) continue;
            known.push_back(path.substr(folder.size() + 1, path.size() - folder.size() - 1 - source_extension.size()));
        }
        const std::string guess = did_you_mean(name.text, known);
        fail(name.span,
             fmt::format(
                 "there is no library '{}' for the target {}{}", name.text, name_of(program_.options.target),
                 guess.empty() ? fmt::format(R"(; for a file of your own, write use "{}.pulo")", name.text) : guess));
    }

    bool found_all() const { return found_all_; }

private:
    std::vector<std::string> library_folders() const {
        return {fmt::format("drivers/{}", name_of(program_.options.target)), "kits", "engine", "classic", "core"};
    }

    std::optional<std::string> find_library(const std::string& name) const {
        for (const std::string& folder : library_folders()) {
            std::string path = fmt::format("{}/{}{}", folder, name, source_extension);
            if (library_file(path)) return path;
        }
        return std::nullopt;
    }

    bool has_room_for(FileId id) {
        const std::string& text = program_.sources[id].text;
        ++game_files_;
        bytes_ += text.size();
        lines_ += std::max(std::count(text.begin(), text.end(), '\n'), std::count(text.begin(), text.end(), '\r'));
        if (!is_full()) return true;
        fail({id}, fmt::format("the game's source is larger than {} MB or {} lines", most_megabytes, most_lines));
        return false;
    }

    void count_tokens(const File& file) {
        tokens_ += file.module.token_count;
        if (is_full()) fail({file.id}, fmt::format("the game has more than {} words and symbols", syntax::most_tokens));
    }

    bool is_full() const {
        return bytes_ > most_megabytes << 20U || lines_ > most_lines || tokens_ > syntax::most_tokens;
    }

    bool use_library_file(const std::string& inner_path) {
        const std::optional<std::string_view> text = library_file(inner_path);
        const std::string path = std::string(library_prefix) + inner_path;
        if (text && !started_.contains(path)) {
            load(program_.sources.add({path, "lib/" + inner_path, std::string(*text)}), File::Realm::library);
        }
        return text.has_value();
    }

    void use_file(const syntax::Name& name, const File& user) {
        const std::string path = resolve_path(program_.sources[user.id].path, name.text);
        if (started_.contains(path)) return;
        if (!user.in_game()) {
            const bool found = path.starts_with(library_prefix) && use_library_file(path.substr(library_prefix.size()));
            if (!found) fail(name.span, fmt::format("the library has no file '{}'", name.text));
            return;
        }
        if (game_files_ >= most_files)
            return fail(name.span, fmt::format("a game can have at most {} files", most_files));
        if (path.starts_with(library_prefix)) return fail(name.span, "name a library without quotes");
        Result<std::string> text = files_.read(path);
        if (!text && find_library(name.text)) {
            return fail(name.span,
                        fmt::format("name a library without quotes, or a file of your own as \"{}.pulo\"", name.text));
        }
        if (!text) return fail(name.span, explain_unreadable(files_, path, text.error()));
        const auto [twin, is_new] = by_folded_path_.try_emplace(folded(path));
        if (!is_new && program_.sources[twin->second].text == *text) return;  // one file, spelt in two ways
        twin->second = program_.sources.add({path, files_.display_name(path), std::move(*text)});
        load(twin->second, File::Realm::game);
    }

    void fail(Span span, const std::string& message) {
        program_.diagnostics.error(span, "{}", message);
        found_all_ = false;
    }

    Program& program_;
    Files& files_;
    std::set<std::string> started_;
    std::map<std::u32string, FileId> by_folded_path_;
    std::size_t game_files_ = 0;
    std::size_t tokens_ = 0;
    std::size_t bytes_ = 0;
    std::ptrdiff_t lines_ = 0;
    bool found_all_ = true;
};

}  // namespace

bool load(Program& program, FileId first, File::Realm realm, Files& files) {
    Loader loader(program, files);
    loader.load(first, realm);
    return loader.found_all();
}

void load_core(Program& program, Files& files) { Loader(program, files).use_library({"core"}); }

}  // namespace pulo::front
