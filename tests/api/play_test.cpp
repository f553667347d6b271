#include "pulo/play.hpp"

#include <gmock/gmock.h>

#include "support/little_games.hpp"
#include "support/scratch.hpp"

namespace pulo::support {
namespace {

using testing::HasSubstr;

void hold(Play& play, Keys keys, int steps) {
    while (steps-- > 0) play.step(keys);
}

std::string shown(const Play& play, std::string_view name) { return play.read(name).value_or(Value{0, "-"}).text; }

TEST(Play, StepsByTicksAndByFrames) {
    Play play(game_of(meadow));
    EXPECT_EQ(play.status(), Status::at_tick);
    const std::uint64_t first_frame = play.frames();
    EXPECT_EQ(play.advance(0), Status::waiting);
    EXPECT_EQ(play.advance(0), Status::waiting);
    EXPECT_EQ(play.advance(0), Status::at_tick);
    hold(play, key::right, 2);
    EXPECT_EQ(play.ticks(), 3);
    EXPECT_EQ(play.steps(), 3);
    EXPECT_EQ(play.frames() - first_frame, 6);
    EXPECT_EQ(play.game().title(), "Meadow");
    EXPECT_EQ(play.picture().width, 160);
}

TEST(Play, ReadsVariablesAsTheirAuthorWouldWriteThem) {
    Play play(game_of(meadow +
                      "var lean: i8 = -3\nrecord Point { x: int, y: int }\nvar spots = [Point(1, 2), Point(3, -4)]"));
    EXPECT_EQ(shown(play, "speed"), "1.5");
    EXPECT_EQ(shown(play, "lean"), "-3");
    EXPECT_EQ(shown(play, "counts"), "[0,0,0]");
    EXPECT_EQ(shown(play, "spots[1].y"), "-4");
    EXPECT_EQ(shown(play, "mode"), "playing");
    EXPECT_EQ(shown(play, "Jumper.on_ladder"), "false");
    EXPECT_EQ(shown(play, "Bug.x"), "-");
    play.step(key::action);
    EXPECT_EQ(shown(play, "Bug.x"), "16");
    EXPECT_TRUE(play.game().check_name("Bug.x"));
    EXPECT_THAT(play.game().check_name("Hero.why").messages, HasSubstr("no variable called 'Hero.why'"));
    EXPECT_THAT(play.game().check_name("scroe").messages, HasSubstr("did you mean 'score'"));
    EXPECT_THAT(play.game().check_name("counts[3]").messages, HasSubstr("from 0 to 2"));
}

TEST(Play, ReadsTheRowsAndCellsOfAGrid) {
    const Play play(game_of(meadow + "var grid: u8[2][3] = [[1, 2, 3], [4, 5, 6]]"));
    EXPECT_EQ(shown(play, "grid[1]"), "[4,5,6]");
    EXPECT_EQ(shown(play, "grid[1][0]"), "4");
    EXPECT_THAT(play.game().check_name("grid[5]").messages, HasSubstr("from 0 to 1"));
    EXPECT_THAT(play.game().check_name("Hero.x[0]").messages, HasSubstr("an index too many"));
}

TEST(Play, JudgesConditionsWithoutChangingTheGame) {
    Play play(game_of(meadow, {.conditions = {"score >= 10 and Hero.x > 20"}}));
    const Snapshot before = play.snapshot();
    EXPECT_FALSE(play.holds(0));
    EXPECT_EQ(play.snapshot(), before);
    hold(play, key::right, 20);
    EXPECT_TRUE(play.holds(0));
    EXPECT_FALSE(play.holds(1));
}

TEST(Play, ShowsAFaultAtTheGamesOwnLineAndCanGoBack) {
    Play play(game_of(meadow));
    const Snapshot before = play.snapshot();
    EXPECT_EQ(play.step(key::up | key::action), Status::faulted);
    EXPECT_THAT(play.fault(), testing::AllOf(HasSubstr("game.pulo:17:"), HasSubstr("counts[score + 3]")));
    EXPECT_EQ(play.step(0), Status::faulted);
    ASSERT_TRUE(play.restore(before));
    EXPECT_EQ(play.step(0), Status::at_tick);
    EXPECT_EQ(play.fault(), "");
}

TEST(Play, RefusesForeignAndDamagedSnapshots) {
    Play play(game_of(counter));
    Snapshot damaged = play.snapshot();
    damaged[0] ^= 1;
    EXPECT_FALSE(play.restore(damaged));
    EXPECT_FALSE(play.restore({}));
    EXPECT_FALSE(play.restore(Play(game_of(replaced(counter, "+= 1", "+= 2"))).snapshot()));
    EXPECT_TRUE(play.restore(Play(game_of(counter)).snapshot()));
}

TEST(Play, TakesAStepForEveryTwoFramesOfARealWait) {
    Play play(game_of(source_of(waiting_room, "room.agd")));
    hold(play, 0, 10);
    EXPECT_EQ(play.status(), Status::waiting);
    play.step(key::jump);
    while (play.step(0) != Status::at_tick) ASSERT_LT(play.steps(), 20);
    const std::uint64_t steps = play.steps();
    for (play.step(key::jump); play.status() != Status::at_tick;) play.step(0);
    EXPECT_EQ(play.steps() - steps, 1 + 20 / 2);
    EXPECT_EQ(play.ticks(), 1);
}

TEST(Play, UsesNoKeysInAnUnattendedWait) {
    Play play(game_of(source_of(waiting_room, "room.agd"), {.unattended = true}));
    EXPECT_EQ(play.step(key::jump), Status::at_tick);
    EXPECT_EQ(shown(play, "a"), "1");
}

TEST(Play, CallsTheHostsFunctions) {
    const std::string text = R"(extern function greet(words: text, times: int) -> int
var answer = 0
function main() { answer = greet("Olá", -2) })";
    std::string heard;
    const auto greet = [&](const HostCall& call) {
        heard = call.text(0);
        return static_cast<std::int16_t>(call.arguments[2]) * 21;
    };
    const Play play(game_of(text, {.functions = {{"greet", greet}}}));
    EXPECT_EQ(play.status(), Status::finished);
    EXPECT_EQ(heard, "Olá");
    EXPECT_EQ(shown(play, "answer"), "-42");
    EXPECT_THAT(Play(game_of(text)).fault(), HasSubstr("nothing supplies the extern function 'greet'"));
}

TEST(Play, IsNotFooledByVariablesNamedLikeTheLibrarys) {
    Play play(game_of("record Fake { canvas_screen: u8, scene_layout: u8 }\nvar lib: Fake\n" + counter));
    EXPECT_EQ(play.step(0), Status::at_tick);
    EXPECT_TRUE(play.picture().rgba.empty());
}

TEST(Play, MakesSoundOnlyForAListener) {
    Play play(game_of(counter));
    hold(play, 0, 60);
    EXPECT_TRUE(play.take_sound().empty());
    play.listen();
    hold(play, 0, 60);
    EXPECT_EQ(play.take_sound().size(), sample_rate);
}

TEST(Play, KeepsSavedValuesByName) {
    Play play(game_of(meadow));
    hold(play, key::right, 20);
    const Play later(game_of("saved var other = 7\n" + meadow), play.saved());
    EXPECT_EQ(shown(later, "best"), "1");
    EXPECT_EQ(shown(later, "other"), "7");
    EXPECT_EQ(shown(Play(play.game(), replaced(play.saved(), "best 1", "best 9")), "best"), "0");
    EXPECT_EQ(Play(game_of(counter)).saved(), "");
}

TEST(Inspection, FindsHitboxesTilesAndFields) {
    const Play play(game_of(meadow));
    const Inspection found = play.inspect();
    ASSERT_EQ(found.actors.size(), 1);
    const Inspection::Actor& hero = found.actors[0];
    EXPECT_EQ(hero.kind, "Hero");
    EXPECT_EQ(hero.hitbox.width, 10);
    EXPECT_EQ(hero.fields[0].name + "=" + hero.fields[0].value, "x=19");
    const auto kind_at = [&](int x, int y) {
        const auto tile =
            std::find_if(found.tiles.begin(), found.tiles.end(), [&](auto& one) { return one.box.contains(x, y); });
        return tile == found.tiles.end() ? Inspection::TileKind::other : tile->kind;
    };
    EXPECT_EQ(kind_at(hero.hitbox.x, hero.hitbox.y + 16), Inspection::TileKind::solid);
    EXPECT_EQ(kind_at(hero.hitbox.x, hero.hitbox.y + 15), Inspection::TileKind::other);
    EXPECT_EQ(kind_at(50, hero.hitbox.y), Inspection::TileKind::collectable);
}

TEST(Inspection, WarnsOfMoreThanTenSpritesOnALine) {
    Source source = source_of(replaced(meadow, "hitbox 8, 8", "sprite \"bug.png\""));
    std::vector<std::uint8_t> pixels(std::size_t{4} * 16 * 16, 200);
    pixels[3] = 0;
    source.files["bug.png"] = encode_png({16, 16, pixels});
    Play play(game_of(source));
    for (int bugs = 1; bugs <= 6; ++bugs) {
        play.step(key::action);
        play.step(0);
        EXPECT_EQ(play.inspect().crowded_lines.size(), bugs <= 5 ? 0 : 16);
    }
}

TEST(Inspection, FindsAnMpagdGamesSpritesAndBlocks) {
    const Inspection found = Play(game_of(source_of(waiting_room, "room.agd"), {.unattended = true})).inspect();
    ASSERT_EQ(found.actors.size(), 1);
    EXPECT_TRUE(found.actors[0].hitbox.contains(16 + 32, 16 + 56));
    EXPECT_FALSE(found.tiles.empty());
}

/// The meadow after the gem is taken and a bug spawned, carried over into edited text and played for a tick.
class Edit : public testing::Test {
protected:
    Play after(const std::string& edited, const std::string& original = meadow) {
        Play play(game_of(original));
        hold(play, key::right, 20);
        hold(play, key::action, 2);
        hero_x_ = shown(play, "Hero.x");
        Play next = play.continued_in(game_of(edited));
        EXPECT_EQ(next.ticks(), play.ticks());
        EXPECT_EQ(next.step(0), Status::at_tick) << next.fault();
        EXPECT_EQ(shown(next, "Hero.x"), hero_x_);
        return next;
    }

    std::string hero_x_;
};

TEST_F(Edit, ThatChangesNothingLeavesThePlayAsItWas) {
    Play play(game_of(meadow));
    hold(play, key::right, 20);
    play.step(key::jump);
    Play next = play.continued_in(game_of("// a remark\n" + meadow));
    hold(play, key::left | key::jump, 30);
    hold(next, key::left | key::jump, 30);
    EXPECT_EQ(next.snapshot().size(), play.snapshot().size());
    EXPECT_EQ(next.picture(), play.picture());
    EXPECT_EQ(shown(next, "Hero.x") + shown(next, "Hero.y"), shown(play, "Hero.x") + shown(play, "Hero.y"));
}

TEST_F(Edit, KeepsKindsWhoseNumbersMove) {
    const Play play = after(replaced(meadow, "actor Hero", "actor Cloud { hitbox 4, 4 }\nactor Hero"));
    EXPECT_EQ(shown(play, "Bug.x"), "16");
    EXPECT_EQ(shown(play, "Cloud.x"), "-");
    EXPECT_EQ(shown(play, "score"), "10");
}

TEST_F(Edit, TakesANewStartingValueOnlyIfTheOldOneWasUntouched) {
    const Play play = after(replaced(replaced(meadow, "1.5", "2.25"), "score = 0", "score = 5") + "var fresh = 7");
    EXPECT_EQ(shown(play, "speed"), "2.25");
    EXPECT_EQ(shown(play, "score"), "10");
    EXPECT_EQ(shown(play, "fresh"), "7");
}

TEST_F(Edit, GivesLivingActorsTheirNewVariables) {
    const std::string strong = replaced(meadow, "hitbox 8, 8", "hitbox 8, 8\nvar health = 3\n");
    EXPECT_EQ(shown(after(strong), "Bug.health"), "3");
    EXPECT_EQ(shown(after(replaced(strong, "health = 3", "health = 5"), strong), "Bug.health"), "5");
}

TEST_F(Edit, ConvertsAVariableWhoseTypeChanges) {
    const Play play = after(replaced(replaced(meadow, "score = 0", "score = 0.0"), "[score + 3]", "[0]"));
    EXPECT_EQ(shown(play, "score"), "10");
}

TEST_F(Edit, KeepsTheWordsOfAText) {
    const std::string talking = meadow + R"(var words = "first"
var initial = 0
on tick {
    if score > 0 and words.length == 5 { words = "second" }
    initial = words[0]
})";
    EXPECT_EQ(after("var other = \"something else\"\n" + talking, talking).read("initial")->number, 's');
}

TEST_F(Edit, ShowsANewMap) {
    Play play = after(replaced(meadow, ".H.o....#.", ".H...#..#."));
    hold(play, key::right, 40);
    EXPECT_EQ(shown(play, "Hero.x"), "70");
    EXPECT_EQ(shown(play, "Bug.x"), "16");
}

TEST_F(Edit, GoesOnInAnMpagdGamePastItsMenu) {
    Play play(game_of(source_of(waiting_room, "room.agd")));
    for (int step = 0; step < 20; ++step) play.step(step < 4 ? 0 : step < 8 ? key::right : step < 12 ? 0 : key::right);
    Play next = play.continued_in(game_of(source_of(replaced(waiting_room, "SPRITERIGHT", "SPRITELEFT"), "room.agd")));
    const int x = play.inspect().actors.at(0).hitbox.x;
    EXPECT_EQ(next.step(key::right), Status::at_tick);
    EXPECT_EQ(next.inspect().actors.at(0).hitbox.x, x - 2);
}

}  // namespace
}  // namespace pulo::support
