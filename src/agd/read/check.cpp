#include <algorithm>

#include "agd/read/source.hpp"
#include "base/table.hpp"

namespace pulo::agd {
namespace {

void check_number(std::size_t number, std::size_t count, std::string_view thing, std::string_view effect, Span span,
                  Diagnostics& diagnostics) {
    if (number < count) return;
    diagnostics.warning(span, "there is no {0} {1}, so {2}; define it, or choose a {0} below {3}", thing, number,
                        effect, count);
}

void check_image(const Game& game, std::size_t number, Span span, Diagnostics& diagnostics) {
    check_number(number, game.images.size(), "sprite image", "this sprite is invisible", span, diagnostics);
}

void check_statement(const Game& game, const Statement& statement, Diagnostics& diagnostics) {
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

void check_frame_count(const Game& game, Diagnostics& diagnostics) {
    std::size_t frames = 0;
    for (const SpriteImage& image : game.images) {
        frames += image.frames.size();
        if (frames <= most_things) continue;
        return diagnostics.error(image.span, "a game can have only {} frames in all; remove some", most_things);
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
    check_frame_count(game, diagnostics);
    if (game.messages.size() > most_things) {
        diagnostics.error(game.messages[most_things].span, "a game can have only {} texts; remove some", most_things);
    }
    for (const Room& room : game.rooms) check_room(game, room, diagnostics);
    for (std::size_t cell = 0; cell < game.world.rooms.size(); ++cell) {
        if (game.world.rooms[cell] == no_room) continue;
        check_number(game.world.rooms[cell], game.rooms.size(), "screen", "this room is empty", game.world.spans[cell],
                     diagnostics);
    }
    for (const auto& [number, event] : game.events) {
        each_statement(event.script, [&](const Statement& one) { check_statement(game, one, diagnostics); });
    }
}

}  // namespace pulo::agd
