#include "agd/write/project.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "agd/write/art.hpp"
#include "agd/write/events.hpp"
#include "agd/write/rooms.hpp"
#include "base/table.hpp"
#include "base/text.hpp"
#include "syntax/characters.hpp"

namespace pulo::agd {
namespace {

constexpr std::string_view variable_letters = "ABCDEFGHIJKLMNOPQRSTUVWZ";

/// The small form of a letter of Latin-1, or 0 for any other character.
char32_t small_letter(char32_t character) {
    if (character == '_' || !syntax::is_letter(character)) return 0;
    return character == U'ß' ? character : character | ('a' - 'A');
}

/// "game_over" for "GAME OVER!": a message's first few words, if it starts with any.
std::string first_words(std::string_view text) {
    constexpr std::size_t long_enough = 12;
    constexpr std::size_t longest = 24;
    std::u32string name;
    for (const char32_t character : code_points(text)) {
        if (small_letter(character) != 0) {
            name += small_letter(character);
        } else if (syntax::is_digit(character) && !name.empty()) {
            name += character;
        } else if (!name.empty() && name.back() != '_' && character != '\'') {
            if (name.size() >= long_enough) break;
            name += '_';
        }
    }
    name.resize(std::min(name.size(), longest));
    if (name.ends_with('_')) name.pop_back();
    std::string encoded;
    for (const char32_t character : name) encoded += to_utf8(character);
    return encoded;
}

std::vector<std::string> name_messages(const Game& game) {
    std::vector<std::string> names;
    std::map<std::string, int> times_used;
    for (const Message& message : game.messages) {
        std::string words = first_words(message.text);
        if (words.empty()) words = message.text.find_first_not_of(" \n") == std::string::npos ? "blank" : "symbols";
        const int count = ++times_used[words];
        names.push_back(count == 1 ? words + "_text" : fmt::format("{}_text_{}", words, count));
    }
    return names;
}

Page write_messages(const Game& game, const Usage& usage, const std::vector<std::string>& names) {
    Page page(game.span);
    for (std::size_t number = 0; number < game.messages.size(); ++number) {
        const Message& message = game.messages[number];
        page.comments(message.comments);
        if (!usage.messages[number]) continue;
        if (!usage.numbers_messages) {
            page.line(fmt::format("message {} {{ text {} }}", names[number], quoted_text(message.text)));
            continue;
        }
        page.open("message " + names[number]);
        page.line(fmt::format("number {}", number));
        page.line("text " + quoted_text(message.text));
        page.close();
    }
    return page;
}

void write_settings(const Game& game, const Usage& usage, Switches switches, Page& page) {
    page.gap();
    page.line("title " + quoted_text(game.name));
    if (game.controls != default_controls) {
        page.line("controls " + quoted_text(game.controls), " left, right, up, down, three fires, four options");
    }
    if (switches.adventure) page.line("adventure");
    if (switches.atom_directions) page.line("atom_directions");
    if (game.jump_table && usage.has_any({"TABLEJUMP", "TABLEFALL"})) {
        std::vector<int> steps;
        for (const std::uint8_t step : *game.jump_table) steps.push_back(static_cast<std::int8_t>(step));
        write_list(page, "jump_table", steps);
    }
}

void write_names(const Usage& usage, Page& page) {
    page.gap();
    page.line("// The names of the sprite types and variables are yours, so change them to say what they are for.");
    for (int type = 1; type <= last_sprite_type; ++type) {
        if (usage.sprite_types[index(type)]) page.line(fmt::format("const {} = {}", sprite_type_name(type), type));
    }
    page.gap();
    for (std::size_t at = 0; at < variable_letters.size(); ++at) {
        const Word& letter = word(variable_letters.substr(at, 1));
        if (usage.has(letter.spelling)) page.line(fmt::format("var {}: u8 = 0", letter.pulo));
    }
}

void write_user_function(Page& page) {
    page.gap();
    page.line("// USER ran the author's own machine code, which MPAGD keeps outside the game. Write what it did here.");
    page.open("function user(value: u8 = 0)");
    page.close();
}

}  // namespace

Project write_project(const Game& game, Switches switches) {
    const Usage usage = find_usage(game);
    const std::vector<std::string> message_names = name_messages(game);
    const BlockSymbols symbols = choose_symbols(game, usage);
    Project project;
    Page main(game.span);
    const auto use = [&](const std::string& path, const Page& page) {
        if (page.empty()) return;
        project.files.contents[path] = page.text();
        main.line("use " + quoted_text(path));
    };

    main.comments(game.comments);
    main.gap();
    main.line("use classic");
    use("art.pulo", write_art(game, usage, symbols, project.files));
    use("rooms.pulo", write_rooms(game, usage, symbols));
    use("messages.pulo", write_messages(game, usage, message_names));
    write_settings(game, usage, switches, main);
    write_names(usage, main);
    write_events(game, message_names, main);
    if (usage.has("USER")) write_user_function(main);

    project.files.contents[std::string(main_file)] = main.text();
    project.origins = main.origins();
    return project;
}

}  // namespace pulo::agd
