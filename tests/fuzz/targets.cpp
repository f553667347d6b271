#include "targets.hpp"

#include <array>
#include <cstdlib>

#include "pulo/pulo.hpp"

namespace pulo::fuzz {
namespace {

constexpr int steps_played = 8;

/// A refusal must say why.
template <class T>
bool accepted(const Outcome<T>& outcome) {
    if (!outcome && outcome.messages.find("error") == std::string::npos) std::abort();
    return static_cast<bool>(outcome);
}

bool play_briefly(const Source& source) {
    const Outcome<Game> game = Game::compile(source);
    if (!accepted(game)) return false;
    Play play(*game);
    play.listen();
    for (int step = 0; step < steps_played; ++step) play.step(key::right | key::jump | key::one);
    play.picture();
    play.fault();
    return true;
}

bool feed_pulo(const std::string& bytes) { return play_briefly({"game.pulo", {{"game.pulo", bytes}}}); }
bool feed_agd(const std::string& bytes) { return play_briefly({"game.agd", {{"game.agd", bytes}}}); }

bool feed_apj(const std::string& bytes) {
    return play_briefly(
        {"game.apj",
         {{"game.apj", bytes}, {"game.a00", "EVENT PLAYER\nSPRITELEFT\n"}, {"game.msg", "DEFINEMESSAGES \"A\""}}});
}

bool feed_keys(const std::string& bytes) {
    const Outcome<Replay> replay = Replay::parse(bytes);
    if (replay && Replay::parse(replay->text()).value != replay.value) std::abort();
    return accepted(replay);
}

bool feed_aseprite(const std::string& bytes) { return accepted(preview({"hero.ase", {{"hero.ase", bytes}}})); }

bool feed_tiled(const std::string& bytes) {
    static const std::string tiles = encode_png(font_sheet());
    return accepted(preview({"map.tmx", {{"map.tmx", bytes}, {"tiles.png", tiles}}}));
}

bool feed_music(const std::string& bytes) {
    return feed_pulo("use sound\nfunction main() { play_music(tune) }\nmusic tune { notes \"\"\"\n" + bytes +
                     "\n\"\"\" }");
}

bool feed_save(const std::string& bytes) {
    const Source source{"game.pulo", {{"game.pulo", "saved var best = 0\nsaved var stars: u8[3]\nfunction main() {}"}}};
    static const Game game = Game::compile(source).value.value();
    return Play(game, bytes).saved() == bytes;
}

constexpr std::array<Target, 8> targets = {{
    {"pulo", feed_pulo},
    {"agd", feed_agd},
    {"apj", feed_apj},
    {"keys", feed_keys},
    {"aseprite", feed_aseprite},
    {"tiled", feed_tiled},
    {"music", feed_music},
    {"save", feed_save},
}};

}  // namespace

std::span<const Target> all_targets() { return targets; }

}  // namespace pulo::fuzz
