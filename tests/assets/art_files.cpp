#include "assets/art_files.hpp"

#include <zlib.h>

#include <array>
#include <map>

namespace pulo::assets::testing {
namespace {

constexpr std::array<std::pair<char, Colour>, 9> letter_colours{{
    {'k', black},
    {'w', white},
    {'r', red},
    {'g', green},
    {'b', blue},
    {'m', rgb(0xFF00FF)},
    {'d', rgb(0x555555)},
    {'l', rgb(0xAAAAAA)},
    {'.', {}},
}};

std::string big_endian(std::uint64_t value, int bytes) {
    const std::string little = little_endian(value, bytes);
    return {little.rbegin(), little.rend()};
}

std::string png_chunk(const std::string& type, const std::string& body) {
    const std::string both = type + body;
    return big_endian(body.size(), 4) + both +
           big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(both.data()), both.size()), 4);
}

std::string png_header(std::uint32_t width, std::uint32_t height, PngForm form) {
    const std::string rest{static_cast<char>(form.depth), static_cast<char>(form.type), 0, 0,
                           static_cast<char>(form.interlaced)};
    return "\x89PNG\r\n\x1A\n" + png_chunk("IHDR", big_endian(width, 4) + big_endian(height, 4) + rest);
}

unsigned at_depth(unsigned channel, int depth) { return channel * ((1U << depth) - 1) / 255; }

std::vector<unsigned> samples_of(Colour pixel, PngForm form, const std::vector<Colour>& palette) {
    if (form.type == PngForm::indexed)
        return {static_cast<unsigned>(std::find(palette.begin(), palette.end(), pixel) - palette.begin())};
    if (pixel.alpha == 0) pixel = {0xAA, 0xAA, 0xAA, 0};
    std::vector<unsigned> samples{pixel.red};
    if ((form.type & PngForm::colour) != 0) samples.insert(samples.end(), {pixel.green, pixel.blue});
    if (form.type >= PngForm::grey_alpha) samples.push_back(pixel.alpha);
    for (unsigned& sample : samples) sample = at_depth(sample, form.depth);
    return samples;
}

std::string png_rows(const Image& image, PngForm form, const std::vector<Colour>& palette) {
    // Where each pass starts, and its steps.
    std::vector<Rectangle> passes{{0, 0, 1, 1}};
    if (form.interlaced)
        passes = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    std::string rows;
    for (const Rectangle pass : passes) {
        for (int y = pass.y; y < image.height && pass.x < image.width; y += pass.height) {
            rows += '\0';
            int bits = 0;
            for (int x = pass.x; x < image.width; x += pass.width) {
                for (const unsigned sample : samples_of(image.at(x, y), form, palette)) {
                    for (int bit = form.depth - 1; bit >= 0; --bit, ++bits) {
                        if (bits % 8 == 0) rows += '\0';
                        rows.back() = static_cast<char>(static_cast<unsigned>(rows.back()) | (sample >> bit & 1)
                                                                                                 << (7 - bits % 8));
                    }
                }
            }
        }
    }
    return rows;
}

}  // namespace

Image drawn(const std::vector<std::string>& rows) {
    const std::map<char, Colour> colours(letter_colours.begin(), letter_colours.end());
    Image image(static_cast<int>(rows.front().size()), static_cast<int>(rows.size()));
    image.pixels.clear();
    for (const std::string& row : rows) {
        for (const char letter : row) image.pixels.push_back(colours.at(letter));
    }
    return image;
}

std::string letters(const Image& image) {
    std::string text;
    for (int y = 0; y < image.height; ++y) {
        if (y > 0) text += '|';
        for (int x = 0; x < image.width; ++x) {
            text += '?';
            for (const auto& [letter, colour] : letter_colours) {
                if (colour == image.at(x, y)) text.back() = letter;
            }
        }
    }
    return text;
}

Image squares(const std::string& colours) {
    std::string row;
    for (const char letter : colours) row.append(8, letter);
    return drawn(std::vector(8, row));
}

std::string little_endian(std::uint64_t value, int bytes) {
    std::string text;
    for (int n = 0; n < bytes; ++n) text += static_cast<char>(value >> (8 * n));
    return text;
}

std::string word(int value) { return little_endian(static_cast<std::uint64_t>(value), 2); }
std::string long_word(std::uint64_t value) { return little_endian(value, 4); }

std::string rgba_bytes(const Image& image) {
    return {reinterpret_cast<const char*>(image.pixels.data()), image.pixels.size() * 4};
}

std::string deflated(const std::string& bytes) {
    uLongf size = compressBound(bytes.size());
    std::string packed(size, '\0');
    compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
             bytes.size());
    return packed.substr(0, size);
}

std::string png_in_form(const Image& image, PngForm form) {
    std::vector<Colour> palette = image.pixels;
    std::sort(palette.rbegin(), palette.rend());
    palette.erase(std::unique(palette.begin(), palette.end()), palette.end());
    std::string file =
        png_header(static_cast<std::uint32_t>(image.width), static_cast<std::uint32_t>(image.height), form);
    file += png_chunk("gAMA", big_endian(100000, 4));
    if (form.type == PngForm::indexed) {
        std::string colours;
        std::string alphas;
        for (const Colour colour : palette) {
            colours += rgba_bytes(Image(1, 1, colour)).substr(0, 3);
            alphas += static_cast<char>(colour.alpha);
        }
        file += png_chunk("PLTE", colours) + png_chunk("tRNS", alphas);
    } else if (form.type < PngForm::grey_alpha && palette.back().alpha == 0) {
        std::string key;
        for (const unsigned sample : samples_of({}, form, palette)) key += big_endian(sample, 2);
        file += png_chunk("tRNS", key);
    }
    return file + png_chunk("IDAT", deflated(png_rows(image, form, palette))) + png_chunk("IEND", "");
}

std::string hollow_png(std::uint32_t width, std::uint32_t height) {
    return png_header(width, height, {}) + png_chunk("IDAT", "");
}

AsepriteFile& AsepriteFile::frame(int milliseconds) {
    frames_.push_back({milliseconds});
    return *this;
}

AsepriteFile& AsepriteFile::chunk(int type, const std::string& body) {
    frames_.back().chunks.push_back(long_word(body.size() + 6) + word(type) + body);
    return *this;
}

AsepriteFile& AsepriteFile::layer(Layer layer) {
    return chunk(0x2004, word(layer.flags) + word(layer.type) + word(layer.depth) + long_word(0) + word(layer.mode) +
                             word(layer.opacity) + word(0) + word(1) + "L" + (layer.type == 2 ? long_word(0) : ""));
}

AsepriteFile& AsepriteFile::cel(Cel cel, int type, const std::string& body) {
    return chunk(0x2005, word(cel.layer) + word(cel.x) + word(cel.y) + static_cast<char>(cel.opacity) + word(type) +
                             word(cel.lift) + std::string(5, '\0') + body);
}

AsepriteFile& AsepriteFile::cel(Cel cel, const Image& image) {
    return this->cel(cel, 2, word(image.width) + word(image.height) + deflated(rgba_bytes(image)));
}

AsepriteFile& AsepriteFile::tag(const std::string& name, int first, int last, int direction, int passes) {
    return chunk(0x2018, word(1) + std::string(8, '\0') + word(first) + word(last) + static_cast<char>(direction) +
                             word(passes) + std::string(10, '\0') + little_endian(name.size(), 2) + name);
}

std::string AsepriteFile::bytes() const {
    std::string frames;
    for (const Frame& frame : frames_) {
        std::string chunks;
        for (const std::string& chunk : frame.chunks) chunks += chunk;
        frames += long_word(chunks.size() + 16) + word(0xF1FA) + little_endian(frame.chunks.size(), 2) +
                  word(frame.milliseconds) + std::string(6, '\0') + chunks;
    }
    std::string header = long_word(frames.size() + 128) + word(0xA5E0) + little_endian(frames_.size(), 2) +
                         word(width_) + word(height_) + word(bits_) + word(flags_);
    header.resize(128);
    return header + frames;
}

}  // namespace pulo::assets::testing
