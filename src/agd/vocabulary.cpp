#include "agd/vocabulary.hpp"

#include <array>
#include <cassert>
#include <unordered_map>

#include "base/table.hpp"

namespace pulo::agd {
namespace {

constexpr Word constant(std::string_view spelling, int value, std::string_view pulo = "") {
    return {spelling, Role::constant, pulo, "", value};
}
constexpr Word variable(std::string_view spelling, std::string_view pulo) { return {spelling, Role::variable, pulo}; }
constexpr Word comparison(std::string_view spelling, std::string_view pulo) {
    return {spelling, Role::comparison, pulo};
}
constexpr Word condition(std::string_view spelling, std::string_view pulo, std::string_view arguments = "") {
    return {spelling, Role::condition, pulo, arguments};
}
constexpr Word command(std::string_view spelling, std::string_view pulo, std::string_view arguments = "") {
    return {spelling, Role::command, pulo, arguments};
}
constexpr Word syntax(std::string_view spelling, std::string_view pulo = "", std::string_view arguments = "") {
    return {spelling, Role::syntax, pulo, arguments};
}
constexpr Word directive(std::string_view spelling) { return {spelling, Role::directive}; }
constexpr Word foreign(std::string_view spelling, std::string_view arguments = "") {
    return {spelling, Role::foreign, "", arguments};
}

// clang-format off
constexpr auto words = std::to_array<Word>({
    constant("LEFT", 0, "left"), constant("RIGHT", 1, "right"), constant("UP", 2, "up"), constant("DOWN", 3, "down"),
    constant("FIRE", 4, "fire"), constant("FIRE2", 5, "fire_2"), constant("FIRE3", 6, "fire_3"),
    constant("OPTION1", 7, "option_1"), constant("OPTION2", 8, "option_2"), constant("OPTION3", 9, "option_3"),
    constant("OPTION4", 10, "option_4"), constant("BULLET", 10),
    constant("KEYBOARD", 0, "keyboard"), constant("KEMPSTON", 1, "kempston"), constant("SINCLAIR", 2, "sinclair"),
    constant("JOYKEY", 1, "kempston"), constant("JOYMMC", 2, "sinclair"),
    constant("JOYSTICK0", 1, "kempston"), constant("JOYSTICK1", 2, "sinclair"),
    constant("EMPTYBLOCK", 0, "empty_block"), constant("PLATFORMBLOCK", 1, "platform_block"),
    constant("WALLBLOCK", 2, "wall_block"), constant("LADDERBLOCK", 3, "ladder_block"),
    constant("FODDERBLOCK", 4, "fodder_block"), constant("DEADLYBLOCK", 5, "deadly_block"),
    constant("CUSTOMBLOCK", 6, "custom_block"), constant("WATERBLOCK", 7, "water_block"),
    constant("COLLECTABLE", 8, "collectable_block"), constant("HIDEBLOCK", 9),
    constant("FAST", 0, "fast"), constant("MEDIUM", 1, "medium"), constant("SLOW", 3, "slow"),
    constant("VERYSLOW", 7, "very_slow"),
    constant("BLOCKWIDTH", 8, "block_width"), constant("SPRITEWIDTH", 16, "sprite_width"),
    constant("ZX", 0), constant("CPC", 1), constant("TIMEX", 2), constant("ATOM", 3), constant("DRAGON", 4),
    constant("NEXT", 5), constant("BBC", 6), constant("ELECTRON", 7), constant("MSX", 8),
    constant("PLAYER", 0), constant("SPRITETYPE1", 1), constant("SPRITETYPE2", 2), constant("SPRITETYPE3", 3),
    constant("SPRITETYPE4", 4), constant("SPRITETYPE5", 5), constant("SPRITETYPE6", 6), constant("SPRITETYPE7", 7),
    constant("SPRITETYPE8", 8), constant("INITSPRITE", 9), constant("MAINLOOP1", 10), constant("MAINLOOP2", 11),
    constant("INTROMENU", 12), constant("GAMEINIT", 13), constant("RESTARTSCREEN", 14), constant("FELLTOOFAR", 15),
    constant("KILLPLAYER", 16), constant("LOSTGAME", 17), constant("COMPLETEDGAME", 18), constant("NEWHIGHSCORE", 19),
    constant("COLLECTBLOCK", 20),

    variable("TYPE", "type"), variable("IMAGE", "image"), variable("FRAME", "frame"), variable("X", "x"),
    variable("Y", "y"), variable("DIRECTION", "direction"), variable("SETTINGA", "setting_a"),
    variable("SETTINGB", "setting_b"), variable("AIRBORNE", "airborne"), variable("JUMPSPEED", "jump_speed"),
    variable("TOPEDGE", "top_edge"), variable("LEFTEDGE", "left_edge"), variable("BOTTOMEDGE", "bottom_edge"),
    variable("RIGHTEDGE", "right_edge"), variable("SCREEN", "screen"), variable("LIVES", "lives"),
    variable("CONTROL", "control"), variable("LINE", "line"), variable("COLUMN", "column"), variable("CLOCK", "clock"),
    variable("RND", "random"), variable("OBJ", "found_object"), variable("OPT", "option"),
    variable("BLOCK", "found_block"),
    variable("A", "a"), variable("B", "b"), variable("C", "c"), variable("D", "d"), variable("E", "e"),
    variable("F", "f"), variable("G", "g"), variable("H", "h"), variable("I", "i"), variable("J", "j"),
    variable("K", "k"), variable("L", "l"), variable("M", "m"), variable("N", "n"), variable("O", "o"),
    variable("P", "p"), variable("Q", "q"), variable("R", "r"), variable("S", "s"), variable("T", "t"),
    variable("U", "u"), variable("V", "v"), variable("W", "w"), variable("Z", "z"),

    comparison("=", "=="), comparison("<>", "!="), comparison("<", "<"), comparison("<=", "<="), comparison(">", ">"),
    comparison(">=", ">="),

    condition("KEY", "key({})", "v"), condition("COLLISION", "touching({})", "t"), condition("GOT", "got({})", "v"),
    condition("CANGOLEFT", "can_go_left"), condition("CANGORIGHT", "can_go_right"), condition("CANGOUP", "can_go_up"),
    condition("CANGODOWN", "can_go_down"), condition("DEADLY", "on_deadly"), condition("CUSTOM", "on_custom"),
    condition("LADDERABOVE", "ladder_above"), condition("LADDERBELOW", "ladder_below"),

    command("EXIT", "return"), command("GETRANDOM", "get_random({})", "v"), command("RANDOMIZE", "randomize({})", "v"),
    command("SPRITELEFT", "sprite_left()"), command("SPRITERIGHT", "sprite_right()"),
    command("SPRITEUP", "sprite_up()"), command("SPRITEDOWN", "sprite_down()"),
    command("TABLEFALL", "table_fall()"), command("TABLEJUMP", "table_jump()"), command("FALL", "fall()"),
    command("JUMP", "jump({})", "v"), command("STOPFALL", "stop_fall()"),
    command("UNDOSPRITEMOVE", "undo_sprite_move()"),
    command("ANIMATE", "animate({})", "?"), command("ANIMBACK", "animate_back({})", "?"), command("REMOVE", "remove()"),
    command("SPAWN", "spawn({}, {})", "ti"), command("ENDSPRITE", "end_sprite()"), command("OTHER", "other()"),
    command("SPAWNED", "spawned()"), command("SPRITEINK", "sprite_ink({})", "n"),
    command("KILL", "kill()"), command("ENDGAME", "end_game()"), command("RESTART", "restart()"),
    command("NEXTLEVEL", "next_level()"), command("SCREENLEFT", "screen_left()"),
    command("SCREENRIGHT", "screen_right()"), command("SCREENUP", "screen_up()"),
    command("SCREENDOWN", "screen_down()"), command("DELAY", "delay({})", "v"), command("WAITKEY", "wait_key()"),
    command("GET", "get({})", "v"), command("DETECTOBJ", "detect_object()"), command("PUT", "put({}, {}, {})", "vvv"),
    command("REMOVEOBJ", "remove_object({})", "v"), command("INV", "inventory({})", "m"),
    command("PUTBLOCK", "put_block({})", "b"), command("DIG", "dig({})", "v"), command("GETBLOCKS", "get_blocks()"),
    command("GETBLOCK", "get_block({}, {})", "vv"), command("REDRAW", "redraw()"),
    command("CLS", "clear_screen()"), command("CLW", "clear_window()"), command("AT", "at({}, {})", "vv"),
    command("MESSAGE", "show({})", "m"), command("PRINT", "show({})", "m"), command("MENU", "menu({})", "m"),
    command("PRINTMODE", "print_mode = {}", "v"), command("CHR", "print_character({})", "v"),
    command("COLOUR", "colour = {}", "c"), command("BORDER", "border({})", "n"), command("INK", "ink({})", "n"),
    command("PAPER", "paper({})", "n"), command("CLUT", "clut({})", "v"), command("PLOT", "plot({}, {})", "vv"),
    command("PALETTE", "set_palette({}, {})", "vv"),
    command("SCORE", "add_score({})", "p"), command("BONUS", "add_bonus({})", "p"),
    command("ADDBONUS", "score_bonus()"), command("ZEROBONUS", "zero_bonus()"),
    command("SHOWSCORE", "show_score({})", "?"), command("SHOWHIGH", "show_high_score({})", "?"),
    command("SHOWBONUS", "show_bonus({})", "?"),
    command("BEEP", "beep({})", "v"), command("CRASH", "crash({})", "v"), command("SOUND", "sound_effect({})", "v"),
    command("SILENCE", "silence()"),
    command("EXPLODE", "explode({})", "v"), command("TRAIL", "trail()"), command("LASER", "laser({})", "v"),
    command("STAR", "star({})", "v"), command("NEWPARTICLE", "new_particle({})", "v"),
    command("PARTICLELEFT", "particle_left()"), command("PARTICLERIGHT", "particle_right()"),
    command("PARTICLEUP", "particle_up()"), command("PARTICLEDOWN", "particle_down()"),
    command("PARTICLEDECAY", "if particle_decays {{ return }}"),
    command("CONTROLMENU", "control_menu()"), command("DEFINEKEY", "define_key({})", "v"),
    command("USER", "user({})", "*"),

    syntax("IF"), syntax("ELSE"), syntax("ENDIF"), syntax("WHILE"), syntax("ENDWHILE"), syntax("REPEAT", "", "v"),
    syntax("ENDREPEAT"), syntax("LET"), syntax("ADD", "+"), syntax("SUBTRACT", "-"),
    syntax("MULTIPLY", "*"), syntax("DIVIDE", "/"), syntax("TO"), syntax("FROM"), syntax("BY"),
    syntax("DISPLAY", "display({})", "v"), syntax("DOUBLEDIGITS", "display({}, 2)", "v"),
    syntax("TRIPLEDIGITS", "display({}, 3)", "v"), syntax("SECONDS", "display_seconds({})", "v"),
    syntax("TICKER", "ticker({}, {})", "vm"), syntax("DATA"), syntax("READ"), syntax("RESTORE"),
    syntax("DEFINEPARTICLE"), syntax("ASM", "", "p"), syntax("CALL", "", "p"),
    syntax("WIDTH"), syntax("STARTSCREEN"), syntax("ENDMAP"),

    directive("EVENT"), directive("MAP"), directive("MACHINE"), directive("SPRITEPOSITION"), directive("DEFINEBLOCK"),
    directive("DEFINECONTROLS"), directive("DEFINEFONT"), directive("DEFINEJUMP"), directive("DEFINEMESSAGES"),
    directive("DEFINEOBJECT"), directive("DEFINEPALETTE"), directive("DEFINESCREEN"), directive("DEFINESPRITE"),
    directive("DEFINEWINDOW"),

    foreign("MUSIC", "*"), foreign("DEFINEMUSIC", "*"), foreign("CRUMBLE"), foreign("THRUST", "*"),
    foreign("SPRITESOFF"), foreign("SCREENON"), foreign("SCREENOFF"), foreign("COLPF0", "*"), foreign("COLPF1", "*"),
    foreign("COLPF2", "*"), foreign("COLBK", "*"), foreign("AUXCOLOUR", "*"),
});

constexpr std::array<std::string_view, event_count - init_sprite_event> event_names{
    "init_sprite", "before_sprites", "after_sprites", "intro_menu", "game_init", "restart_screen", "fell_too_far",
    "kill_player", "lost_game", "completed_game", "new_high_score", "collect_block"};
// clang-format on

/// The table lists the types of block, and the keys, in the order of their numbers.
std::string_view name_in_series(std::string_view first, int number) {
    return words.at(index(&word(first) - words.data() + number)).pulo;
}

}  // namespace

const Word* find_word(std::string_view spelling) {
    static const auto by_spelling = [] {
        std::unordered_map<std::string_view, const Word*> result;
        for (const Word& each : words) result.emplace(each.spelling, &each);
        return result;
    }();
    const auto found = by_spelling.find(spelling);
    return found == by_spelling.end() ? nullptr : found->second;
}

const Word& word(std::string_view spelling) {
    const Word* found = find_word(spelling);
    assert(found != nullptr);
    return *found;
}

std::vector<std::string> all_spellings() {
    std::vector<std::string> result;
    result.reserve(words.size());
    for (const Word& each : words) result.emplace_back(each.spelling);
    return result;
}

std::string_view event_name(int event) { return event_names.at(index(event - init_sprite_event)); }

std::string_view block_type_name(int type) { return name_in_series("EMPTYBLOCK", type); }
std::string_view key_name(int key) { return name_in_series("LEFT", key); }

}  // namespace pulo::agd
