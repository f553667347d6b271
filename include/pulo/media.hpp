// Pictures and sound, and their usual file formats.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace pulo {

struct Picture {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> rgba;  ///< four bytes a pixel, by rows from the top

    bool operator==(const Picture&) const = default;
};

/// Sound is mono, in signed 16-bit samples, this many a second.
inline constexpr int sample_rate = 44100;

/// With each pixel made `factor` times as wide and as high.
Picture enlarged(const Picture& picture, int factor);

/// Pulo's own font, light on dark: rows of 16 characters of 8x8 pixels, in the order of Latin-1 from the space on.
Picture font_sheet();

/// The bytes of a `.png` file.
std::string encode_png(const Picture& picture);

/// The bytes of a `.wav` file.
std::string encode_wav(std::span<const std::int16_t> samples);

/// Makes a looping GIF from opaque pictures of one size.
class GifEncoder {
public:
    /// Each pixel will be `scale` times as wide and as high.
    explicit GifEncoder(int scale = 1);
    GifEncoder(GifEncoder&& other) noexcept;
    GifEncoder& operator=(GifEncoder&& other) noexcept;
    ~GifEncoder();

    /// Shows the picture for so long. GIFs cannot show more than 50 pictures a second, so some may be passed over.
    void add(const Picture& picture, double seconds);

    /// How many bytes it has made so far.
    std::size_t size() const;

    /// The bytes of the `.gif` file, which are none if nothing was added. The encoder is then empty again.
    std::string finish();

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace pulo
