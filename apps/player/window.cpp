#include "player/window.hpp"

#include <algorithm>

namespace pulo::player {
namespace {

constexpr int glyph_size = 8;
constexpr int glyphs_in_a_row = 16;
/// Text is as large as it can be with this many characters across and down.
constexpr int fewest_columns = 40;
constexpr int fewest_rows = 30;
/// For a game with no screen.
constexpr SDL_Point blank_size{160, 144};

SDL_Rect rectangle_of(const Box& box) { return {box.x, box.y, box.width, box.height}; }

int first_scale(SDL_Point size) {
    SDL_Rect desk{0, 0, 1024, 768};
    SDL_GetDisplayUsableBounds(0, &desk);
    return std::max(1, std::min(desk.w * 4 / 5 / size.x, desk.h * 4 / 5 / size.y));
}

/// White, and as opaque as the sheet is light, so that it can be tinted.
Picture stencil_of(Picture sheet) {
    for (std::size_t at = 0; at < sheet.rgba.size(); at += 4) {
        sheet.rgba[at + 3] = std::min(sheet.rgba[at], sheet.rgba[at + 3]);
        std::fill_n(&sheet.rgba[at], 3, 255);
    }
    return sheet;
}

}  // namespace

Display::Display() {
    SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "nearest");
#ifdef __linux__
    // Without this variable there can be no Wayland, whose library would print an error of its own.
    if (SDL_getenv("XDG_RUNTIME_DIR") == nullptr) SDL_SetHint(SDL_HINT_VIDEODRIVER, "x11,kmsdrm");
#endif
    if (SDL_Init(SDL_INIT_VIDEO) != 0) return;
    // With no display, SDL falls back on a window that nobody can see.
    const std::string_view driver = SDL_GetCurrentVideoDriver();
    exists_ = SDL_getenv("SDL_VIDEODRIVER") != nullptr || (driver != "offscreen" && driver != "dummy");
    if (!exists_) return;
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
    SDL_StopTextInput();
}

Window::Window(const Picture& first) {
    const SDL_Point size = first.rgba.empty() ? blank_size : SDL_Point{first.width, first.height};
    const int scale = first_scale(size);
    window_.reset(SDL_CreateWindow("Pulo", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size.x * scale,
                                   size.y * scale, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI));
    if (!window_) return;
    SDL_SetWindowMinimumSize(window_.get(), size.x, size.y);
    renderer_.reset(SDL_CreateRenderer(window_.get(), -1, SDL_RENDERER_PRESENTVSYNC));
    if (!renderer_) renderer_.reset(SDL_CreateRenderer(window_.get(), -1, SDL_RENDERER_SOFTWARE));
    if (!renderer_) return;
    SDL_SetRenderDrawBlendMode(renderer_.get(), SDL_BLENDMODE_BLEND);

    const Picture font = stencil_of(font_sheet());
    font_ = make_texture(font);
    SDL_UpdateTexture(font_.get(), nullptr, font.rgba.data(), 4 * font.width);
    SDL_SetTextureBlendMode(font_.get(), SDL_BLENDMODE_BLEND);
}

Window::Owned<SDL_Texture> Window::make_texture(const Picture& picture) const {
    return {SDL_CreateTexture(renderer_.get(), SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STREAMING, picture.width,
                              picture.height),
            SDL_DestroyTexture};
}

void Window::set_title(const std::string& title) {
    if (title == title_) return;
    title_ = title;
    SDL_SetWindowTitle(window_.get(), title.c_str());
}

bool Window::is_full_screen() const { return (SDL_GetWindowFlags(window_.get()) & SDL_WINDOW_FULLSCREEN) != 0; }

void Window::set_full_screen(bool full) {
    SDL_SetWindowFullscreen(window_.get(), full ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

void Window::begin(const Picture& picture) {
    SDL_GetRendererOutputSize(renderer_.get(), &width_, &height_);
    SDL_SetRenderDrawColor(renderer_.get(), 0, 0, 0, SDL_ALPHA_OPAQUE);
    SDL_RenderClear(renderer_.get());
    if (picture.rgba.empty()) return;

    if (picture.width != picture_.width || picture.height != picture_.height) screen_ = make_texture(picture);
    scale_ = std::max(1, std::min(width_ / picture.width, height_ / picture.height));
    picture_ = {(width_ - picture.width * scale_) / 2, (height_ - picture.height * scale_) / 2, picture.width,
                picture.height};
    SDL_UpdateTexture(screen_.get(), nullptr, picture.rgba.data(), 4 * picture.width);
    const SDL_Rect place = rectangle_of(place_of({0, 0, picture.width, picture.height}));
    SDL_RenderCopy(renderer_.get(), screen_.get(), nullptr, &place);
}

void Window::fill(const Box& box, SDL_Color colour) {
    const SDL_Rect rectangle = rectangle_of(box);
    SDL_SetRenderDrawColor(renderer_.get(), colour.r, colour.g, colour.b, colour.a);
    SDL_RenderFillRect(renderer_.get(), &rectangle);
}

void Window::outline(const Box& box, SDL_Color colour) {
    const int line = std::max(1, scale_ / 2);
    fill({box.x, box.y, box.width, line}, colour);
    fill({box.x, box.y + box.height - line, box.width, line}, colour);
    fill({box.x, box.y, line, box.height}, colour);
    fill({box.x + box.width - line, box.y, line, box.height}, colour);
}

void Window::write(int x, int y, std::string_view text, SDL_Color colour) {
    SDL_SetTextureColorMod(font_.get(), colour.r, colour.g, colour.b);
    SDL_Rect place{x, y, character_size(), character_size()};
    for (const char c : text) {
        const int number = std::max(0, static_cast<unsigned char>(c) - ' ');
        const SDL_Rect glyph{number % glyphs_in_a_row * glyph_size, number / glyphs_in_a_row * glyph_size, glyph_size,
                             glyph_size};
        if (number > 0) SDL_RenderCopy(renderer_.get(), font_.get(), &glyph, &place);
        place.x += place.w;
    }
}

void Window::show() { SDL_RenderPresent(renderer_.get()); }

int Window::character_size() const {
    return glyph_size * std::max(1, std::min(width_ / fewest_columns, height_ / fewest_rows) / glyph_size);
}

Box Window::place_of(const Box& in_picture) const {
    return {picture_.x + in_picture.x * scale_, picture_.y + in_picture.y * scale_, in_picture.width * scale_,
            in_picture.height * scale_};
}

std::optional<SDL_Point> Window::mouse() const {
    if (SDL_GetMouseFocus() != window_.get()) return std::nullopt;
    SDL_Point point{};
    SDL_Point size{};
    SDL_GetMouseState(&point.x, &point.y);
    SDL_GetWindowSize(window_.get(), &size.x, &size.y);
    return SDL_Point{point.x * width_ / size.x, point.y * height_ / size.y};
}

}  // namespace pulo::player
