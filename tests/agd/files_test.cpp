// Files as people save and paste them, and files that are too large.
#include <fmt/core.h>

#include "agd/importing.hpp"
#include "base/text.hpp"

namespace pulo::agd::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

std::string repeated(std::string_view text, int count) {
    std::string result;
    while (count-- > 0) result += text;
    return result;
}

std::string replaced(std::string_view text, char old, std::string_view fresh) {
    std::string result;
    for (const char byte : text) result += byte == old ? fresh : std::string_view(&byte, 1);
    return result;
}

std::string in_utf16(std::string_view text, bool big_endian) {
    std::string result;
    for (const char32_t character : U"\uFEFF" + code_points(text)) {
        const auto low = static_cast<char>(character);
        const auto high = static_cast<char>(character >> 8);
        result += big_endian ? std::string{high, low} : std::string{low, high};
    }
    return result;
}

/// A font in which every character is a solid square.
const std::string own_font = "DEFINEFONT" + repeated(" 255", 768);

TEST(Files, GiveOneProjectHoweverTheyWereSaved) {
    const std::string text = SmallGame{"EVENT PLAYER ; café\nIF X<=LEFTEDGE PRINT \"Á\nB's\" CHR 'x' ENDIF"}.text();
    const FileMap wanted = import_text(text).files;
    ASSERT_FALSE(wanted.empty());
    for (const std::string& variant :
         {"\xEF\xBB\xBF" + replaced(text, '\n', "\r\n"), replaced(text, '\n', "\r"), replaced(text, ' ', "\t"),
          text.substr(0, text.size() - 1), text + "\x1A", in_utf16(text, false), in_utf16(text, true),
          SmallGame{"event\u00A0player ; café\nif x <= leftedge print “Á\rB’s” chr ‘x’ endif"}.text(),
          SmallGame{"EVENT\u3000PLAYER；café\nＩＦ Ｘ＜＝LEFTEDGE PRINT ＂Á\nＢ＇ｓ＂ CHR ＇ｘ＇ ENDIF"}.text()}) {
        const Imported result = import_text(variant);
        EXPECT_EQ(result.files, wanted);
        EXPECT_EQ(result.messages, "");
    }
}

TEST(Files, ThatAreNotTextGetOneMessage) {
    EXPECT_THAT(import_text(in_utf16(SmallGame().text(), false).substr(2)).messages,
                AllOf(HasSubstr("small.agd:1:2: error: this is not text"), Not(HasSubstr("no word"))));
    EXPECT_EQ(import_text(SmallGame().text() + '\0').messages, "");
}

TEST(Files, MayHaveAnyName) {
    for (const std::string name : {"My Game.AGD", "游戏 “1”.agd", "a\"\\\n}.agd"}) {
        const Outcome<Game> game = Game::compile({.path = name, .files = {{name, SmallGame().text()}}});
        EXPECT_EQ(game.messages, "") << name;
    }
}

TEST(Files, TextStaysText) {
    const std::string code = "\\\"\" } on game_init { a = 1 } //\x1B[2J\"\"\"\"\"\"";
    const SmallGame game{"EVENT PLAYER B A ;\x1B\v\f\xC2\x85 a = 1\nPRINT \"" + code + "\" ASM ;}\n 1"};
    const Imported result = import_text(game.text());
    for (const std::string& text : {result.messages, result.files.at("game.pulo"), result.files.at("messages.pulo")}) {
        EXPECT_EQ(text.find_first_of("\x1B\v\f"), std::string::npos);
    }
    EXPECT_EQ(Trial(game).step()["a"], 0);
}

std::string first_cell(const Trial& trial) {
    std::string pixels;
    for (int pixel = 0; pixel < 64; ++pixel) pixels += trial.is_lit(pixel % 8, pixel / 8) ? '#' : '.';
    return pixels;
}

TEST(Accents, PrintInPulosLettersWhereTheFontHasNone) {
    const auto printed = [](const std::string& letter, const std::string& font) {
        return first_cell(
            Trial(SmallGame{.events = "EVENT GAMEINIT COLOUR 7 PRINT \"" + letter + "\"", .definitions = font}));
    };
    EXPECT_NE(printed("ã", ""), printed("a", ""));
    EXPECT_NE(printed("ã", ""), printed(" ", ""));
    EXPECT_EQ(printed("ã", own_font), printed("ã", ""));

    std::string all;
    for (char32_t character = U'À'; character <= U'ÿ'; ++character) all += to_utf8(character);
    for (char32_t character = U'¡'; character < U'À'; ++character) all += to_utf8(character);
    EXPECT_THAT(
        messages_of(SmallGame{.events = "EVENT PLAYER PRINT \"" + all + "\"", .definitions = own_font}.source()),
        AllOf(HasSubstr("warning: the game's font has no 'ÀÁÂ"), Not(HasSubstr("error"))));
    EXPECT_THAT(import_with("EVENT PLAYER PRINT \"PARABÉNS!\"").files["game.pulo"], HasSubstr("show(parabéns_text)"));
}

TEST(Accents, MayFollowTheirLetters) {
    EXPECT_EQ(import_with("EVENT LOSTGAME PRINT \"AC\u0327A\u0303O\"").files,
              import_with("EVENT LOSTGAME PRINT \"AÇÃO\"").files);
}

TEST(Projects, AreWarnedOfNumbersThatNameNothing) {
    const std::string game = R"(use classic
        window 1, 1, 1, 2
        block 0, ".", empty_block, white
        world "0 5"
        start_screen 9
        room cellar {
            number 0
            map ".."
            place player, 7, 16, 16
        })";
    EXPECT_THAT(messages_of({.path = "game.pulo", .files = {{"game.pulo", game}}}),
                AllOf(HasSubstr("no room 5"), HasSubstr("for room 9"), HasSubstr("no sprite image 7")));
}

TEST(Accents, PrintFromAProjectOrAreReported) {
    const auto project = [](const std::string& font, const std::string& code) {
        FileMap files = import_text(SmallGame{.events = "EVENT LOSTGAME CHR 32", .definitions = font}.text()).files;
        files["game.pulo"] += code;
        return Source{.path = "game.pulo", .files = files};
    };
    const std::string prints = "on game_init {\n colour = white\n print(\"ç\")\n}\n";
    EXPECT_EQ(first_cell(Trial(project("", prints))),
              first_cell(Trial(SmallGame{"EVENT GAMEINIT COLOUR 7 PRINT \"ç\""})));
    EXPECT_THAT(messages_of(project(own_font, prints)), HasSubstr("error: the game's font has no 'ç'"));
    EXPECT_THAT(messages_of(project(own_font, "message m_text { text \"ç\" }\n")), HasSubstr("font has no 'ç'"));
}

TEST(Limits, AreNamedAtTheirLine) {
    const std::string room = "DEFINESCREEN" + repeated(" 0", 96) + repeated(" SPRITEPOSITION 1 0 0 0", 250) + "\n";
    for (const auto& [text, said] : std::vector<std::pair<std::string, std::string>>{
             {"EVENT PLAYER" + repeated(" KILL", 50'000) + "\nKILL",
              "2:1: error: a game can have only 50000 statements"},
             {"EVENT PLAYER" + repeated(" IF A 1", 60) + "\nIF A 1", "2:1: error: this lies within 60 other blocks"},
             {"EVENT PLAYER\nDATA" + repeated(" 1", 30'001), "2:1: error: an event can have only 30000 numbers"},
             {repeated("\"A\" ", 255) + "\n\"A\"", "2:1: error: a game can have only 255 texts"},
             {"\n\"" + repeated("A", 40'001) + "\"", "2:1: error: a game can have only 40000 characters"},
             {"\nDEFINEJUMP" + repeated(" 1", 256) + " 99", "2:1: error: a jump can have only 255 steps"},
             {"DEFINEWINDOW 2 2 8 12\n" + repeated(room, 49),
              "50:1: error: a game can have only 12000 sprite positions"}}) {
        EXPECT_THAT(import_with(text).messages, HasSubstr("small.agd:" + said));
    }
}

TEST(Limits, HoldForTheMessagesOfAProject) {
    FileMap files = import_text(SmallGame().text()).files;
    for (const char letter : {'a', 'b', 'c'}) {
        files["game.pulo"] += fmt::format("message {}_text {{ text \"{}\" }}\n", letter, std::string(30'000, letter));
    }
    EXPECT_THAT(messages_of({.path = "game.pulo", .files = files}),
                AllOf(HasSubstr("messages take over 65535 bytes"), Not(HasSubstr("<packed"))));
}

TEST(Limits, StopAnEndlessLoopButNotASlowOne) {
    const SmallGame slow{
        "EVENT GAMEINIT REPEAT 0 REPEAT 0 REPEAT 5 AT 2 2 PUTBLOCK 1 ENDREPEAT ENDREPEAT ENDREPEAT A 1"};
    EXPECT_EQ(Trial(slow)["a"], 1);
    const std::string endless = "EVENT GAMEINIT\nWHILE A = 0\nCLS\nENDWHILE\n" + SmallGame().text();
    EXPECT_THAT(Play(*Game::compile({.path = "a.agd", .files = {{"a.agd", endless}}})).fault(), HasSubstr("a.agd:2:"));
}

}  // namespace
}  // namespace pulo::agd::testing
