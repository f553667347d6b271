// Draws the frames of a parsed file. All of the work is counted first, and only what is visible is then unpacked.
#include "assets/aseprite/aseprite.hpp"

#include <fmt/core.h>

#include <array>
#include <set>

#include "assets/aseprite/blend.hpp"
#include "assets/aseprite/byte_reader.hpp"
#include "assets/aseprite/document.hpp"
#include "assets/limits.hpp"
#include "assets/paint.hpp"
#include "assets/unpack.hpp"

namespace pulo::assets::aseprite {
namespace {

/// Sorts from the back.
struct Depth {
    int order = 0;
    int lift = 0;
    int layer = 0;

    auto operator<=>(const Depth&) const = default;
};

/// The layers that a frame draws, by the group that holds them. The outermost are in `no_layer`.
using Groups = std::map<int, std::set<Depth>>;

Groups groups_in(const Document& document, const Frame& frame) {
    Groups groups{{no_layer, {}}};
    for (const auto& [number, cel] : frame.cels) {
        const Layer& layer = document.layer(number);
        if (!layer.shown || layer.is_group || cel.grid.area() == 0) continue;
        groups[layer.drawn_in].insert({number + cel.lift, cel.lift, number});
        int group = layer.drawn_in;
        while (group != no_layer && groups[document.layer(group).drawn_in].insert({group, 0, group}).second) {
            group = document.layer(group).drawn_in;
        }
    }
    return groups;
}

/// Not a whole number, since a tile map may claim more pixels than 64 bits can count.
double pixels_to_draw(const Document& document) {
    double pixels = 0;
    for (const auto& [id, tileset] : document.tilesets) pixels += static_cast<double>(tileset.pixels.area());
    for (const Frame& frame : document.frames) {
        for (const auto& [group, members] : groups_in(document, frame)) {
            if (group != no_layer) pixels += document.width * document.height;
            for (const Depth& member : members) {
                if (document.layer(member.layer).is_group) continue;
                const Cel& cel = frame.cels.at(member.layer);
                const Tileset* tileset = document.tileset_of(cel, member.layer);
                const double each = tileset == nullptr ? 1.0 : 1.0 * tileset->pixels.width * tileset->tile_height;
                pixels += static_cast<double>(cel.grid.area()) * each;
            }
        }
    }
    return pixels;
}

class FramePainter {
public:
    explicit FramePainter(const Document& document) : document_(document) {}

    Result<Sheet> paint_all() {
        Sheet sheet{.tags = document_.tags};
        Image& row = sheet.art.common.image;
        row = Image(document_.width * static_cast<int>(document_.frames.size()), document_.height);
        int left = 0;
        for (const Frame& frame : document_.frames) {
            for (const auto& [index, colour] : frame.palette) palette_[index] = colour;
            sheet.milliseconds.push_back(frame.milliseconds);
            merge(frame, groups_in(document_, frame), no_layer, {row, left});
            if (is_damaged_) return failure(damage("some pixels are missing", sheet.milliseconds.size()));
            left += document_.width;
        }
        return sheet;
    }

private:
    /// The part of an image that stands for the file's canvas.
    struct Canvas {
        Image& image;
        int left = 0;
    };

    void merge(const Frame& frame, const Groups& groups, int group, Canvas canvas) {
        for (const Depth& member : groups.at(group)) {
            const Layer& layer = document_.layer(member.layer);
            if (layer.is_group) {
                Image merged(document_.width, document_.height);
                merge(frame, groups, member.layer, {merged});
                lay(canvas, {0, 0, merged.width, merged.height}, layer.mode, layer.opacity,
                    [&](int x, int y) { return merged.at(x, y); });
                continue;
            }
            const Cel& cel = frame.cels.at(member.layer);
            if (const Tileset* tileset = document_.tileset_of(cel, member.layer)) {
                lay_tiles(canvas, cel, layer, *tileset);
            } else {
                lay_pixels(canvas, cel, layer);
            }
        }
    }

    void lay_pixels(Canvas canvas, const Cel& cel, const Layer& layer) {
        const std::string bytes = unpack(cel.grid, document_.pixel_bytes);
        lay(canvas, {cel.x, cel.y, cel.grid.width, cel.grid.height}, layer.mode, times(cel.opacity, layer.opacity),
            [&](int x, int y) { return colour_in(bytes, y * cel.grid.width + x, layer); });
    }

    void lay_tiles(Canvas canvas, const Cel& cel, const Layer& layer, const Tileset& tileset) {
        const auto [known, is_new] = tile_pixels_.try_emplace(&tileset);
        if (is_new) known->second = unpack(tileset.pixels, document_.pixel_bytes);
        const std::string& pixels = known->second;
        const std::string entries = unpack(cel.grid, cel.tiles.bytes);
        const int width = tileset.pixels.width;
        const int height = tileset.tile_height;
        const auto colour_at = [&](int x, int y) {
            const int place = y / height * cel.grid.width + x / width;
            ByteReader in(std::string_view(entries).substr(static_cast<std::size_t>(place) * cel.tiles.bytes));
            const std::uint32_t entry = in.number(cel.tiles.bytes);
            const std::int64_t top = std::int64_t{entry & cel.tiles.id} * height;
            int across = (entry & cel.tiles.horizontal) != 0 ? width - 1 - x % width : x % width;
            int down = (entry & cel.tiles.vertical) != 0 ? height - 1 - y % height : y % height;
            if ((entry & cel.tiles.diagonal) != 0) std::swap(across, down);
            // A tile that the set lacks is how Aseprite's first tile maps said "empty".
            if (top >= tileset.pixels.height || across >= width || down >= height) return Colour{};
            return colour_in(pixels, (static_cast<int>(top) + down) * width + across, layer);
        };
        lay(canvas, {cel.x, cel.y, cel.grid.width * width, cel.grid.height * height}, layer.mode,
            times(cel.opacity, layer.opacity), colour_at);
    }

    /// `colour_at` counts from the corner of `where`.
    template <class ColourAt>
    void lay(Canvas canvas, Rectangle where, int mode, int opacity, ColourAt colour_at) const {
        const Rectangle part = overlap(where, {0, 0, document_.width, document_.height});
        Blender blender(mode, opacity);
        for (int y = part.y; y < part.bottom() && !is_damaged_; ++y) {
            Colour* below = &canvas.image.at(canvas.left + part.x, y);
            for (int x = part.x; x < part.right(); ++x, ++below) {
                *below = blender.blend(*below, colour_at(x - where.x, y - where.y));
            }
        }
    }

    Colour colour_in(const std::string& bytes, int pixel, const Layer& layer) const {
        const std::uint8_t* at = &as_bytes(bytes)[static_cast<std::size_t>(pixel) * document_.pixel_bytes];
        if (document_.pixel_bytes == 4) return {at[0], at[1], at[2], at[3]};
        if (document_.pixel_bytes == 2) return {at[0], at[0], at[0], at[1]};
        return at[0] != document_.transparent_index || layer.is_background ? palette_[at[0]] : Colour{};
    }

    std::string unpack(const Grid& grid, std::size_t bytes_for_each) {
        const std::size_t size = static_cast<std::size_t>(grid.area()) * bytes_for_each;
        if (size == 0 || is_damaged_) return "";
        std::optional<std::string> bytes =
            grid.compressed ? unpack_zlib_or_gzip(grid.data, size) : std::string(grid.data.substr(0, size));
        is_damaged_ = !bytes || bytes->size() != size;
        return std::move(bytes).value_or("");
    }

    const Document& document_;
    std::array<Colour, 256> palette_{};
    std::map<const Tileset*, std::string> tile_pixels_;
    bool is_damaged_ = false;
};

}  // namespace

Result<Sheet> read(std::string_view file) {
    const Result<Document> document = parse(file);
    if (!document) return failure(document.error());
    if (pixels_to_draw(*document) > most_painted_pixels) {
        return failure(fmt::format(
            "its layers hold more than {} pixels, which is the limit; merge some, or crop them to the canvas",
            most_painted_pixels));
    }
    return FramePainter(*document).paint_all();
}

}  // namespace pulo::assets::aseprite
