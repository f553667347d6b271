#include "player/reloader.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <thread>

namespace pulo::player {
namespace {

constexpr std::chrono::seconds longest_save(5);
/// Between an editor's emptying a file and its filling it.
constexpr std::chrono::milliseconds usual_save(50);

bool would_lose_state(const Play& play, const Game& edited) {
    Play next = play.continued_in(edited);
    if (next.continued_in(play.game()).snapshot() != play.continued_in(play.game()).snapshot()) return true;
    next.step(0);
    const std::optional<Value> started_afresh = next.read("lib.started_afresh");
    return started_afresh && started_afresh->number != 0;
}

}  // namespace

Reloader::Reloader(Source source, GameOptions options) : source_(std::move(source)), options_(std::move(options)) {}

Reloader::Stamp Reloader::stamp_of(const std::string& path) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0) return {};
    std::error_code error;
    const auto written = std::filesystem::last_write_time(path, error).time_since_epoch().count();
    return {static_cast<std::int64_t>(written), status.st_size, static_cast<std::int64_t>(status.st_ino)};
}

Outcome<Game> Reloader::compile() {
    // Each file is stamped before it is read, so a write during the compilation is seen afterwards.
    stamps_.clear();
    Source watched = source_;
    watched.on_read = [this](const std::string& path) {
        stamps_.try_emplace(path, stamp_of(path));
        if (source_.on_read) source_.on_read(path);
    };
    Outcome<Game> game = Game::compile(watched, options_);
    // A missing file may arrive with its name in another case, which only its folder shows.
    for (const auto& [path, stamp] : std::map(stamps_)) {
        const std::string folder = (std::filesystem::path(path).parent_path() / ".").string();
        if (!game && stamp == Stamp{}) stamps_.try_emplace(folder, stamp_of(folder));
    }
    return game;
}

bool Reloader::has_changed() const {
    return std::any_of(stamps_.begin(), stamps_.end(),
                       [](const auto& file) { return stamp_of(file.first) != file.second; });
}

std::optional<Outcome<Game>> Reloader::take_edit() {
    if (!has_changed()) return std::nullopt;
    Outcome<Game> edited = compile();
    if (edited) return edited;
    std::this_thread::sleep_for(usual_save);
    return has_changed() ? std::nullopt : std::optional(std::move(edited));
}

void Reloader::apply(Game game, Timeline& timeline) {
    const auto now = std::chrono::steady_clock::now();
    if (loss_ && now - loss_->time < longest_save && loss_->step <= timeline.now()) {
        timeline.rewind_to(loss_->step);
    }
    loss_.reset();
    if (would_lose_state(timeline.as_played(), game)) loss_ = {timeline.now(), now};
    timeline.edit(std::move(game));
}

}  // namespace pulo::player
