#include "inputs.hpp"

#include <fmt/core.h>

#include <random>

#include "pulo/keys.hpp"
#include "pulo/media.hpp"
#include "pulo/project.hpp"

namespace pulo::bench {
namespace {

class Chance {
public:
    explicit Chance(unsigned seed) : engine_(seed) {}
    int below(int count) { return static_cast<int>(engine_() % static_cast<unsigned>(count)); }

    std::string numbers(int count, int limit, int least = 0, char separator = ' ') {
        std::string text;
        for (int at = 0; at < count; ++at)
            text += (at > 0 ? std::string(1, separator) : " ") + std::to_string(least + below(limit));
        return text + "\n";
    }

private:
    std::mt19937 engine_;
};

std::string level_text(int number, int kinds, Chance& chance) {
    constexpr int columns = 60;
    constexpr int rows = 8;
    std::string text = fmt::format(
        "level Place{} {{\n    legend {{ \"H\" Hero  \"#\" wall  \"o\" gem  \"e\" Foe{} }}\n    map \"\"\"\n", number,
        number % kinds);
    for (int row = 0; row < rows; ++row) {
        std::string line(columns, row == rows - 1 ? '#' : '.');
        for (int item = 0; row > 2 && row < rows - 1 && item < 5; ++item) {
            line[4 + static_cast<std::size_t>(chance.below(columns - 4))] = "##o#e"[item];
        }
        if (row == rows - 2) line[1] = 'H';
        text += line + "\n";
    }
    return text + "\"\"\"\n}\n";
}

std::string rule_text(int number, int functions, Chance& chance) {
    const auto call = [&](int callee) {
        return callee < functions ? fmt::format("rule_{}(n + {})", callee, chance.below(9)) : "n";
    };
    return fmt::format(R"(var tally_{0} = {1}
function rule_{0}(n) -> int {{
    tally_{0} += n & {2}
    if tally_{0} > {3} {{
        tally_{0} -= score / 4
    }}
    return if tally_{0} % 2 == 0 then {4} else {5}
}}

)",
                       number, chance.below(50), chance.below(15) + 1, chance.below(900), call(2 * number + 1),
                       call(2 * number + 2));
}

/// As in real games, most lines are not statements.
std::string script_text(int statements, Chance& chance) {
    constexpr const char* moves[] = {"SPRITELEFT", "SPRITERIGHT", "ANIMATE", "SCORE 1"};
    const auto variable = [&] { return static_cast<char>('A' + chance.below(20)); };
    std::string text;
    for (int written = 0; written < statements; written += 3) {
        text += fmt::format("; Rule {}, for when its time has come.\nIF {} = {}\n", written / 3, variable(),
                            chance.below(8));
        text += fmt::format("    ; Count it first.\n    ADD {} TO {}\n", chance.below(5) + 1, variable());
        text += fmt::format("    ; Then let the player see it.\n    {}\nENDIF\n\n", moves[chance.below(4)]);
    }
    return text;
}

/// A PNG in four colours, of which the first may be transparent.
std::string noise_picture(int width, int height, bool transparent, unsigned seed) {
    constexpr std::uint8_t colours[4][3] = {{0, 0, 0}, {200, 40, 40}, {40, 80, 200}, {250, 240, 200}};
    Chance chance(seed);
    Picture picture{width, height};
    for (int at = 0; at < width * height; ++at) {
        const int colour = chance.below(4);
        picture.rgba.insert(picture.rgba.end(), colours[colour], colours[colour] + 3);
        picture.rgba.push_back(transparent && colour == 0 ? 0 : 255);
    }
    return encode_png(picture);
}

void write_platformer(const support::Scratch& where, const std::string& name, int kinds, int levels, int functions) {
    constexpr int pictures = 6;
    Chance chance(1);
    std::string text = R"(use platformer
actor_limit 12
var score = 0
actor Hero is Jumper {
    sprite "0.png"
    on touch_tile gem { score += 1 }
    on tick { if x > 900 or pressed(action) and score > 2 { next_level() } }
}
)";
    for (int kind = 0; kind < kinds; ++kind) {
        text += fmt::format(
            "actor Foe{} is Walker {{\n    sprite \"{}.png\"\n    var mood = 0\n    on tick {{ mood = rule_{}(x) "
            "}}\n}}\n",
            kind, kind % pictures, kind % functions);
    }
    for (int level = 0; level < levels; ++level) text += level_text(level, kinds, chance);
    for (int rule = 0; rule < functions; ++rule) text += rule_text(rule, functions, chance);
    where.write(name + "/game.pulo", text);
    for (unsigned picture = 0; picture < pictures; ++picture) {
        where.write(fmt::format("{}/{}.png", name, picture), noise_picture(16, 16, true, picture));
    }
}

std::string mpagd_game(int rooms, int images, int statements) {
    constexpr int columns = 30;
    constexpr int rows = 22;
    constexpr int types = 8;
    Chance chance(2);
    std::string text = fmt::format("DEFINEWINDOW 1 1 {} {}\nDEFINEBLOCK 0 0 0 0 0 0 0 0 0 71\n", rows, columns);
    for (int block = 0; block < 12; ++block) text += fmt::format("DEFINEBLOCK {}{}", block % 3, chance.numbers(9, 127));
    for (int image = 0; image < images; ++image) text += "DEFINESPRITE 2" + chance.numbers(64, 256);
    for (int room = 0; room < rooms; ++room) {
        text += "DEFINESCREEN\n";
        for (int row = 0; row < rows; ++row)
            text += chance.numbers(columns, row % 5 == 1 ? 3 : 1, row % 5 == 1 ? room % 9 : 0);
        for (int type = 0; type < 6; ++type) {
            text += fmt::format("SPRITEPOSITION {} {} {} {}\n", type, chance.below(images), 24 + 40 * chance.below(4),
                                16 + 8 * chance.below(26));
        }
    }
    text += R"(MAP WIDTH 3 STARTSCREEN 0 255 0 255 ENDMAP
EVENT PLAYER
IF KEY RIGHT
    SPRITERIGHT
ENDIF
ADD 1 TO W
IF W = 0
    NEXTLEVEL
ENDIF
)";
    for (int type = 1; type <= types; ++type)
        text += fmt::format("EVENT SPRITETYPE{}\n{}", type, script_text(statements / types, chance));
    return text;
}

void write_tiled_map(const support::Scratch& where, const std::string& name, int side) {
    where.write("tileset.png", noise_picture(64, 64, false, 3));
    where.write(
        name, fmt::format(
                  R"(<map version="1.8" orientation="orthogonal" width="{0}" height="{0}" tilewidth="8" tileheight="8">
<tileset firstgid="1" name="set" tilewidth="8" tileheight="8" tilecount="64" columns="8">
<image source="tileset.png" width="64" height="64"/></tileset>
<layer name="ground" width="{0}" height="{0}"><data encoding="csv">{1}</data></layer></map>)",
                  side, Chance(3).numbers(side * side, 64, 1, ',')));
}

/// Changes its keys every few ticks, and never pauses.
std::string restless_keys(int ticks) {
    Chance chance(4);
    Replay replay;
    while (replay.length() < static_cast<std::uint64_t>(ticks)) {
        replay.add(static_cast<Keys>(chance.below(key::start)), 1 + static_cast<std::uint64_t>(chance.below(12)));
    }
    return replay.text();
}

}  // namespace

void write_inputs(const support::Scratch& where) {
    write_platformer(where, "small", 2, 1, 4);
    write_platformer(where, "medium", 16, 12, 60);
    write_platformer(where, "large", 24, 24, 1350);
    write_platformer(where, "huge", 240, 240, 13'500);
    where.write("small.agd", mpagd_game(4, 6, 150));
    where.write("medium.agd", mpagd_game(60, 60, 2250));
    where.write("large.agd", mpagd_game(25, 12, 4800));
    where.write("huge.agd", mpagd_game(250, 120, 48'000));
    where.write("small.png", noise_picture(16, 16, true, 1));
    where.write("large.png", noise_picture(640, 640, false, 1));
    where.write("huge.png", noise_picture(2048, 2048, false, 1));
    write_tiled_map(where, "small.tmx", 30);
    write_tiled_map(where, "large.tmx", 300);
    write_tiled_map(where, "huge.tmx", 950);
    where.write("play.keys", restless_keys(100'000));
    where.write("huge.keys", restless_keys(1'000'000));
    for (const std::string& name : template_names()) (void)create_project(where.path(name), name);
}

std::vector<std::string> all_games() {
    return {"small", "medium", "large", "huge", "small.agd", "medium.agd", "large.agd", "huge.agd"};
}

std::string main_file_of(const std::string& input) {
    return input.find('.') == std::string::npos ? input + "/game.pulo" : input;
}

}  // namespace pulo::bench
