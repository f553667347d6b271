#include "agd/small_game.hpp"

#include <fmt/core.h>

#include <stdexcept>

namespace pulo::agd::testing {
namespace {

/// Rows that differ from each other and from those of other seeds, and that touch both sides.
std::string pixel_rows(int rows, int seed) {
    std::string text;
    for (int row = 0; row < rows; ++row)
        text += fmt::format(" {} {}", 128 | (row * 11 + seed) % 128, (row * 7 + seed) % 256 | 1);
    return text + "\n";
}

std::string spaced(std::string_view digits) {
    std::string text;
    for (const char digit : digits) text += digit == ' ' ? std::string("\n") : std::string{' ', digit};
    return text + "\n";
}

Game compiled(const Source& source, bool unattended) {
    const Outcome<Game> game = Game::compile(source, {.unattended = unattended, .traced = true});
    if (!game) throw std::runtime_error(game.messages);
    return *game;
}

}  // namespace

std::string SmallGame::text() const {
    std::string text = "DEFINEWINDOW 2 2 8 12\n" + definitions + "\nDEFINEBLOCK 0 0 0 0 0 0 0 0 0 71\n";
    for (int type = 1; type <= 8; ++type) {
        text += fmt::format("DEFINEBLOCK {0} 255 {0} 129 66 36 24 {0} 129 {1}\n", type, 1 + type % 7);
    }
    text += "DEFINESPRITE 2" + pixel_rows(2 * sprite_height, 3) + "DEFINESPRITE 3" + pixel_rows(3 * sprite_height, 50);
    text += "DEFINEOBJECT 70 0 56 80" + pixel_rows(16, 20) + "DEFINEOBJECT 128 0 56 96" + pixel_rows(16, 90);
    text += "DEFINESCREEN\n" + spaced(room) + placings + "\n";
    text += "DEFINESCREEN" + spaced(std::string(84, '0') + std::string(12, '2')) + "SPRITEPOSITION 0 1 16 16\n";
    text += "SPRITEPOSITION 2 1 24 64\nMAP WIDTH 4 STARTSCREEN 0 255 0 1 255 ENDMAP\n";
    return text + events + "\n";
}

Trial::Trial(const Source& source, bool unattended) : play(compiled(source, unattended)) {
    while (unattended && play.status() == Status::waiting) play.advance(0);
}

Trial& Trial::step(int count, Keys keys) {
    while (count-- > 0) EXPECT_NE(play.step(keys), Status::faulted) << play.fault();
    return *this;
}

std::string Trial::field(const std::string& name) const {
    const std::string line = play.trace();
    const std::size_t start = line.find(" " + name + "=") + name.size() + 2;
    return line.substr(start, line.find(' ', start) - start);
}

unsigned Trial::colour_at(int x, int y) const {
    const Picture picture = play.picture();
    const int border = (picture.width - 256) / 2;
    const std::uint8_t* pixel = &picture.rgba[4 * static_cast<std::size_t>((y + border) * picture.width + x + border)];
    return unsigned{pixel[0]} << 16 | unsigned{pixel[1]} << 8 | pixel[2];
}

bool Trial::is_lit(int x, int y) const { return colour_at(x, y) != 0; }

std::string messages_of(const Source& source) { return Game::compile(source).messages; }

}  // namespace pulo::agd::testing
