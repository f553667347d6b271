// libpng wants the palette before the pixels, which would mean drawing a large picture twice. So this packs the rows
// with zlib as they come, and puts the file's chunks together afterwards.
#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <bit>
#include <optional>

#include "assets/png.hpp"
#include "base/bytes.hpp"

namespace pulo::assets {
namespace {

constexpr int pixels_in_a_band = 1 << 18;
/// Past this, speed matters more than the last bytes.
constexpr std::int64_t large_picture = 1 << 22;

enum class ColourType : char { indexed = 3, rgba = 6 };

/// Numbers up to 256 colours in the order in which they come.
class Palette {
public:
    /// Writes each pixel's number. False if there are too many colours.
    bool number(std::span<const Colour> pixels, std::uint8_t* numbers) {
        for (const Colour& pixel : pixels) {
            const auto bits = std::bit_cast<std::uint32_t>(pixel);
            std::size_t at = bits * 2654435761U >> (32 - slot_bits);
            while (slots_[at].bits != bits || !slots_[at].is_used) {
                if (slots_[at].is_used) {
                    at = (at + 1) % slots_.size();
                } else if (!add(pixel, slots_[at])) {
                    return false;
                }
            }
            *numbers++ = slots_[at].number;
        }
        return true;
    }

    // As the chunks PLTE and tRNS hold them.
    Bytes colours;
    Bytes alphas;

private:
    // This runs for every pixel, where a standard map would take several times as long as all the rest.
    struct Slot {
        std::uint32_t bits = 0;
        std::uint8_t number = 0;
        bool is_used = false;
    };

    bool add(Colour colour, Slot& slot) {
        if (alphas.size() == most_colours) return false;
        slot = {std::bit_cast<std::uint32_t>(colour), static_cast<std::uint8_t>(alphas.size()), true};
        colours.insert(colours.end(), {colour.red, colour.green, colour.blue});
        alphas.push_back(colour.alpha);
        return true;
    }

    static constexpr std::size_t most_colours = 256;
    static constexpr int slot_bits = 12;
    std::array<Slot, 1 << slot_bits> slots_{};
};

std::string big_endian(std::size_t value) {
    return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
            static_cast<char>(value)};
}

void append_chunk(std::string& file, std::string_view type, std::string_view body) {
    file += big_endian(body.size());
    const std::size_t start = file.size();
    file.append(type).append(body);
    file += big_endian(crc32_z(0, as_bytes(file).data() + start, file.size() - start));
}

/// Packs rows into IDAT chunks. With sound arguments zlib cannot fail.
class RowPacker {
public:
    explicit RowPacker(bool is_large) { deflateInit(&stream_, is_large ? Z_BEST_SPEED : Z_DEFAULT_COMPRESSION); }
    ~RowPacker() { deflateEnd(&stream_); }
    RowPacker(const RowPacker&) = delete;
    RowPacker& operator=(const RowPacker&) = delete;

    void add(ByteView row) {
        constexpr std::array<std::uint8_t, 1> no_filter{};
        pack(no_filter, Z_NO_FLUSH);
        pack(row, Z_NO_FLUSH);
    }
    std::string finish() {
        pack({}, Z_FINISH);
        return std::move(chunks_);
    }

private:
    void pack(ByteView bytes, int flush) {
        stream_.next_in = bytes.data();
        stream_.avail_in = static_cast<uInt>(bytes.size());
        do {
            stream_.next_out = packed_.data();
            stream_.avail_out = static_cast<uInt>(packed_.size());
            deflate(&stream_, flush);
            const std::string_view packed = as_text(packed_).substr(0, packed_.size() - stream_.avail_out);
            if (!packed.empty()) append_chunk(chunks_, "IDAT", packed);
        } while (stream_.avail_out == 0);
    }

    z_stream stream_{};
    Bytes packed_ = Bytes(1 << 16);
    std::string chunks_;
};

/// With a palette, nothing if that runs out.
std::optional<std::string> pack_rows(int width, int height, const Bands& bands, Palette* palette) {
    RowPacker packer(std::int64_t{width} * height > large_picture);
    Bytes numbers(static_cast<std::size_t>(width));
    for (int top = 0; top < height; top += band_height(width)) {
        const Image band = bands(top, std::min(band_height(width), height - top));
        for (int y = 0; y < band.height; ++y) {
            const std::span row(&band.at(0, y), numbers.size());
            if (palette != nullptr && !palette->number(row, numbers.data())) return std::nullopt;
            packer.add(palette != nullptr ? numbers : ByteView(&row.front().red, row.size_bytes()));
        }
    }
    return packer.finish();
}

std::string start_png(int width, int height, ColourType type) {
    constexpr char bit_depth = 8;
    std::string file = "\x89PNG\r\n\x1A\n";
    append_chunk(file, "IHDR",
                 big_endian(static_cast<std::size_t>(width)) + big_endian(static_cast<std::size_t>(height)) +
                     std::string{bit_depth, static_cast<char>(type), 0, 0, 0});
    return file;
}

}  // namespace

int band_height(int width) { return std::max(pixels_in_a_band / width, 1); }

std::string write_png(int width, int height, const Bands& bands) {
    Palette palette;
    std::optional<std::string> rows = pack_rows(width, height, bands, &palette);
    std::string head = start_png(width, height, rows ? ColourType::indexed : ColourType::rgba);
    if (rows) {
        append_chunk(head, "PLTE", as_text(palette.colours));
        while (!palette.alphas.empty() && palette.alphas.back() == 255) palette.alphas.pop_back();
        if (!palette.alphas.empty()) append_chunk(head, "tRNS", as_text(palette.alphas));
    } else {
        rows = pack_rows(width, height, bands, nullptr);
    }
    std::string file = std::move(rows).value_or("");
    append_chunk(file.insert(0, head), "IEND", "");
    return file;
}

std::string write_png(const Image& image) {
    return write_png(image.width, image.height, [&](int top, int rows) {
        return image.cropped({0, top, image.width, rows});
    });
}

}  // namespace pulo::assets
