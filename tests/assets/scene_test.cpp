// Whole games, judged by what they show and by their variables.
#include <gmock/gmock.h>

#include <cstring>
#include <random>

#include "assets/art_files.hpp"
#include "assets/paint.hpp"
#include "assets/png.hpp"
#include "assets/scene/levels.hpp"
#include "pulo/play.hpp"

namespace pulo::assets::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using GameFiles = std::map<std::string, std::string>;

/// The test's own lines start at line 2.
Outcome<Game> compiled(const std::string& source, GameFiles files = {}) {
    files["game.pulo"] = "use platformer\n" + source + "\ntile_size 8\nview 64, 64\nbackground \"#555\"\n";
    files.try_emplace("rgb.png", write_png(squares("rgb")));
    return Game::compile({"game.pulo", files});
}

class Playing {
public:
    explicit Playing(const std::string& source, GameFiles files = {}) : game_(compiled(source, std::move(files))) {
        EXPECT_EQ(game_.messages, "");
        play_.emplace(game_.value.value());
        step(2);
    }

    void step(int ticks = 1) {
        for (int n = 0; n < ticks; ++n) play_->step({});
    }
    std::string operator[](std::string_view name) const { return play_->read(name).value_or(Value{}).text; }

    Image screen() const {
        const Picture picture = play_->picture();
        Image image(picture.width, picture.height);
        std::memcpy(&image.pixels.front().red, picture.rgba.data(), picture.rgba.size());
        return image;
    }
    /// A letter for each place of a small level, which stands in the bottom left corner of the view.
    std::string places(int columns, int rows = 1) const {
        return letters(scaled(screen().cropped({0, 64 - rows * 8, columns * 8, rows * 8}), columns, rows));
    }

private:
    Outcome<Game> game_;
    std::optional<Play> play_;
};

std::string level_in_tiled(const std::string& layers, const std::string& notes = "") {
    return "<map orientation='orthogonal' width='8' height='1' tilewidth='8' tileheight='8'>\n"
           "<tileset firstgid='1' name='set' tilewidth='8' tileheight='8'><image source='rgb.png'/>" +
           notes + "</tileset>\n" + layers + "</map>";
}

std::string row_in_tiled(const std::string& gids, const std::string& more = "") {
    return "<layer width='8' height='1' " + more + "><data encoding='csv'>" + gids + "</data></layer>\n";
}

/// `rocks` has a digit for each of the first five places, which is 1 for a `rock`.
constexpr const char* rock_finder =
    "\ntile rock { solid }\nvar rocks = 0\non tick {\nrocks = 0\nfor n in 0 until 5 { rocks = rocks * 10 + "
    "int(tile_at(n * 8, 56) == rock) }\n}\n";

TEST(Runs, UnpackToWhatWasPacked) {
    std::mt19937 random(1);
    for (int round = 0; round < 50; ++round) {
        Bytes blocks;
        while (blocks.size() < 700)
            blocks.insert(blocks.end(), random() % 200 == 0 ? random() % 400 : 1,
                          low_byte(static_cast<int>(random() % 40)));
        const Bytes runs = pack_runs(blocks);
        Bytes unpacked;
        for (auto at = runs.begin(); at != runs.end(); at += *at < 128 ? *at + 2 : 2) {
            if (*at < 128) unpacked.insert(unpacked.end(), at + 1, at + *at + 2);
            if (*at >= 128) unpacked.insert(unpacked.end(), *at - 126U, at[1]);
        }
        ASSERT_EQ(unpacked, blocks);
    }
    EXPECT_EQ(pack_runs(Bytes(258)).size(), 4);
}

TEST(TextMap, LaysTilesOverTheBackdropAndPlacesActors) {
    const Playing game(R"(
        tile sky { file "rgb.png"
                   frame 2 }
        tile wide { file "rgb.png"
                    size 16, 8 }
        actor Spot { sprite "dot.png" }
        level One {
            backdrop sky
            legend { "é" wide  "S" Spot }
            map """
                .é..
                ...S
                """
        })",
                       {{"dot.png", write_png(squares("w"))}});
    EXPECT_EQ(game.places(4, 2), "brgb|bbbw");
    EXPECT_EQ(game["Spot.x"], "24");
}

std::string level_of(const std::string& rows, const std::string& more = "") {
    return "level One {\nlegend { \"#\" wall  \"H\" Hero }\n" + more + "\nmap \"\"\"\n" + rows + "\n\"\"\"\n}\n";
}

TEST(TextMap, BlanksBeyondItsEdgeDoNotCount) {
    for (const char* rows : {"...  \n.H.  \n###", "... \n.H. \n### ", "   \n H    \n###\t"}) {
        EXPECT_EQ(Playing("actor Hero {}\n" + level_of(rows))["map_width"], "24") << rows;
    }
}

TEST(Cast, AnActorThatReachesIntoAWallStartsClearOfIt) {
    const auto start_of = [](const std::string& level) {
        const Playing game("actor Hero { hitbox 12, 12 }\n" + level);
        return game["Hero.x"] + "," + game["Hero.y"];
    };
    EXPECT_EQ(start_of(level_of("#...#\n#H..#\n#####")), "8,44");
    EXPECT_EQ(start_of(level_of("#...#\n#..H#\n#####")), "20,44");
    EXPECT_EQ(start_of(level_of(".....\nH....\n#####")), "0,44");
    EXPECT_EQ(start_of(level_of(".....\n.....\n#####", "place Hero, 20, 18")), "14,44");
    // So deep in, it is meant to be there.
    EXPECT_EQ(start_of(level_of(".....\n.....\n#####", "place Hero, 20, 24")), "14,52");
}

TEST(Cast, MoreActorsCloseTogetherThanCanLiveAreReported) {
    const std::string game = "actor_limit 3\nactor Hero {}\n";
    EXPECT_THAT(compiled(game + level_of("HHHH")).messages, HasSubstr("4 actors close together, and only 3"));
    EXPECT_EQ(compiled(game + level_of("HH" + std::string(30, '.') + "HH")).messages, "");
}

TEST(Cast, ALevelOfPlayWithNoHeroIsReported) {
    EXPECT_THAT(compiled("actor Hero {}\n" + level_of("###")).messages, HasSubstr("this level has no Hero"));
    for (const char* excuse : {"title_level One\n", "on start { spawn(Hero, 8, 8) }\n"}) {
        EXPECT_EQ(compiled(excuse + ("actor Hero {}\n" + level_of("###"))).messages, "");
    }
    EXPECT_EQ(compiled("actor Hero {}\n" + level_of("###", "aside")).messages, "");
}

TEST(Cast, AnActorThatIsPlacedOutsideItsLevelIsReported) {
    const auto messages = [](const std::string& place) {
        return compiled("actor Hero {}\n" + level_of("...", place)).messages;
    };
    EXPECT_THAT(messages("place Hero, 25, 8"),
                HasSubstr(":5:7: warning: this Hero stands outside the level, which is 24 by 8"));
    EXPECT_THAT(messages("place Hero, 8, 9"), HasSubstr("outside"));
    EXPECT_EQ(messages("place Hero, 8, -40"), "");
}

TEST(TextMap, ATileWithASmallPictureStillFillsItsPlace) {
    const Playing game(
        "tile slab {\nfile \"rgb.png\"\nsize 8, 2\nsolid\n}\nlevel One {\nlegend { \"-\" slab }\nmap \"-\"\n}\n"
        "var hard = false\non tick { hard = tile_at(0, 56) == slab }");
    EXPECT_EQ(game["hard"], "true");
}

TEST(TextMap, TheLevelsThatMakeTheMapTooLargeAreNamed) {
    std::string tower;
    for (int row = 0; row < 256; ++row) tower += ".\\n";
    EXPECT_THAT(compiled("level Tower { map \"" + tower + "\" }\nlevel Road { map \"" + std::string(200, '.') + "\" }")
                    .messages,
                HasSubstr("game.pulo:2:7: error: this level is 256 tiles high and Road is 200 wide"));
}

TEST(TextMap, ATileThatIsInNoMapCanStillBeSet) {
    const Playing game(
        "tile late { file \"rgb.png\" }\nlevel One { map \"........\" }\non tick { set_tile(8, 56, late) }");
    EXPECT_EQ(game.places(3), "drd");
}

TEST(TextMap, MistakesAreShownWhereTheyStand) {
    const std::string messages = compiled(
                                     "level One {\nlegend { \"o\" wall }\nmap "
                                     "\"\"\"\n....\n.0..\n...\n....\n\"\"\"\n}\nactor A { sprite \"rbg.png\" }")
                                     .messages;
    EXPECT_THAT(messages, HasSubstr("game.pulo:6:2: error: '0' is not in this level's legend; did you mean 'o'?"));
    EXPECT_THAT(messages,
                HasSubstr("game.pulo:7:4: error: this row of the map has 3 characters, and the others have 4"));
    EXPECT_THAT(messages, AllOf(HasSubstr("game.pulo:11:18: error: cannot read 'rbg.png'"),
                                HasSubstr("did you mean 'rgb.png'?")));
}

TEST(Sprites, RepeatsAndMirrorImagesAreStoredOnce) {
    const Playing game(
        "actor A { sprite \"a.png\" }\nvar frames: u8[5]\nvar flips: u8[5]\n"
        "on tick { for n in 0 until 5 { frames[n] = step_frame[n + 1]\nflips[n] = step_flips[n + 1] } }",
        {{"a.png", write_png(drawn({"rggr..rgbb", "....rg...."}))}});
    EXPECT_EQ(game["frames"], "[0,0,0,0,1]");
    EXPECT_EQ(game["flips"], "[0,32,64,0,0]");
}

TEST(Sprites, MagentaOrANamedColourIsTransparent) {
    const Playing game(
        "picture keyed { file \"rgb.png\"\nsize 24, 8\nkey_colour \"#00ff00\" }\nactor A { sprite keyed }\n"
        "picture plain { file \"m.png\"\nsize 16, 8 }\nactor B { sprite plain }\nlevel One { map \"........\"\nplace "
        "A, 12, 8\nplace B, 32, 8 }",
        {{"m.png", write_png(squares("mw"))}});
    EXPECT_EQ(game.places(5), "rdbdw");
}

TEST(Sprites, AnAsepriteTagPlaysAtItsOwnPace) {
    AsepriteFile file(8, 8);
    file.frame()
        .layer({})
        .tag("blink", 1, 2)
        .cel({}, squares("r"))
        .frame(100)
        .cel({}, squares("g"))
        .frame(33)
        .cel({}, squares("b"));
    Playing game("actor A { sprite \"a.ase#blink\" }\nlevel One { map \".\"\nplace A, 4, 8 }",
                 {{"a.ase", file.bytes()}});
    std::string seen;
    for (int tick = 0; tick < 12; ++tick, game.step()) seen += game.places(1);
    EXPECT_THAT(seen, HasSubstr("bgggbgggb"));
    EXPECT_THAT(compiled("actor A { sprite \"a.ase#blnk\" }", {{"a.ase", file.bytes()}}).messages,
                HasSubstr("did you mean 'blink'?"));
}

TEST(Sprites, ALargeCanvasIsTrimmedAndEachFrameKeepsItsPlace) {
    AsepriteFile file(64, 64);
    file.frame(33).layer({}).cel({0, 0, 20}, squares("rg")).frame(33).cel({0, 40, 20}, squares("b"));
    Playing game(
        "actor A { sprite \"a.ase\" }\nactor B is A { on tick { face(left) } }\nlevel One { map "
        "\"........\\n........\"\nplace A, 32, 8\nplace B, 32, 16 }",
        {{"a.ase", file.bytes()}});
    const std::string first = game.places(8, 2);
    game.step();
    EXPECT_THAT((std::vector{first, game.places(8, 2)}),
                ::testing::UnorderedElementsAre("rgdddddd|ddddddgr", "dddddbdd|ddbddddd"));
    file.frame().cel({0, 0, 20}, squares("rrrrr"));
    EXPECT_THAT(compiled("actor A { sprite \"a.ase\" }", {{"a.ase", file.bytes()}}).messages,
                HasSubstr("frame 2 needs 40 by 8 pixels, and the limit is 32"));
}

TEST(Sprites, TheWindowShowsAnyNumberOfColours) {
    for (const std::size_t colours : {1U, 2U, 5U, 17U, 1024U}) {
        Image image(32, 32);
        for (std::size_t n = 0; n < image.pixels.size(); ++n)
            image.pixels[n] = rgb(static_cast<std::uint32_t>(n * 7 % colours));
        const Playing game("actor A { sprite \"a.png\" }\nlevel One { map \"....\"\nplace A, 16, 8 }",
                           {{"a.png", write_png(image)}});
        EXPECT_TRUE(game.screen().cropped({0, 32, 32, 32}) == image) << colours;
    }
}

TEST(Sprites, TheWindowHasRoomForMoreThanAMachineCouldAddress) {
    Image strip(32 * 16, 32);
    for (std::size_t n = 0; n < strip.pixels.size(); ++n) strip.pixels[n] = rgb(static_cast<std::uint32_t>(n));
    const Playing game(
        "picture all { file \"a.png\" }\npicture last { file \"a.png\"\nframes 15 }\n"
        "actor A { sprite last }\nlevel One { map \"....\"\nplace A, 16, 8 }",
        {{"a.png", write_png(strip)}});
    EXPECT_TRUE(game.screen().cropped({0, 32, 32, 32}) == strip.cropped({32 * 15, 0, 32, 32}));
}

TEST(Sprites, APictureForOneMachineMustHaveTheSameSize) {
    EXPECT_THAT(compiled("actor A { sprite \"rgb.png\" }", {{"rgb.zx.png", write_png(squares("w"))}}).messages,
                HasSubstr("'rgb.zx.png' is 8 by 8 pixels"));
}

TEST(Font, PrintsAccentsAndReportsWhatAGamesOwnLacks) {
    const Image text = Playing("on hud { print(0, 0, \"aãç\") }").screen();
    const auto glyph = [&](int column) { return text.cropped({column * 8, 64, 8, 8}).pixels; };
    EXPECT_NE(glyph(0), glyph(1));
    EXPECT_NE(glyph(2), glyph(3));
    const std::string ascii = write_png(squares("k" + std::string(94, 'w')));
    EXPECT_THAT(compiled("font \"f.png\"\non hud { print(0, 0, \"aã\") }", {{"f.png", ascii}}).messages,
                AllOf(HasSubstr("game.pulo:3:"), HasSubstr("ã")));
}

TEST(TiledLevel, BehaviourComesFromClassesNumbersLayersAndRectangles) {
    const std::string map =
        level_in_tiled(row_in_tiled("1,2,3,3,3,0,0,0") + row_in_tiled("0,0,0,1,0,0,0,0", "name='Walls' visible='0'") +
                           row_in_tiled("1,1,1,1,1,1,1,1", "visible='0'") +
                           "<objectgroup><object type='rock' x='32' y='0' width='8' height='8'/></objectgroup>",
                       "<tile id='0' class='rock'/>");
    const Playing game(
        std::string("level One { file \"m.tmx\"\nlegend { \"set: 1, 7-9\" rock  \"Walls\" rock } }") + rock_finder,
        {{"m.tmx", map}});
    EXPECT_EQ(game.places(6), "rgbbbd");
    EXPECT_EQ(game["rocks"], "11011");
}

TEST(TiledLevel, ACollectableTileLeavesTheLayerBehindIt) {
    const std::string map =
        level_in_tiled(row_in_tiled("3,3,3,3,3,3,3,3") + row_in_tiled("1,1,0,0,0,0,0,0"), "<tile id='0' type='coin'/>");
    Playing game(
        "tile coin { collectable }\nactor Hero is Jumper { hitbox 4, 4 }\nlevel One { file \"m.tmx\"\nplace Hero, 4, 6 "
        "}",
        {{"m.tmx", map}});
    game.step(2);
    EXPECT_EQ(game.places(3), "brb");
}

constexpr const char* bat_game = R"(enum Mood { calm, angry }
    actor Bat {
        hitbox 8, 8
        var range = 1
        var drift = 0.0
        var awake = false
        var mood: Mood
        var drops: kind
    }
    actor Key { hitbox 8, 8 }
    level One { file "m.tmx" })";

TEST(TiledLevel, ObjectsBecomeActorsWithTheirProperties) {
    const std::string model =
        "<template><object type='Bat' width='8' height='8'><properties><property name='range' value='5'/>"
        "<property name='awake' type='bool' value='true'/></properties></object></template>";
    const std::string objects =
        "<objectgroup offsetx='8'><object template='bat.tx' x='16' y='0'><properties><property name='range' "
        "value='-7'/>"
        "<property name='drift' value='-0.25'/><property name='mood' value='angry'/><property name='drops' "
        "value='Key'/>"
        "</properties></object><object gid='2' x='40' y='8'/><object type='Bat' visible='0'/></objectgroup>";
    const Playing game(bat_game, {{"m.tmx", level_in_tiled(objects, "<tile id='1' type='key'/>")}, {"bat.tx", model}});
    std::string values;
    for (const char* name :
         {"Bat.x", "Bat.y", "Bat.range", "Bat.drift", "Bat.awake", "Bat.mood", "Bat.drops", "Key.x", "Key.y"})
        values += game[name] + " ";
    EXPECT_EQ(values, "24 56 -7 -0.25 true angry Key 48 56 ");
}

TEST(TiledLevel, NothingIsLeftOutInSilence) {
    const std::string objects =
        "<objectgroup>\n<object id='1' type='Bta'/>\n<object id='2'/>\n<object id='3' type='Bat' rotation='45'/>\n"
        "<object type='Bat' x='500'/>\n<object type='Bat'><properties>\n<property name='rnage' value='1'/>\n"
        "<property name='range' value='1.5'/>\n<property name='mood' value='calm } "
        "}'/></properties></object></objectgroup>";
    const std::string messages = compiled(bat_game, {{"m.tmx", level_in_tiled(objects)}}).messages;
    for (const char* part :
         {"m.tmx:4:1: warning: the class 'Bta'", "did you mean 'Bat'?", "m.tmx:5:1: warning: object 2 has no class",
          "m.tmx:6:1: error: object 3 is rotated", "m.tmx:7:1: error: this Bat stands outside", "did you mean 'range'?",
          "m.tmx:10:1: error: the property 'range' is '1.5'", "one of 'calm' and 'angry'"}) {
        EXPECT_THAT(messages, HasSubstr(part));
    }
}

TEST(TiledLevel, ActorsWithTheSamePropertiesEachGetThem) {
    std::string objects;
    for (const int range : {3, 40, 3}) {
        objects += fmt::format(
            "<object type='Bat' x='8' y='8'><properties><property name='range' value='{}'/></properties></object>",
            range);
    }
    const Playing game(
        bat_game + std::string("\nvar sum = 0\non tick {\nsum = 0\nfor bat in Bat { sum += bat.range }\n}"),
        {{"m.tmx", level_in_tiled("<objectgroup>" + objects + "</objectgroup>")}});
    EXPECT_EQ(game["sum"], "46");
}

TEST(TiledLevel, TheLimitsHoldForAllLevelsTogether) {
    const std::string map = level_in_tiled(
        "<layer visible='0' width='8' height='1'><data encoding='csv'><chunk width='1' height='1'>0</chunk>"
        "<chunk x='2999' y='2999' width='1' height='1'>0</chunk></data></layer>");
    EXPECT_EQ(compiled("level One { file \"m.tmx\" }", {{"m.tmx", map}}).messages, "");
    EXPECT_THAT(compiled("level One { file \"m.tmx\" }\nlevel Two is One {}", {{"m.tmx", map}}).messages,
                HasSubstr("in all of a game's layers"));
}

TEST(TiledLevel, AClassMayNameAReadyMadeTile) {
    const std::string map = level_in_tiled(row_in_tiled("0,1,0,0,0,0,0,0"), "<tile id='0' type='Wall'/>");
    const Playing game("level One { file \"m.tmx\" }\nvar hard = false\non tick { hard = tile_at(8, 56).solid }",
                       {{"m.tmx", map}});
    EXPECT_EQ(game["hard"], "true");
}

TEST(TiledLevel, TheFontHoldsTheCharactersOfItsTexts) {
    const std::string game =
        "actor Sign {\nvar words: text\non tick { print(0, 0, words) }\n}\nlevel One { file \"m.tmx\" }\n";
    const auto saying = [](const std::string& words) {
        return level_in_tiled(
            "<objectgroup><object type='Sign' x='8' y='8'><properties><property name='words' value='" + words +
            "'/></properties></object></objectgroup>");
    };
    const Image typed = Playing(game + "on hud { print(0, 0, \"Ãq\") }", {{"m.tmx", saying("")}}).screen();
    EXPECT_TRUE(Playing(game, {{"m.tmx", saying("A\u0303q")}}).screen() == typed);
    const std::string ascii = write_png(squares("k" + std::string(94, 'w')));
    EXPECT_THAT(compiled(game + "font \"f.png\"", {{"m.tmx", saying("ç")}, {"f.png", ascii}}).messages,
                AllOf(HasSubstr("m.tmx:3:"), HasSubstr("font has no 'ç'")));
}

TEST(TiledLevel, RefusesTooManyCopiesOfALargePicture) {
    std::string layers;
    for (int n = 10; n < 30; ++n) {
        layers += "<imagelayer opacity='0." + std::to_string(n) + "'><image source='big.png'/></imagelayer>";
    }
    const Image big(2048, 1024, rgb(0xFF0000));
    EXPECT_THAT(
        compiled("level One { file \"m.tmx\" }", {{"m.tmx", level_in_tiled(layers)}, {"big.png", write_png(big)}})
            .messages,
        HasSubstr("hold more than 33554432 pixels"));
}

TEST(Pictures, OneThatIsCutUpByAGuessIsWarnedOf) {
    const auto messages = [](const std::string& more) {
        return compiled("picture boss {\nfile \"boss.png\"\n" + more + "}",
                        {{"boss.png", write_png(Image(48, 48, rgb(0xFF0000)))}})
            .messages;
    };
    EXPECT_THAT(messages(""), HasSubstr("plays as 9 frames of 16 by 16"));
    EXPECT_EQ(messages("size 16, 16\n") + messages("frames 1\n"), "");
}

TEST(Font, OneThatLacksTheEnginesOwnWordsIsToldSo) {
    const std::string digits = write_png(squares("k" + std::string(31, 'w')));
    EXPECT_THAT(compiled("title \"1\"\nfont \"f.png\"", {{"f.png", digits}}).messages,
                HasSubstr("font has no 'P' (U+0050); the game prints these words of Pulo's own"));
}

TEST(TiledLevel, TheLegendCanPassOverAClass) {
    const std::string map = level_in_tiled("<objectgroup><object type='Note'/></objectgroup>");
    EXPECT_EQ(compiled("level One { file \"m.tmx\"\nlegend { \"Note\" none } }", {{"m.tmx", map}}).messages, "");
}

TEST(PictureLevel, TakesBehaviourFromItsTilesetOrFromAMapLaidOverIt) {
    const Playing game(
        std::string(
            "level One { file \"m.png\"\ntileset \"rgb.png\"\nlegend { \"0-1\" rock  \"#\" rock }\nmap \"....#\" }") +
            rock_finder,
        {{"m.png", write_png(squares("rbgbw"))}});
    EXPECT_EQ(game.places(5), "rbgbw");
    EXPECT_EQ(game["rocks"], "10101");
}

TEST(PictureLevel, TooManyTilesOrTooLargeIsRefused) {
    Image noise(256, 128);
    for (std::size_t n = 0; n < noise.pixels.size(); ++n) noise.pixels[n] = rgb(static_cast<std::uint32_t>(n));
    EXPECT_THAT(
        compiled("level One { file \"m.png\" }", {{"m.png", write_png(noise)}}).messages,
        AllOf(HasSubstr("too many tiles"), HasSubstr("256"), HasSubstr("'m.png'"), HasSubstr("column 31, row 7")));
    EXPECT_THAT(compiled("level One { file \"m.png\" }", {{"m.png", write_png(Image(2056, 8))}}).messages,
                HasSubstr("2056 by 8 pixels, and a level can be 2048"));
}

}  // namespace
}  // namespace pulo::assets::testing
