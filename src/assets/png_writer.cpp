#include <png.h>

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

/// Numbers up to 256 colours in the order in which they come.
class Palette {
public:
    /// Writes each pixel's number. False if there are too many colours.
    bool number(const Image& image, Bytes& numbers) {
        numbers.resize(image.pixels.size());
        std::uint8_t* next = numbers.data();
        for (const Colour pixel : image.pixels) {
            const auto bits = std::bit_cast<std::uint32_t>(pixel);
            std::size_t at = bits * 2654435761U >> (32 - slot_bits);
            while (slots_[at].bits != bits && slots_[at].is_used) at = (at + 1) % slots_.size();
            if (!slots_[at].is_used) {
                if (colours.size() == PNG_MAX_PALETTE_LENGTH) return false;
                slots_[at] = {bits, static_cast<std::uint8_t>(colours.size()), true};
                colours.push_back(pixel);
            }
            *next++ = slots_[at].number;
        }
        return true;
    }

    std::vector<Colour> colours;

private:
    // This runs for every pixel, where a standard map would take several times as long as all the rest.
    struct Slot {
        std::uint32_t bits = 0;
        std::uint8_t number = 0;
        bool is_used = false;
    };
    static constexpr int slot_bits = 12;
    std::array<Slot, 1 << slot_bits> slots_{};
};

/// Writing to memory with sound arguments cannot fail, so libpng's default of aborting stands for an assertion.
class PngWriter {
public:
    PngWriter(int width, int height, const std::vector<Colour>* palette)
        : png_(png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr)),
          info_(png_create_info_struct(png_)) {
        png_set_write_fn(png_, &file_, append, [](png_structp) {});
        png_set_IHDR(png_, info_, static_cast<png_uint_32>(width), static_cast<png_uint_32>(height), 8,
                     palette != nullptr ? PNG_COLOR_TYPE_PALETTE : PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
                     PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        if (palette != nullptr) set_palette(*palette);
        if (std::int64_t{width} * height > large_picture) {
            png_set_compression_level(png_, 1);
            png_set_filter(png_, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_NONE);
        }
        png_write_info(png_, info_);
    }
    ~PngWriter() { png_destroy_write_struct(&png_, &info_); }
    PngWriter(const PngWriter&) = delete;
    PngWriter& operator=(const PngWriter&) = delete;

    void write_rows(const std::uint8_t* bytes, int rows) {
        for (int row = 0; row < rows; ++row, bytes += png_get_rowbytes(png_, info_)) png_write_row(png_, bytes);
    }
    std::string finish() {
        png_write_end(png_, nullptr);
        return std::move(file_);
    }

private:
    static void append(png_structp png, png_bytep bytes, std::size_t count) {
        *static_cast<std::string*>(png_get_io_ptr(png)) += as_text({bytes, count});
    }

    void set_palette(const std::vector<Colour>& palette) {
        std::vector<png_color> colours;
        Bytes alphas;
        for (const Colour colour : palette) {
            colours.push_back({colour.red, colour.green, colour.blue});
            alphas.push_back(colour.alpha);
        }
        png_set_PLTE(png_, info_, colours.data(), static_cast<int>(colours.size()));
        while (!alphas.empty() && alphas.back() == 255) alphas.pop_back();
        if (!alphas.empty()) png_set_tRNS(png_, info_, alphas.data(), static_cast<int>(alphas.size()), nullptr);
    }

    std::string file_;
    png_structp png_;
    png_infop info_;
};

}  // namespace

std::string write_png(int width, int height, const Bands& bands) {
    const int band_height = std::max(pixels_in_a_band / width, 1);
    const auto band_at = [&](int top) { return bands(top, std::min(band_height, height - top)); };
    Palette palette;
    Bytes numbers;
    bool has_palette = true;
    for (int top = 0; top < height && has_palette; top += band_height)
        has_palette = palette.number(band_at(top), numbers);

    PngWriter writer(width, height, has_palette ? &palette.colours : nullptr);
    for (int top = 0; top < height; top += band_height) {
        const Image band = band_at(top);
        if (has_palette) palette.number(band, numbers);
        writer.write_rows(has_palette ? numbers.data() : reinterpret_cast<const std::uint8_t*>(band.pixels.data()),
                          band.height);
    }
    return writer.finish();
}

std::string write_png(const Image& image) {
    return write_png(image.width, image.height, [&](int top, int rows) {
        return image.cropped({0, top, image.width, rows});
    });
}

}  // namespace pulo::assets
