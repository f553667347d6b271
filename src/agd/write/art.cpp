#include "agd/write/art.hpp"

#include <fmt/core.h>

#include <set>

#include "agd/font.hpp"
#include "assets/png.hpp"
#include "assets/spectrum_colour.hpp"
#include "base/table.hpp"
#include "base/text.hpp"

namespace pulo::agd {
namespace {

using assets::Colour;
using assets::Image;

constexpr Colour plain_ink = assets::rgb(0xFFFFFF);
constexpr Colour plain_paper = assets::rgb(0x000000);
/// Shows the pixels of a block whose ink and paper are the same.
constexpr Colour hidden_ink = assets::rgb(0x808080);

/// `rows` holds one bit for each pixel of the part.
void paint(Image& image, assets::Rectangle part, ByteView rows, Colour ink = plain_ink, Colour paper = plain_paper) {
    for (int pixel = 0; pixel < part.width * part.height; ++pixel) {
        const bool is_ink = (rows[index(pixel / 8)] << pixel % 8 & 0x80) != 0;
        image.at(part.x + pixel % part.width, part.y + pixel / part.width) = is_ink ? ink : paper;
    }
}

Image make_sheet(std::size_t cells, Colour fill = {}) {
    return {sheet_columns * cell_side, sheet_cell(cells - 1).bottom(), fill};
}

void borrow_letter(Image& sheet, const Image& lender, char32_t character) {
    const assets::Rectangle cell = font_cell(character);
    for (int y = cell.y; y < cell.bottom(); ++y) {
        for (int x = cell.x; x < cell.right(); ++x) {
            if (lender.at(x, y) != lender.at(0, 0)) sheet.at(x, y) = plain_ink;
        }
    }
}

class ArtWriter {
public:
    ArtWriter(const Game& game, const Usage& usage, MemoryFiles& files)
        : game_(game), usage_(usage), files_(files), page_(game.span) {}

    Page run(const BlockSymbols& symbols) {
        write_blocks(symbols);
        write_images();
        write_objects();
        page_.gap();
        page_.comments(game_.font_comments);
        if (!game_.font.empty() && prints()) write_font();
        if (!game_.palette.empty()) write_list(page_, "palette", {game_.palette.begin(), game_.palette.end()});
        return page_;
    }

private:
    bool prints() const {
        return usage_.has_any({"MESSAGE", "PRINT", "MENU", "INV", "TICKER", "CHR", "DISPLAY", "DOUBLEDIGITS",
                               "TRIPLEDIGITS", "SECONDS", "SHOWSCORE", "SHOWHIGH", "SHOWBONUS"});
    }

    /// Gives the path as a Pulo text.
    std::string save(const std::string& path, const Image& image) {
        files_.contents[path] = assets::write_png(image);
        return quoted_text(path);
    }

    std::string save_frames(const std::string& path, std::span<const Shape> frames) {
        const int height = static_cast<int>(frames[0].size() / 2);
        Image strip(static_cast<int>(frames.size()) * sprite_width, height);
        int left = 0;
        for (const Shape& frame : frames) {
            paint(strip, {left, 0, sprite_width, height}, frame);
            left += sprite_width;
        }
        return save(path, strip);
    }

    void write_blocks(const BlockSymbols& symbols) {
        std::size_t count = game_.blocks.size();
        while (!usage_.blocks[count - 1]) --count;
        Image sheet = make_sheet(count);
        page_.line("// Number, symbol in the rooms' maps, type, colour. The picture has 16 blocks to a row.");
        for (std::size_t number = 0; number < game_.blocks.size(); ++number) {
            const Block& block = game_.blocks[number];
            page_.comments(block.comments);
            if (!usage_.blocks[number]) continue;
            const Colour ink = assets::spectrum_ink(block.colour);
            const Colour paper = assets::spectrum_paper(block.colour);
            paint(sheet, sheet_cell(number), block.rows, ink == paper ? hidden_ink : ink, paper);
            page_.line(fmt::format("block {}, {}, {}, {}", number, quoted_text(symbols[number]),
                                   block_type_name(block.type), colour_name(block.colour)));
        }
        page_.line("block_picture " + save("blocks.png", sheet));
    }

    void write_images() {
        page_.gap();
        if (game_.sprite_height != object_height) page_.line(fmt::format("sprite_height {}", game_.sprite_height));
        for (std::size_t number = 0; number < game_.images.size(); ++number) {
            const SpriteImage& image = game_.images[number];
            page_.comments(image.comments);
            if (!usage_.images[number] || image.frames.empty()) continue;
            page_.line(fmt::format("sprite_image {}, {}", number,
                                   save_frames(fmt::format("sprites/{}.png", number), image.frames)));
        }
    }

    /// Objects that look alike share a picture.
    void write_objects() {
        page_.gap();
        if (usage_.objects.any()) page_.line("// Number, picture, colour, room, x, y.");
        std::map<Shape, std::string> paths;
        for (std::size_t number = 0; number < game_.objects.size(); ++number) {
            const Object& object = game_.objects[number];
            page_.comments(object.comments);
            if (!usage_.objects[number]) continue;
            std::string& path = paths[object.shape];
            if (path.empty()) path = save_frames(fmt::format("objects/{}.png", number), {&object.shape, 1});
            const std::string room = object.room < nowhere    ? std::to_string(object.room)
                                     : object.room == nowhere ? "nowhere"
                                                              : "carried";
            page_.line(fmt::format("object {}, {}, {}, {}, {}, {}", number, path, colour_name(object.colour), room,
                                   object.x, object.y));
        }
    }

    /// MPAGD's fonts end with ASCII, so any further characters that the messages need are Pulo's own.
    void write_font() {
        std::set<char32_t> borrowed;
        for (const Message& message : game_.messages) {
            for (const char32_t character : code_points(message.text)) {
                if (character >= first_beyond_ascii) borrowed.insert(character);
            }
        }
        Image sheet = make_sheet((borrowed.empty() ? first_beyond_ascii : first_beyond_latin1) - ' ', plain_paper);
        for (std::size_t place = 0; place < mpagd_font_bytes / cell_side; ++place) {
            paint(sheet, sheet_cell(place), ByteView(game_.font).subspan(place * cell_side));
        }
        const Image lender = borrowed.empty() ? Image() : own_font();
        for (const char32_t character : borrowed) borrow_letter(sheet, lender, character);
        page_.line("font " + save("font.png", sheet));
    }

    const Game& game_;
    const Usage& usage_;
    MemoryFiles& files_;
    Page page_;
};

}  // namespace

Page write_art(const Game& game, const Usage& usage, const BlockSymbols& symbols, MemoryFiles& files) {
    return ArtWriter(game, usage, files).run(symbols);
}

}  // namespace pulo::agd
