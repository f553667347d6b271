// The tiles of a layer, in each of Tiled's encodings. Sizes are checked before anything is unpacked.
#include <charconv>

#include "assets/limits.hpp"
#include "assets/tiled/reading.hpp"
#include "assets/unpack.hpp"

namespace pulo::assets::tiled {
namespace {

using Gids = std::vector<std::uint32_t>;

Result<Gids> decode_csv(std::string_view text, std::size_t count) {
    Gids gids;
    gids.reserve(std::min(count, text.size()));
    const auto is_gap = [](char c) { return c == ',' || c == ' ' || c == '\n' || c == '\r' || c == '\t'; };
    for (const char* at = text.begin(); (at = std::find_if_not(at, text.end(), is_gap)) != text.end();) {
        if (gids.size() == count) return failure(fmt::format("it has more than its {} tiles", count));
        const auto [stop, error] = std::from_chars(at, text.end(), gids.emplace_back());
        if (error != std::errc()) return failure(fmt::format("tile {} is not a tile's number", gids.size()));
        at = stop;
    }
    if (gids.size() < count) return failure(fmt::format("it has {} of its {} tiles", gids.size(), count));
    return gids;
}

Result<Gids> decode_bytes(std::string_view text, const std::string& compression, std::size_t count) {
    constexpr std::size_t gid_size = 4;
    std::optional<std::string> bytes = decode_base64(text);
    if (!bytes) return failure("its base64 has a wrong character");
    if (compression == "zlib" || compression == "gzip") {
        bytes = unpack_zlib_or_gzip(*bytes, count * gid_size);
    } else if (compression == "zstd") {
        bytes = unpack_zstd(*bytes, count * gid_size);
    } else if (!compression.empty()) {
        return failure(fmt::format("its compression '{}' is none of zlib, gzip and zstd", compression));
    }
    if (!bytes || bytes->size() != count * gid_size)
        return failure(fmt::format("its data does not make {} tiles", count));
    Gids gids(count);
    const std::uint8_t* at = as_bytes(*bytes).data();
    for (std::uint32_t& gid : gids) {
        gid = static_cast<std::uint32_t>(at[0] | at[1] << 8 | at[2] << 16 | at[3] << 24);
        at += gid_size;
    }
    return gids;
}

Result<Gids> decode(const Element& data, std::string_view text, std::size_t count) {
    const std::string encoding = data["encoding"];
    if (encoding == "base64") return decode_bytes(text, data["compression"], count);
    if (encoding == "csv" || encoding.empty()) return decode_csv(text, count);
    return failure(fmt::format("its encoding '{}' is neither csv nor base64", encoding));
}

struct Chunk {
    const Element* holder = nullptr;
    Rectangle places;
};

/// A finite layer is one chunk.
std::vector<Chunk> chunks_of(Reading& reading, const Element& layer, const Element& data, bool is_infinite) {
    const auto places_of = [&](const Element& element, int x, int y) {
        return Rectangle{x + reading.whole(element, "x"), y + reading.whole(element, "y"),
                         reading.size(element, "width", 0), reading.size(element, "height", 0)};
    };
    const Rectangle whole = places_of(layer, 0, 0);
    std::vector<Chunk> chunks;
    for (const Element& chunk : data.children) {
        if (chunk.name == "chunk") chunks.push_back({&chunk, places_of(chunk, whole.x, whole.y)});
    }
    if (chunks.empty() && !is_infinite) chunks.push_back({&data, whole});
    return chunks;
}

}  // namespace

void read_layer_tiles(Reading& reading, const Element& element, bool is_infinite, Layer& layer) {
    const Element* data = element.child("data");
    if (data == nullptr) return;
    const std::vector<Chunk> chunks = chunks_of(reading, element, *data, is_infinite);
    Rectangle places;
    std::int64_t unpacked = 0;
    for (const Chunk& chunk : chunks) {
        places = united(places, chunk.places);
        unpacked += std::int64_t{chunk.places.width} * chunk.places.height;
    }
    const std::int64_t needed = std::max(unpacked, std::int64_t{places.width} * places.height);
    if (places.width > longest_map_side || places.height > longest_map_side || needed > reading.places_left) {
        return reading.refuse(element,
                              "the layer '{}' is {} by {} tiles, and the limit is {} on a side and {} in all of a "
                              "game's layers; make it smaller",
                              layer.name, places.width, places.height, longest_map_side, most_map_places);
    }
    reading.places_left -= needed;
    layer.places = places;
    layer.gids.resize(static_cast<std::size_t>(places.width) * static_cast<std::size_t>(places.height));
    for (const auto& [holder, part] : chunks) {
        const Result<Gids> gids =
            decode(*data, holder->text, static_cast<std::size_t>(part.width) * static_cast<std::size_t>(part.height));
        if (!gids)
            return reading.refuse(*holder, "the layer '{}' is damaged: {}; save it again from Tiled", layer.name,
                                  gids.error());
        for (std::ptrdiff_t row = 0; row < part.height && part.width > 0; ++row) {
            std::copy_n(gids->begin() + row * part.width, part.width,
                        layer.gids.begin() + (part.y - places.y + row) * places.width + (part.x - places.x));
        }
    }
}

}  // namespace pulo::assets::tiled
