#include "targets.hpp"

#include <array>
#include <cstdlib>

#include "agd/import.hpp"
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

bool feed_mpagd(const Source& source, Depth depth) {
    if (depth == Depth::play) return play_briefly(source);
    MemoryFiles files(source.files);
    Sources sources;
    Diagnostics diagnostics;
    const bool imported = agd::import_game(source.path, {}, files, sources, diagnostics).has_value();
    if (imported == diagnostics.has_errors()) std::abort();
    return imported;
}

/// Previews a picture or map, or plays a game that uses it.
bool feed_art(Source source, const std::string& game, Depth depth) {
    if (depth == Depth::read) return accepted(preview(source));
    source.path = "game.pulo";
    source.files[source.path] = "use platformer\n" + game;
    return play_briefly(source);
}

bool feed_pulo(const std::string& bytes, Depth /*depth*/) {
    return play_briefly({"game.pulo", {{"game.pulo", bytes}}});
}
bool feed_agd(const std::string& bytes, Depth depth) { return feed_mpagd({"game.agd", {{"game.agd", bytes}}}, depth); }

bool feed_apj(const std::string& bytes, Depth depth) {
    return feed_mpagd(
        {"game.apj",
         {{"game.apj", bytes}, {"game.a00", "EVENT PLAYER\nSPRITELEFT\n"}, {"game.msg", "DEFINEMESSAGES \"A\""}}},
        depth);
}

bool feed_keys(const std::string& bytes, Depth /*depth*/) {
    const Outcome<Replay> replay = Replay::parse(bytes);
    if (replay && Replay::parse(replay->text()).value != replay.value) std::abort();
    return accepted(replay);
}

bool feed_aseprite(const std::string& bytes, Depth depth) {
    const std::string game = R"(
        actor Hero { sprite "hero.ase" }
        level Room {
            map "."
            place Hero, 8, 16
        })";
    return feed_art({"hero.ase", {{"hero.ase", bytes}}}, game, depth);
}

bool feed_tiled(const std::string& bytes, Depth depth) {
    static const std::string tiles = encode_png(font_sheet());
    const std::string game = R"(
        tile_size 8
        actor Hero is Jumper { var coins = 0 }
        level Room { file "map.tmx" })";
    return feed_art({"map.tmx", {{"map.tmx", bytes}, {"tiles.png", tiles}}}, game, depth);
}

bool feed_music(const std::string& bytes, Depth depth) {
    return feed_pulo(
        "use sound\nfunction main() { play_music(tune) }\nmusic tune { notes \"\"\"\n" + bytes + "\n\"\"\" }", depth);
}

bool feed_save(const std::string& bytes, Depth /*depth*/) {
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
