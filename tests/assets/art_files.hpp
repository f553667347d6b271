// Writers of the files that artists save. They follow the formats' specifications, and share nothing with the readers.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "assets/image.hpp"

namespace pulo::assets::testing {

inline constexpr Colour black = rgb(0x000000);
inline constexpr Colour white = rgb(0xFFFFFF);
inline constexpr Colour red = rgb(0xFF0000);
inline constexpr Colour green = rgb(0x00FF00);
inline constexpr Colour blue = rgb(0x0000FF);

/// A pixel for each of k, w, r, g, b, m (magenta), d and l (dark and light grey), and "." (invisible).
Image drawn(const std::vector<std::string>& rows);
/// The other way round, with "|" between rows and "?" for any other colour.
std::string letters(const Image& image);
/// Squares of 8 pixels in a row, one for each letter.
Image squares(const std::string& colours);

std::string little_endian(std::uint64_t value, int bytes);
std::string deflated(const std::string& bytes);

struct PngForm {
    enum Type : std::uint8_t { grey = 0, colour = 2, indexed = 3, grey_alpha = 4, colour_alpha = 6 };

    Type type = colour_alpha;
    int depth = 8;
    bool interlaced = false;
};

/// With a gamma, which a reader must ignore. Where there is no alpha, light grey is the key for invisible pixels.
std::string png_in_form(const Image& image, PngForm form);
/// Claims this size, and has no pixels.
std::string hollow_png(std::uint32_t width, std::uint32_t height);

class AsepriteFile {
public:
    struct Layer {
        int flags = 1;
        int type = 0;
        int depth = 0;
        int mode = 0;
        int opacity = 255;
    };
    struct Cel {
        int layer = 0;
        int x = 0;
        int y = 0;
        int opacity = 255;
        int lift = 0;
    };

    AsepriteFile(int width, int height, int bits = 32, int flags = 1)
        : width_(width), height_(height), bits_(bits), flags_(flags) {}

    AsepriteFile& frame(int milliseconds = 100);
    AsepriteFile& chunk(int type, const std::string& body);
    AsepriteFile& layer(Layer layer);
    AsepriteFile& cel(Cel cel, int type, const std::string& body);
    /// A compressed cel of 32 bits.
    AsepriteFile& cel(Cel cel, const Image& image);
    AsepriteFile& tag(const std::string& name, int first, int last, int direction = 0, int passes = 0);

    std::string bytes() const;

private:
    struct Frame {
        int milliseconds = 0;
        std::vector<std::string> chunks;
    };

    int width_;
    int height_;
    int bits_;
    int flags_;
    std::vector<Frame> frames_;
};

std::string word(int value);
std::string long_word(std::uint64_t value);
std::string rgba_bytes(const Image& image);

}  // namespace pulo::assets::testing
