// Follows Aseprite's "ase-file-specs". Chunks that do not change how a frame looks are skipped.
#include "assets/aseprite/document.hpp"

#include <fmt/core.h>

#include <numeric>

#include "assets/aseprite/aseprite.hpp"
#include "assets/aseprite/blend.hpp"
#include "assets/aseprite/byte_reader.hpp"
#include "assets/limits.hpp"
#include "base/text.hpp"

namespace pulo::assets::aseprite {
namespace {

constexpr std::size_t header_size = 128;
constexpr std::uint16_t file_magic = 0xA5E0;
constexpr std::uint16_t frame_magic = 0xF1FA;

enum class Chunk : std::uint16_t {
    old_palette = 0x0004,
    oldest_palette = 0x0011,
    layer = 0x2004,
    cel = 0x2005,
    tags = 0x2018,
    palette = 0x2019,
    tileset = 0x2023,
};
enum class LayerType : std::uint16_t { pixels, group, tile_map };
enum class CelType : std::uint16_t { raw, linked, compressed, tile_map };
enum class Direction : std::uint8_t { forward, reverse, ping_pong, ping_pong_reverse };

/// The frames of a tag in the order of play. With no `passes`, one turn of its endless loop.
std::vector<int> play_order(int first, int last, Direction direction, int passes) {
    std::vector<int> pass(static_cast<std::size_t>(last - first + 1));
    std::iota(pass.begin(), pass.end(), first);
    if (direction == Direction::reverse || direction == Direction::ping_pong_reverse) {
        std::reverse(pass.begin(), pass.end());
    }
    const bool turns = direction >= Direction::ping_pong && pass.size() > 1;
    std::vector<int> order = pass;
    for (int n = 1; n < (passes == 0 && turns ? 2 : passes) && order.size() <= most_aseprite_frames; ++n) {
        if (turns) std::reverse(pass.begin(), pass.end());
        order.insert(order.end(), pass.begin() + (turns ? 1 : 0), pass.end());
    }
    if (passes == 0 && turns) order.pop_back();
    return order;
}

class Parser {
public:
    Result<Document> parse(std::string_view file) {
        ByteReader in(file);
        read_header(ByteReader(in.take(header_size)));
        while (problem_.empty() && document_.frames.size() < frame_count_) read_frame(in);
        for (const Frame& frame : document_.frames) {
            for (const auto& [layer, cel] : frame.cels) {
                expect(cel.tiles.bytes == 0 || document_.tilesets.contains(document_.layer(layer).tileset),
                       "a tile map has no tileset");
            }
        }
        if (!problem_.empty()) return failure(problem_);
        return std::move(document_);
    }

private:
    void refuse(std::string reason) {
        if (problem_.empty()) problem_ = std::move(reason);
    }
    /// Gives the condition back.
    bool expect(bool condition, std::string_view how) {
        if (!condition) refuse(damage(how, std::max<std::size_t>(document_.frames.size(), 1)));
        return condition;
    }
    bool within(std::size_t count, std::size_t limit, std::string_view things) {
        if (count > limit) refuse(fmt::format("it has {} {}, and the limit is {}; remove some", count, things, limit));
        return count <= limit;
    }

    void read_header(ByteReader in) {
        in.take(6);
        frame_count_ = in.word();
        document_.width = in.word();
        document_.height = in.word();
        const int depth = in.word();
        document_.pixel_bytes = static_cast<std::size_t>(depth / 8);
        const std::uint32_t flags = in.long_word();
        layers_have_opacity_ = (flags & 1) != 0;
        groups_are_drawn_apart_ = (flags & 2) != 0;
        usual_milliseconds_ = in.word();
        in.take(8);
        document_.transparent_index = in.byte();
        expect(frame_count_ > 0 && (depth == 8 || depth == 16 || depth == 32), "a bad header");
        within(frame_count_, most_aseprite_frames, "frames");
        const auto size =
            check_picture_size(document_.width * static_cast<std::int64_t>(frame_count_), document_.height);
        if (!size) refuse("with its frames in a row " + size.error());
    }

    void read_frame(ByteReader& file) {
        Frame& frame = document_.frames.emplace_back();
        ByteReader in(file.take(file.long_word() - std::size_t{4}));
        if (!expect(!file.overran(), "it ends too soon") || !expect(in.word() == frame_magic, "a bad frame")) return;
        const std::uint32_t few_chunks = in.word();
        frame.milliseconds = in.word();
        if (frame.milliseconds == 0) frame.milliseconds = usual_milliseconds_;
        in.take(2);
        const std::uint32_t many_chunks = in.long_word();
        for (std::uint32_t n = many_chunks != 0 ? many_chunks : few_chunks; n > 0 && problem_.empty(); --n) {
            ByteReader chunk(in.take(in.long_word() - std::size_t{4}));
            if (expect(!in.overran(), "a chunk is too long")) read_chunk(chunk, frame);
            expect(!chunk.overran(), "a chunk is too short");
        }
    }

    void read_chunk(ByteReader& in, Frame& frame) {
        switch (static_cast<Chunk>(in.word())) {
            case Chunk::old_palette: return read_old_palette(in, frame, 255);
            case Chunk::oldest_palette: return read_old_palette(in, frame, 63);
            case Chunk::layer: return read_layer(in);
            case Chunk::cel: return read_cel(in, frame);
            case Chunk::tags: return read_tags(in);
            case Chunk::palette: return read_palette(in, frame);
            case Chunk::tileset: return read_tileset(in);
        }
    }

    void read_layer(ByteReader& in) {
        constexpr int visible = 1;
        constexpr int background = 8;
        constexpr int reference = 64;
        const int flags = in.word();
        const auto type = static_cast<LayerType>(in.word());
        const std::size_t depth = in.word();
        in.take(4);
        Layer layer{.shown = (flags & (visible | reference)) == visible,
                    .is_background = (flags & background) != 0,
                    .is_group = type == LayerType::group,
                    .mode = in.word(),
                    .opacity = in.byte()};
        if (!layers_have_opacity_) layer.opacity = 255;
        in.take(3);
        in.text();
        if (type == LayerType::tile_map) layer.tileset = in.long_word();
        if (!expect(type <= LayerType::tile_map && layer.mode < blend_modes && depth <= groups_.size(),
                    "a bad layer")) {
            return;
        }
        groups_.resize(depth);
        if (depth > 0) {
            layer.shown = layer.shown && document_.layer(groups_.back()).shown;
            if (groups_are_drawn_apart_) layer.drawn_in = groups_.back();
        }
        if (layer.is_group) groups_.push_back(static_cast<int>(document_.layers.size()));
        document_.layers.push_back(layer);
        within(document_.layers.size(), most_layers, "layers");
        within(groups_.size(), deepest_nesting, "groups inside one another");
    }

    void read_cel(ByteReader& in, Frame& frame) {
        const std::uint16_t layer = in.word();
        Cel cel{.x = in.signed_word(), .y = in.signed_word(), .opacity = in.byte()};
        const auto type = static_cast<CelType>(in.word());
        cel.lift = in.signed_word();
        in.take(5);
        if (!expect(layer < document_.layers.size() && type <= CelType::tile_map, "a bad cel")) return;
        if (type == CelType::linked) {
            const std::size_t model = in.word();
            const bool found = model < document_.frames.size() && document_.frames[model].cels.contains(layer);
            if (!expect(found, "a link to no cel")) return;
            cel.grid = document_.frames[model].cels[layer].grid;
            cel.tiles = document_.frames[model].cels[layer].tiles;
        } else {
            cel.grid = {.width = in.word(), .height = in.word(), .compressed = type != CelType::raw};
            if (type == CelType::tile_map) {
                cel.tiles = {in.word() / 8U, in.long_word(), in.long_word(), in.long_word(), in.long_word()};
                expect(cel.tiles.bytes >= 1 && cel.tiles.bytes <= 4, "a bad tile map");
                in.take(10);
            }
            cel.grid.data = in.rest();
        }
        frame.cels[layer] = cel;
    }

    void read_tags(ByteReader& in) {
        const std::size_t count = in.word();
        in.take(8);
        if (!within(document_.tags.size() + count, most_aseprite_frames, "tags")) return;
        for (std::size_t n = 0; n < count && !in.overran(); ++n) {
            const int first = in.word();
            const int last = std::min<int>(in.word(), static_cast<int>(frame_count_) - 1);
            const auto direction = static_cast<Direction>(in.byte());
            const int passes = in.word();
            in.take(10);
            std::string name = composed(valid_utf8(in.text()));
            if (!expect(direction <= Direction::ping_pong_reverse, "a bad tag")) return;
            // Aseprite keeps a tag whose frames were all deleted.
            if (first <= last)
                document_.tags.push_back({std::move(name), play_order(first, last, direction, passes), passes > 0});
        }
    }

    void read_palette(ByteReader& in, Frame& frame) {
        has_new_palette_ = true;
        in.take(4);
        const std::uint32_t first = in.long_word();
        const std::uint32_t last = std::min<std::uint32_t>(in.long_word(), 255);
        in.take(8);
        for (std::uint32_t index = first; index <= last && !in.overran(); ++index) {
            const bool named = (in.word() & 1) != 0;
            frame.palette.push_back({low_byte(index), {in.byte(), in.byte(), in.byte(), in.byte()}});
            if (named) in.text();
        }
    }

    void read_old_palette(ByteReader& in, Frame& frame, int brightest) const {
        if (has_new_palette_) return;
        const auto channel = [&] { return low_byte(in.byte() * 255 / brightest); };
        int index = 0;
        for (int packets = in.word(); packets > 0 && !in.overran(); --packets) {
            index += in.byte();
            const int count = in.byte();
            for (int n = count == 0 ? 256 : count; n > 0; --n) {
                frame.palette.push_back({low_byte(index++), {channel(), channel(), channel(), 255}});
            }
        }
    }

    void read_tileset(ByteReader& in) {
        constexpr std::uint32_t linked = 1;
        constexpr std::uint32_t embedded = 2;
        const std::uint32_t id = in.long_word();
        const std::uint32_t flags = in.long_word();
        const std::int64_t count = in.long_word();
        const int width = in.word();
        const int height = in.word();
        in.take(16);
        const std::string name = printable(in.text());
        if ((flags & embedded) == 0) {
            return refuse(fmt::format("its tileset '{}' is kept in another file; save it with the tiles inside", name));
        }
        if ((flags & linked) != 0) in.take(8);
        if (!expect(width > 0 && height > 0 && count * height <= most_picture_pixels, "a bad tileset")) return;
        document_.tilesets[id] = {height, {width, static_cast<int>(count * height), in.take(in.long_word())}};
    }

    Document document_;
    std::string problem_;
    std::size_t frame_count_ = 0;
    int usual_milliseconds_ = 0;
    bool layers_have_opacity_ = false;
    bool groups_are_drawn_apart_ = false;
    bool has_new_palette_ = false;
    std::vector<int> groups_;  ///< those round the last layer, outermost first
};

}  // namespace

std::string damage(std::string_view how, std::size_t frame) {
    return fmt::format("it is damaged ({}, in frame {}); save it again from Aseprite", how, frame);
}

bool is_aseprite(std::string_view file) {
    ByteReader in(file);
    in.take(4);
    return in.word() == file_magic;
}

Result<Document> parse(std::string_view file) {
    if (!is_aseprite(file)) return failure("it is not an Aseprite file");
    return Parser().parse(file);
}

}  // namespace pulo::assets::aseprite
