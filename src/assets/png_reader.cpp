#include "assets/png.hpp"

#include <png.h>

#include <csetjmp>
#include <cstring>

#include "assets/limits.hpp"

namespace pulo::assets {
namespace {

/// libpng's simplified reader converts gamma, and takes 16-bit files to be linear, so this uses the full one. That
/// reports errors by `longjmp`, and so the functions that call it hold nothing with a destructor.
class PngReader {
public:
    explicit PngReader(std::string_view file)
        : rest_(file),
          png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, [](png_structp, png_const_charp) {})),
          info_(png_create_info_struct(png_)) {}
    ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;

    bool read_header() {
        if (setjmp(png_jmpbuf(png_)) != 0) return false;
        png_set_read_fn(png_, this, take);
        png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
        png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // text and profiles stay packed
        png_read_info(png_, info_);
        return true;
    }

    bool read_pixels(Image& image) {
        if (setjmp(png_jmpbuf(png_)) != 0) return false;
        png_set_expand(png_);
        png_set_strip_16(png_);
        png_set_gray_to_rgb(png_);
        png_set_add_alpha(png_, 0xFF, PNG_FILLER_AFTER);
        const int passes = png_set_interlace_handling(png_);
        png_read_update_info(png_, info_);
        for (int pass = 0; pass < passes; ++pass) {
            for (int y = 0; y < image.height; ++y) {
                allowance_ = spare_bytes + most_bytes_a_pixel * static_cast<std::size_t>(image.width);
                png_read_row(png_, &image.at(0, y).red, nullptr);
            }
        }
        return true;
    }

    std::int64_t width() const { return png_get_image_width(png_, info_); }
    std::int64_t height() const { return png_get_image_height(png_, info_); }
    auto damage() const { return failure("the PNG is damaged (" + reason_ + "); save it again from your editor"); }

private:
    // After the last row, libpng unpacks whatever else the file holds. So each row may read only what it can need.
    static constexpr std::size_t most_bytes_a_pixel = 10;
    static constexpr std::size_t spare_bytes = 1 << 17;

    static void take(png_structp png, png_bytep out, std::size_t count) {
        PngReader& reader = *static_cast<PngReader*>(png_get_io_ptr(png));
        std::string_view& rest = reader.rest_;
        if (count > rest.size()) png_error(png, "it ends too soon");
        if (count > reader.allowance_) png_error(png, "it holds more than its pixels");
        reader.allowance_ -= count;
        std::memcpy(out, rest.data(), count);
        rest.remove_prefix(count);
    }

    [[noreturn]] static void fail(png_structp png, png_const_charp reason) {
        static_cast<PngReader*>(png_get_error_ptr(png))->reason_ = reason;
        png_longjmp(png, 1);
    }

    std::string_view rest_;
    std::size_t allowance_ = SIZE_MAX;
    std::string reason_;
    png_structp png_;
    png_infop info_;
};

}  // namespace

bool is_png(std::string_view file) { return file.starts_with("\x89PNG"); }

Result<Image> read_png(std::string_view file) {
    if (!is_png(file)) return failure("it is not a PNG; save it as one from your editor");
    PngReader reader(file);
    if (!reader.read_header()) return reader.damage();
    if (const auto size = check_picture_size(reader.width(), reader.height()); !size) return failure(size.error());
    Image image(static_cast<int>(reader.width()), static_cast<int>(reader.height()));
    if (!reader.read_pixels(image)) return reader.damage();
    for (Colour& pixel : image.pixels) {
        if (pixel.alpha == 0) pixel = {};
    }
    return image;
}

}  // namespace pulo::assets
