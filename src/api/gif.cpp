// Each GIF frame holds only the rectangle that changed, in a palette of its own.
#include <gif_lib.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>
#include <unordered_map>
#include <utility>

#include "api/pictures.hpp"
#include "pulo/media.hpp"

namespace pulo {
namespace {

constexpr std::size_t most_gif_colours = 256;
// In hundredths of a second. Browsers slow a shorter delay right down.
constexpr long shortest_gif_delay = 2;
constexpr long longest_gif_delay = 0xFFFF;

const std::uint8_t* pixel_at(const Picture& picture, int x, int y) {
    return &picture.rgba[4 * static_cast<std::size_t>(y * picture.width + x)];
}

/// Never empty, since a frame must have a pixel.
assets::Rectangle changed_part(const Picture& before, const Picture& after) {
    if (before.rgba.empty()) return {0, 0, after.width, after.height};
    int left = after.width;
    int top = after.height;
    int right = 0;
    int bottom = 0;
    const auto same = [&](int x, int y, int count) {
        return std::memcmp(pixel_at(before, x, y), pixel_at(after, x, y), 4 * static_cast<std::size_t>(count)) == 0;
    };
    for (int y = 0; y < after.height; ++y) {
        if (same(0, y, after.width)) continue;
        top = std::min(top, y);
        bottom = y + 1;
        for (int x = 0; x < left; ++x) left = same(x, y, 1) ? left : x;
        for (int x = after.width; x > right; --x) right = same(x - 1, y, 1) ? right : x;
    }
    return right == 0 ? assets::Rectangle{0, 0, 1, 1} : assets::Rectangle{left, top, right - left, bottom - top};
}

struct IndexedPart {
    std::vector<GifColorType> palette;
    std::vector<GifPixelType> pixels;
};

/// Colours that agree on the bits of `mask` count as one. Gives nothing if there are still too many.
std::optional<IndexedPart> index_colours(const Picture& picture, assets::Rectangle part, std::uint32_t mask) {
    IndexedPart indexed;
    std::unordered_map<std::uint32_t, GifPixelType> known;
    auto last = known.end();
    for (int y = part.y; y < part.y + part.height; ++y) {
        for (int x = part.x; x < part.x + part.width; ++x) {
            const std::uint8_t* pixel = pixel_at(picture, x, y);
            const std::uint32_t colour = static_cast<std::uint32_t>(pixel[0] << 16 | pixel[1] << 8 | pixel[2]) & mask;
            if (last == known.end() || last->first != colour) {
                last = known.try_emplace(colour, static_cast<GifPixelType>(known.size())).first;
                if (known.size() > most_gif_colours) return std::nullopt;
                if (known.size() > indexed.palette.size()) indexed.palette.push_back({pixel[0], pixel[1], pixel[2]});
            }
            indexed.pixels.push_back(last->second);
        }
    }
    return indexed;
}

IndexedPart index_colours(const Picture& picture, assets::Rectangle part) {
    for (const std::uint32_t mask : {0xFFFFFFU, 0xF8F8F8U, 0xF0F0F0U, 0xE0E0E0U}) {
        if (std::optional<IndexedPart> indexed = index_colours(picture, part, mask)) return std::move(*indexed);
    }
    return *index_colours(picture, part, 0xE0E0C0);  // eight bits always fit
}

}  // namespace

class GifEncoder::State {
public:
    explicit State(int scale) : scale_(std::max(scale, 1)) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() { close(); }

    void add(const Picture& picture, double seconds) {
        const bool fits =
            pending_.rgba.empty() || (picture.width == pending_.width && picture.height == pending_.height);
        if (!api::is_whole(picture) || !fits) return;
        if (picture != pending_) {
            if (!pending_.rgba.empty() && unwritten_time() >= shortest_gif_delay) write_pending();
            pending_ = picture;
        }
        seconds_ += seconds;
    }

    int scale() const { return scale_; }
    std::size_t size() const { return bytes_.size(); }

    std::string finish() {
        if (!pending_.rgba.empty()) write_pending();
        close();
        return std::move(bytes_);
    }

private:
    long unwritten_time() const { return std::lround(seconds_ * 100) - written_time_; }

    void open() {
        const auto append = [](GifFileType* gif, const GifByteType* data, int size) {
            static_cast<std::string*>(gif->UserData)->append(data, data + size);
            return size;
        };
        gif_ = EGifOpen(&bytes_, append, nullptr);
        EGifSetGifVersion(gif_, true);
        EGifPutScreenDesc(gif_, pending_.width * scale_, pending_.height * scale_, 8, 0, nullptr);
        constexpr std::string_view application = "NETSCAPE2.0";
        constexpr GifByteType loop_for_ever[] = {1, 0, 0};
        EGifPutExtensionLeader(gif_, APPLICATION_EXT_FUNC_CODE);
        EGifPutExtensionBlock(gif_, application.size(), application.data());
        EGifPutExtensionBlock(gif_, sizeof loop_for_ever, loop_for_ever);
        EGifPutExtensionTrailer(gif_);
    }

    void close() {
        if (gif_ != nullptr) EGifCloseFile(gif_, nullptr);
        gif_ = nullptr;
    }

    void write_pending() {
        if (gif_ == nullptr) open();
        const long delay = std::clamp(unwritten_time(), shortest_gif_delay, longest_gif_delay);
        written_time_ += std::max(delay, unwritten_time());
        const GraphicsControlBlock control{DISPOSE_DO_NOT, false, static_cast<int>(delay), NO_TRANSPARENT_COLOR};
        GifByteType extension[4];
        EGifPutExtension(gif_, GRAPHICS_EXT_FUNC_CODE, static_cast<int>(EGifGCBToExtension(&control, extension)),
                         extension);

        const assets::Rectangle part = changed_part(shown_, pending_);
        IndexedPart indexed = index_colours(pending_, part);
        const int bits = GifBitSize(static_cast<int>(indexed.palette.size()));
        indexed.palette.resize(std::size_t{1} << bits);
        const ColorMapObject palette{1 << bits, bits, false, indexed.palette.data()};
        EGifPutImageDesc(gif_, part.x * scale_, part.y * scale_, part.width * scale_, part.height * scale_, false,
                         &palette);
        write_rows(indexed.pixels, static_cast<std::size_t>(part.width));
        shown_ = pending_;
    }

    void write_rows(std::span<const GifPixelType> pixels, std::size_t width) {
        std::vector<GifPixelType> row(width * static_cast<std::size_t>(scale_));
        for (; !pixels.empty(); pixels = pixels.subspan(width)) {
            auto next = row.begin();
            for (const GifPixelType pixel : pixels.first(width)) next = std::fill_n(next, scale_, pixel);
            for (int copy = 0; copy < scale_; ++copy) EGifPutLine(gif_, row.data(), static_cast<int>(row.size()));
        }
    }

    int scale_;
    GifFileType* gif_ = nullptr;
    std::string bytes_;
    Picture shown_;    ///< by the frames that are written
    Picture pending_;  ///< held back until it is known how long it lasts
    double seconds_ = 0;
    long written_time_ = 0;
};

GifEncoder::GifEncoder(int scale) : state_(std::make_unique<State>(scale)) {}
GifEncoder::GifEncoder(GifEncoder&& other) noexcept = default;
GifEncoder& GifEncoder::operator=(GifEncoder&& other) noexcept = default;
GifEncoder::~GifEncoder() = default;

void GifEncoder::add(const Picture& picture, double seconds) { state_->add(picture, seconds); }

std::size_t GifEncoder::size() const { return state_->size(); }

std::string GifEncoder::finish() { return std::exchange(state_, std::make_unique<State>(state_->scale()))->finish(); }

}  // namespace pulo
