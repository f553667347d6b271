#include <gtest/gtest.h>

#include "pulo/play.hpp"

namespace pulo {
namespace {

Game game_with_music(const std::string& notes) {
    const std::string text =
        "use engine\non start { play_music(tune) }\nmusic tune {\npace 1\nnotes \"" + notes + "\"\n}\n";
    return Game::compile({.path = "game.pulo", .files = {{"game.pulo", text}}}).value.value();
}

TEST(Sequencer, StartsEditedMusicAgainAndLetsOtherMusicGoOn) {
    const std::string long_tune = "(C4 D) x20 E F G";
    Play play(game_with_music(long_tune));
    for (int tick = 0; tick < 40; ++tick) play.step(0);
    const auto next_pitch = [&](const std::string& notes) {
        Play edited = play.continued_in(game_with_music(notes));
        EXPECT_EQ(edited.step(0), Status::at_tick) << edited.fault();
        return edited.read("voice_pitch").value().number;
    };
    EXPECT_EQ(next_pitch(long_tune), 0x25);
    EXPECT_EQ(next_pitch("A6 B"), 0x49);
}

}  // namespace
}  // namespace pulo
