#include "agd/read/check.hpp"

#include <algorithm>
#include <set>

#include "agd/font.hpp"
#include "base/table.hpp"
#include "base/text.hpp"

namespace pulo::agd {
namespace {

// Each is more than a Spectrum could hold beside a game.
constexpr std::size_t most_statements = 50'000;
constexpr std::size_t most_characters = 40'000;
constexpr std::size_t most_placings = 12'000;

void check_number(std::size_t number, std::size_t count, std::string_view thing, std::string_view effect, Span span,
                  Diagnostics& diagnostics) {
    if (number < count) return;
    diagnostics.warning(span, "there is no {0} {1}, so {2}; define it, or choose a {0} below {3}", thing, number,
                        effect, count);
}

void check_image(const Game& game, std::size_t number, Span span, Diagnostics& diagnostics) {
    check_number(number, game.images.size(), "sprite image", "this sprite is invisible", span, diagnostics);
}

void check_statement(const Game& game, const Event& event, const Statement& statement, Diagnostics& diagnostics) {
    if (event.data.empty() && (statement.is("READ") || statement.is("RESTORE"))) {
        diagnostics.error(statement.span, "this event has no DATA to read; add a list at its end");
    }
    if (statement.kind != Statement::Kind::command) return;
    for (std::size_t at = 0; at < statement.operands.size(); ++at) {
        const Operand& operand = statement.operands[at];
        if (operand.is_variable()) continue;
        const std::size_t number = index(operand.number);
        switch (static_cast<Meaning>(statement.word->arguments[at])) {
            case Meaning::image: check_image(game, number, operand.span, diagnostics); break;
            case Meaning::message:
                check_number(number, game.messages.size(), "message", "nothing is shown", operand.span, diagnostics);
                break;
            case Meaning::block:
                check_number(number, game.blocks.size(), "block", "nothing is put", operand.span, diagnostics);
                break;
            default: break;
        }
    }
}

void check_room(const Game& game, const Room& room, Diagnostics& diagnostics) {
    const std::size_t highest = *std::max_element(room.blocks.begin(), room.blocks.end());
    check_number(highest, game.blocks.size(), "block", "this screen shows block 0 there", room.span, diagnostics);
    for (const Placing& placing : room.placings) check_image(game, placing.image, placing.span, diagnostics);
}

void check_letters(const Game& game, Diagnostics& diagnostics) {
    std::set<char32_t> reported;
    for (const Message& message : game.messages) {
        std::string lacking;
        for (const char32_t character : code_points(message.text)) {
            if (character >= first_beyond_ascii && reported.insert(character).second) lacking += to_utf8(character);
        }
        if (lacking.empty()) continue;
        diagnostics.warning(message.span,
                            "the game's font has no '{}', so Pulo's own letters stand in; to draw yours, import the "
                            "game and edit font.png",
                            lacking);
    }
}

/// Counts things, and refuses the game at the one that is too many.
class Limit {
public:
    Limit(std::size_t most, std::string_view things, Diagnostics& diagnostics)
        : most_(most), things_(things), diagnostics_(diagnostics) {}

    void count(Span span, std::size_t more = 1) {
        if (total_ <= most_ && total_ + more > most_) {
            diagnostics_.error(span, "a game can have only {} {}; remove some", most_, things_);
        }
        total_ += more;
    }

private:
    std::size_t most_;
    std::string_view things_;
    Diagnostics& diagnostics_;
    std::size_t total_ = 0;
};

void check_limits(const Game& game, Diagnostics& diagnostics) {
    Limit frames(most_things, "frames in all", diagnostics);
    for (const SpriteImage& image : game.images) frames.count(image.span, image.frames.size());

    Limit texts(most_things, "texts", diagnostics);
    Limit characters(most_characters, "characters in its texts", diagnostics);
    for (const Message& message : game.messages) {
        texts.count(message.span);
        characters.count(message.span, code_points(message.text).size());
    }

    Limit placings(most_placings, "sprite positions", diagnostics);
    for (const Room& room : game.rooms) placings.count(room.span, room.placings.size());

    Limit statements(most_statements, "statements", diagnostics);
    for (const auto& [number, event] : game.events) {
        each_statement(event.script, [&](const Statement& one) {
            if (one.kind != Statement::Kind::comment) statements.count(one.span);
        });
    }
}

}  // namespace

void check_game(const Game& game, Diagnostics& diagnostics) {
    const std::string_view missing = !game.window               ? "DEFINEWINDOW"
                                     : game.blocks.empty()      ? "DEFINEBLOCK"
                                     : game.rooms.empty()       ? "DEFINESCREEN"
                                     : game.world.rooms.empty() ? "MAP"
                                                                : "";
    if (!missing.empty()) {
        return diagnostics.error(game.span, "this is not a whole game, since it has no {}; export it from MPAGD again",
                                 missing);
    }
    check_limits(game, diagnostics);
    if (diagnostics.has_errors()) return;
    if (!game.font.empty()) check_letters(game, diagnostics);
    for (const Room& room : game.rooms) check_room(game, room, diagnostics);
    for (std::size_t cell = 0; cell < game.world.rooms.size(); ++cell) {
        if (game.world.rooms[cell] == no_room) continue;
        check_number(game.world.rooms[cell], game.rooms.size(), "screen", "this room is empty", game.world.spans[cell],
                     diagnostics);
    }
    for (const auto& entry : game.events) {
        const Event& event = entry.second;
        each_statement(event.script, [&](const Statement& one) { check_statement(game, event, one, diagnostics); });
    }
}

}  // namespace pulo::agd
