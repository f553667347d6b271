// Draws the frames of a parsed file. Only what is visible is unpacked, and all of the work counts against one limit.
#include "assets/aseprite/aseprite.hpp"

#include <fmt/core.h>

#include <array>
#include <tuple>

#include "assets/aseprite/blend.hpp"
#include "assets/aseprite/byte_reader.hpp"
#include "assets/aseprite/document.hpp"
#include "assets/limits.hpp"
#include "assets/paint.hpp"
#include "assets/unpack.hpp"

namespace pulo::assets::aseprite {
namespace {

class FramePainter {
public:
    explicit FramePainter(const Document& document) : document_(document) {}

    Result<Sheet> paint_all() {
        Sheet sheet{.tags = document_.tags};
        Image& row = sheet.art.common.image;
        row = Image(document_.width * static_cast<int>(document_.frames.size()), document_.height);
        for (const Frame& frame : document_.frames) {
            for (const auto& [index, colour] : frame.palette) palette_[index] = colour;
            paint(row, merge(frame, no_layer), frame_number_ * document_.width, 0);
            ++frame_number_;
            if (!problem_.empty()) return failure(problem_);
            sheet.milliseconds.push_back(frame.milliseconds);
        }
        return sheet;
    }

private:
    /// The layers of one group, or of the whole file.
    Image merge(const Frame& frame, int group) {
        Image merged = blank(document_.width, document_.height);
        for (const auto& [order, lift, number] : back_to_front(frame, group)) {
            const Layer& layer = document_.layers[static_cast<std::size_t>(number)];
            const Cel cel = layer.is_group ? Cel{} : frame.cels.at(number);
            const Image image = layer.is_group        ? merge(frame, number)
                                : cel.tiles.bytes > 0 ? tile_map(cel, layer)
                                                      : pixels(cel.grid, layer);
            if (!problem_.empty()) break;
            const int opacity = times(cel.opacity, layer.opacity);
            paint(merged, image, cel.x, cel.y,
                  [&](Colour below, Colour top) { return blend(layer.mode, below, top, opacity); });
        }
        return merged;
    }

    std::vector<std::tuple<int, int, int>> back_to_front(const Frame& frame, int group) {
        std::vector<std::tuple<int, int, int>> order;
        if (!afford(std::ssize(document_.layers))) return order;
        const auto holds_layers = [&](int number) {
            const auto next = static_cast<std::size_t>(number) + 1;
            return next < document_.layers.size() && document_.layers[next].drawn_in == number;
        };
        int number = 0;
        for (const Layer& layer : document_.layers) {
            if (layer.shown && layer.drawn_in == group &&
                (layer.is_group ? holds_layers(number) : frame.cels.contains(number))) {
                const int lift = layer.is_group ? 0 : frame.cels.at(number).lift;
                order.emplace_back(number + lift, lift, number);
            }
            ++number;
        }
        std::sort(order.begin(), order.end());
        return order;
    }

    Image pixels(const Grid& grid, const Layer& layer) {
        Image image = blank(grid.width, grid.height);
        const std::string bytes = unpack(grid, image.pixels.size() * document_.pixel_bytes);
        ByteReader in(bytes);
        for (Colour& pixel : image.pixels) {
            const std::uint8_t first = in.byte();
            if (document_.pixel_bytes == 4) {
                pixel = {first, in.byte(), in.byte(), in.byte()};
            } else if (document_.pixel_bytes == 2) {
                pixel = {first, first, first, in.byte()};
            } else if (first != document_.transparent_index || layer.is_background) {
                pixel = palette_[first];
            }
        }
        return image;
    }

    Image tile_map(const Cel& cel, const Layer& layer) {
        const auto found = document_.tilesets.find(layer.tileset);
        if (found == document_.tilesets.end()) return damaged("a tile map has no tileset");
        const Image tiles = pixels(found->second.pixels, layer);
        const int width = found->second.pixels.width;
        const int height = found->second.tile_height;
        Image image = blank(std::int64_t{cel.grid.width} * width, std::int64_t{cel.grid.height} * height);
        if (image.empty()) return image;
        const std::string bytes =
            unpack(cel.grid, static_cast<std::size_t>(cel.grid.width * cel.grid.height) * cel.tiles.bytes);
        ByteReader in(bytes);
        for (int y = 0; y < image.height; y += height) {
            for (int x = 0; x < image.width; x += width) {
                const std::uint32_t entry = in.number(cel.tiles.bytes);
                const std::int64_t top = std::int64_t{entry & cel.tiles.id} * height;
                if (top >= tiles.height) continue;  // as Aseprite does, and how its first tile maps said "empty"
                const Flip flip{(entry & cel.tiles.horizontal) != 0, (entry & cel.tiles.vertical) != 0,
                                (entry & cel.tiles.diagonal) != 0};
                paint(image, tiles.cropped({0, static_cast<int>(top), width, height}).flipped(flip), x, y);
            }
        }
        return image;
    }

    std::string unpack(const Grid& grid, std::size_t size) {
        if (size == 0) return "";
        std::optional<std::string> bytes =
            grid.compressed ? unpack_zlib_or_gzip(grid.data, size) : std::string(grid.data.substr(0, size));
        if (!bytes || bytes->size() != size) damaged("some pixels are missing");
        return std::move(bytes).value_or("");
    }

    /// Empty if it would pass a limit.
    Image blank(std::int64_t width, std::int64_t height) {
        if (width == 0 || height == 0) return {};
        if (width > most_picture_pixels / height && problem_.empty()) {
            problem_ = fmt::format("a cel of frame {} is too large: {}", frame_number_ + 1,
                                   check_picture_size(width, height).error());
        }
        if (!problem_.empty() || !afford(width * height)) return {};
        return {static_cast<int>(width), static_cast<int>(height)};
    }

    bool afford(std::int64_t work) {
        work_ += work;
        if (work_ > most_painted_pixels && problem_.empty()) {
            problem_ =
                fmt::format("its layers hold more than {} pixels, which is the limit; merge some", most_painted_pixels);
        }
        return problem_.empty();
    }

    Image damaged(std::string_view how) {
        if (problem_.empty()) {
            problem_ =
                fmt::format("it is damaged ({}, in frame {}); save it again from Aseprite", how, frame_number_ + 1);
        }
        return {};
    }

    const Document& document_;
    std::array<Colour, 256> palette_{};
    int frame_number_ = 0;
    std::int64_t work_ = 0;
    std::string problem_;
};

}  // namespace

Result<Sheet> read(std::string_view file) {
    return parse(file).and_then([](const Document& document) { return FramePainter(document).paint_all(); });
}

}  // namespace pulo::assets::aseprite
