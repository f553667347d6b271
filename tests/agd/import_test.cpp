// What the importer says about mistakes, and the project that it writes.
#include "agd/importing.hpp"

namespace pulo::agd::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

struct Mistake {
    std::string text;
    std::string said;
};

TEST(Import, RefusesWhatHasNoPlainMeaning) {
    for (const auto& [text, said] : std::vector<Mistake>{
             {"EVENT PLAYER\nSPRITELEFTT", "2:1: error: MPAGD has no word 'SPRITELEFTT'; did you mean 'SPRITELEFT'?"},
             {"EVENT PLAYER\nIF A = 1\nIF B = 1\nENDIF", "2:1: error: this IF never ends"},
             {"EVENT PLAYER\nREPEAT 3", "2:1: error: this REPEAT never ends"},
             {"EVENT PLAYER\nREAD A", "2:1: error: this event has no DATA"},
             {"EVENT PLAYER WHILE A 0 IF B 0\nENDWHILE ENDIF", "2:1: error: this ENDWHILE comes while"},
             {"EVENT PLAYER REPEAT 2 REPEAT 2 IF B 0 ENDREPEAT\nENDREPEAT ENDIF", "2:1: error: this loop is tangled"},
             {"DEFINESPRITE 1 1 2 3", "1:1: error: DEFINESPRITE needs 32 numbers"},
             {"DEFINEWINDOW 9 0 20 32", "1:1: error: this window does not fit"},
             {"EVENT PLAYER PRINT \"OOPS", "1:20: error: this text never ends"},
             {"MACHINE CPC", "1:1: error: this game was made for the Amstrad CPC"}}) {
        const Imported result = import_with(text);
        EXPECT_THAT(result.messages, HasSubstr("small.agd:" + said));
        EXPECT_TRUE(result.files.empty()) << text;
    }
    EXPECT_THAT(import_text("").messages, HasSubstr("not a whole game"));
    EXPECT_THAT(import_text("DEFINEBLOCK 0 1 2 3 4 5 6 7 8 1 2 3 4 5 6 7 8").messages, HasSubstr("made for the MSX"));
}

TEST(Import, WarnsAndGoesOnWhereTheMeaningIsPlain) {
    for (const auto& [text, said] : std::vector<Mistake>{
             {"EVENT PLAYER\nENDIF", "2:1: warning: this ENDIF has no IF"},
             {"EVENT PLAYER\nA = 300", "2:5: warning: this number is above 255, so it counts as 44"},
             {"EVENT PLAYER\nSPAWN 1 7", "2:9: warning: there is no sprite image 7"},
             {"EVENT PLAYER\nMESSAGE 0", "2:9: warning: there is no message 0"},
             {"EVENT PLAYER\nASM 201", "2:1: warning: ASM needs a real Z80"},
             {"EVENT PLAYER\nCALL 32768", "2:1: warning: CALL needs a real Z80"},
             {"EVENT PLAYER\nJUMP", "2:1: warning: JUMP has no speed"},
             {"EVENT PLAYER\nBEEP KILL", "2:1: warning: BEEP is short of a number"},
             {"EVENT PLAYER\nADD 1 KILL", "2:1: warning: this is not whole"},
             {"EVENT PLAYER\nPRINT \"Ol\xE1\"", "2:10: warning: characters that are not in UTF-8"},
             {"EVENT PLAYER\nPRINT \"5€\"", "2:9: warning: no font has '€' (U+20AC)"},
             {"EVENT PLAYER\nIF A ≤ 1 ENDIF", "2:6: warning: MPAGD's language has no '≤'"},
             {"EVENT PLAYER\nIF A != 1 ENDIF", "2:6: warning: MPAGD skips this '!'"},
             {"EVENT PLAYER\nCHR '\xE1'", "2:5: warning: characters that are not in UTF-8"},
             {"EVENT PLAYER\nADD -1 TO A", "2:5: warning: MPAGD skips this minus sign"},
             {"EVENT PLAYER\nLET A = B + 1", "2:13: warning: this is spare"},
             {"EVENT PLAYER\nIF A LET B 1", "2:1: warning: this IF has no whole condition"},
             {"DEFINECONTROLS '.'", "1:1: warning: the Spectrum has no key '.' (code 46), so 'Q' stands in"},
             {"EVENT PLAYER\nCRUMBLE", "2:1: warning: the Spectrum's MPAGD has no CRUMBLE"}}) {
        const Imported result = import_with(text);
        EXPECT_THAT(result.messages, HasSubstr("small.agd:" + said));
        EXPECT_EQ(messages_of({.path = "game.pulo", .files = result.files}), "") << text;
    }
}

TEST(Import, WritesNamedHandlersAndKeepsComments) {
    const Imported result =
        import_text(SmallGame{"EVENT SPRITETYPE2\n; Ol\xE1\nIF COLLISION 0 ;ouch\nCOLOUR 70\n"
                              "ELSE IF A = 1 ELSE USER 3 ENDIF ENDIF TABLEFALL EVENT LOSTGAME"}
                        .text());
    EXPECT_THAT(result.files.at("game.pulo"), AllOf(HasSubstr("on sprite type_2 {\n"
                                                              "    // Ol\uFFFD\n"
                                                              "    if touching(player) {  // ouch\n"
                                                              "        colour = bright + yellow\n"
                                                              "    } else if a != 1 {\n"
                                                              "        user(3)\n"
                                                              "    }\n"
                                                              "    table_fall()\n"
                                                              "    apply_gravity()\n"
                                                              "}\n"),
                                                    HasSubstr("function user("), Not(HasSubstr("lost_game"))));
}

TEST(Import, JoinsAnIfThatOnlyHoldsAnother) {
    const std::string events =
        "EVENT PLAYER IF A 1 IF CANGOUP ELSE IF B > 2 KILL ENDIF ENDIF ENDIF"
        " IF A 2 IF B 2 KILL ELSE C 1 ENDIF ENDIF IF A 3 IF B 3 KILL ENDIF ELSE C 2 ENDIF";
    EXPECT_THAT(import_with(events).files["game.pulo"], AllOf(HasSubstr("if a == 1 and not can_go_up and b > 2 {\n"),
                                                              HasSubstr("if a == 2 {\n"), HasSubstr("if a == 3 {\n")));
}

TEST(Import, LeavesOutWhatCannotShow) {
    SmallGame game{.events = "EVENT PLAYER MESSAGE 1 PUTBLOCK 4", .definitions = R"(DEFINEMESSAGES "Never" "Shown")"};
    const std::string spare_image = "DEFINESPRITE 0\nDEFINESPRITE 1 " + std::string(64, ' ') +
                                    "1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1";
    FileMap files = import_text(game.text() + spare_image).files;
    EXPECT_THAT(files["art.pulo"], AllOf(HasSubstr("block 4,"), Not(HasSubstr("block 5,"))));
    EXPECT_EQ(files["messages.pulo"], "message shown_text { text \"Shown\" }\n");
    EXPECT_FALSE(files.contains("sprites/3.png"));

    game.events = "EVENT PLAYER MESSAGE A PUTBLOCK A FRAME 3";
    files = import_text(game.text() + spare_image).files;
    EXPECT_THAT(files["art.pulo"], HasSubstr("block 5,"));
    EXPECT_THAT(files["messages.pulo"], HasSubstr("Never"));
    EXPECT_TRUE(files.contains("sprites/3.png")) << "frame 3 of image 1 shows it";
}

TEST(Import, TheProjectCanBeEdited) {
    FileMap files = import_text(SmallGame().text()).files;
    files["game.pulo"] += "on game_init {\n    colour = white\n    print(\"_\")\n}\n";
    const Trial trial(Source{.path = "game.pulo", .files = files});
    EXPECT_TRUE(trial.is_lit(3, 7) && !trial.is_lit(3, 3));

    files["game.pulo"] += "message one { number 3 }\nmessage two { number 3 }\n";
    EXPECT_THAT(messages_of({.path = "game.pulo", .files = files}),
                HasSubstr("each message needs a number of its own"));

    files["rooms.pulo"].replace(files["rooms.pulo"].find("####"), 1, "?");
    EXPECT_THAT(messages_of({.path = "game.pulo", .files = files}), HasSubstr("no block has the symbol '?'"));
}

/// One block, one image of one frame, no objects, and two rooms of 2 by 3 cells, one above the other.
std::string editor_project() {
    const auto bytes = [](std::initializer_list<int> values) { return std::string(values.begin(), values.end()); };
    const auto zeros = [](std::size_t count) { return std::string(count, '\0'); };
    return "AGD*" + bytes({10, 0, 0, 0, 1, 1, 2, 3}) + zeros(10) + "WSAD JH1234" + bytes({1, 2, 255}) + zeros(7) +
           bytes({7}) + zeros(72) + bytes({1, 0, 1, 255}) + zeros(31 + 192) + bytes({0, 2}) + zeros(12) +
           bytes({2, 2, 1, 1, 255, 0, 255, 1}) + bytes({255, 0, 0, 15, 16, 24, 255}) + zeros(768);
}

TEST(Import, ReadsAnEditorProjectWithItsEventFiles) {
    FileMap files{{"Cave.apj", editor_project()},
                  {"CAVE.MSG", "DEFINEMESSAGES \"Deep\""},
                  {"cave.a00", "EVENT PLAYER\nMESSAGE 0 SCREENUP"}};
    Trial trial(Source{.path = "Cave.apj", .files = files});
    EXPECT_THAT(trial.play.trace(), AllOf(HasSubstr("screen=1"), HasSubstr("sprites=0:0,0,0,24,16")));
    EXPECT_EQ(trial.step().field("screen"), "0");
    EXPECT_THAT(import_files("Cave.apj", files).files["game.pulo"], HasSubstr("controls \"ADWS JH1234\""));
    EXPECT_THAT(import_files("Cave.apj", files).messages,
                HasSubstr("lacks 19 of its events' files, such as 'Cave.a01'"));

    files["Cave.apj"].resize(200);
    EXPECT_THAT(import_files("Cave.apj", files).messages, HasSubstr("it is cut short"));
}

TEST(Import, SurvivesEveryTruncation) {
    const std::string text = SmallGame{"EVENT PLAYER IF KEY 'a' REPEAT 2 PRINT \"x\" ENDIF ENDREPEAT DATA $1"}.text();
    for (std::size_t length = 0; length < text.size(); length += length + 90 < text.size() ? 37U : 1U) {
        const Imported result = import_text(text.substr(0, length));
        EXPECT_EQ(result.files.empty(), result.messages.find("error:") != std::string::npos) << length;
    }
}

}  // namespace
}  // namespace pulo::agd::testing
