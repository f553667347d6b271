#include "pulo/media.hpp"

#include <cstring>

#include "api/pictures.hpp"
#include "assets/png.hpp"
#include "library/library.hpp"

namespace pulo {
namespace {

constexpr std::size_t pixel_size = sizeof(assets::Colour);
static_assert(pixel_size == 4);

void append_little_endian(std::string& bytes, std::size_t value, int size) {
    for (int at = 0; at < size; ++at) bytes += static_cast<char>(value >> (8 * at));
}

assets::Image to_image(const Picture& picture) {
    assets::Image image(picture.width, picture.height);
    std::memcpy(static_cast<void*>(image.pixels.data()), picture.rgba.data(), picture.rgba.size());
    return image;
}

}  // namespace

bool api::is_whole(const Picture& picture) {
    return picture.width > 0 && picture.height > 0 &&
           picture.rgba.size() ==
               pixel_size * static_cast<std::size_t>(picture.width) * static_cast<std::size_t>(picture.height);
}

Picture api::to_picture(const assets::Image& image) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(image.pixels.data());
    return {image.width, image.height, {bytes, bytes + image.pixels.size() * pixel_size}};
}

Picture enlarged(const Picture& picture, int factor) {
    if (factor <= 1 || !api::is_whole(picture)) return picture;
    const assets::Image small = to_image(picture);
    assets::Image large(small.width * factor, small.height * factor);
    for (int y = 0; y < large.height; ++y) {
        for (int x = 0; x < large.width; ++x) large.at(x, y) = small.at(x / factor, y / factor);
    }
    return api::to_picture(large);
}

Picture font_sheet() { return api::to_picture(*assets::read_png(*library_file("art/font.png"))); }

std::string encode_png(const Picture& picture) {
    return api::is_whole(picture) ? assets::write_png(to_image(picture)) : "";
}

std::string encode_wav(std::span<const std::int16_t> samples) {
    constexpr std::size_t header_after_size = 36;
    constexpr std::size_t sample_size = sizeof(std::int16_t);
    struct Field {
        std::size_t value;
        int size;
    };
    constexpr Field format[] = {
        {16, 4},                         // the size of these fields
        {1, 2},                          // plain PCM
        {1, 2},                          // channels
        {sample_rate, 4},                // samples a second
        {sample_rate * sample_size, 4},  // bytes a second
        {sample_size, 2},
        {8 * sample_size, 2},
    };
    std::string bytes = "RIFF";
    append_little_endian(bytes, header_after_size + samples.size_bytes(), 4);
    bytes += "WAVEfmt ";
    for (const Field field : format) append_little_endian(bytes, field.value, field.size);
    bytes += "data";
    append_little_endian(bytes, samples.size_bytes(), 4);
    std::size_t at = bytes.size();
    bytes.resize(at + samples.size_bytes());
    for (const std::int16_t sample : samples) {
        bytes[at++] = static_cast<char>(sample);
        bytes[at++] = static_cast<char>(sample >> 8);
    }
    return bytes;
}

}  // namespace pulo
