#include "player/keeper.hpp"

#include <SDL.h>

#include <memory>
#include <utility>

namespace pulo::player {

Keeper::Keeper(const Options& options) : options_(options) {
    if (options.replay) return;
    const std::unique_ptr<char, decltype(&SDL_free)> folder(SDL_GetPrefPath(nullptr, "pulo"), SDL_free);
    if (!folder) {
        options.show_messages("pulo: warning: you have no data folder that can be written, so nothing will be saved\n");
        return;
    }
    const SaveFile file(std::string(folder.get()) + "saves", options.source.path);
    Outcome<std::string> loaded = file.load();
    options.show_messages(loaded.messages);
    if (!loaded) return;
    file_ = file;
    saved_ = std::move(*loaded);
}

void Keeper::keep(const Play& play) {
    std::string current = play.saved();
    if (!file_ || current.empty() || (current == settled_ && !is_behind_)) return;
    const Outcome<Done> stored = file_->store(current);
    if (!std::exchange(is_behind_, !stored)) options_.show_messages(stored.messages);
    saved_ = current;
    settled_ = std::move(current);
}

}  // namespace pulo::player
