// The window, and the few things that can be drawn in it.
#pragma once

#include <SDL.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "pulo/inspection.hpp"
#include "pulo/media.hpp"

namespace pulo::player {

/// Holds SDL open, if there is a display.
class Display {
public:
    Display();
    Display(const Display&) = delete;
    Display& operator=(const Display&) = delete;
    ~Display() { SDL_Quit(); }

    bool exists() const { return exists_; }

private:
    bool exists_ = false;
};

/// Places and sizes are in the window's real pixels.
class Window {
public:
    /// Of a size that suits pictures like this one.
    explicit Window(const Picture& first);
    bool is_open() const { return renderer_ != nullptr; }

    void set_title(const std::string& title);
    bool is_full_screen() const;
    void set_full_screen(bool full);

    /// Starts afresh with the picture in the middle, at the largest whole scale that fits.
    void begin(const Picture& picture);
    void fill(const Box& box, SDL_Color colour);
    void outline(const Box& box, SDL_Color colour);
    /// The text is in Latin-1.
    void write(int x, int y, std::string_view text, SDL_Color colour);
    void show();

    int width() const { return width_; }
    int height() const { return height_; }
    /// The side of one character of text.
    int character_size() const;
    /// Where a box of the game's picture is.
    Box place_of(const Box& in_picture) const;
    /// Nothing if it is outside the window.
    std::optional<SDL_Point> mouse() const;

private:
    template <class T>
    using Owned = std::unique_ptr<T, void (*)(T*)>;

    Owned<SDL_Texture> make_texture(const Picture& picture) const;

    Owned<SDL_Window> window_{nullptr, SDL_DestroyWindow};
    Owned<SDL_Renderer> renderer_{nullptr, SDL_DestroyRenderer};
    Owned<SDL_Texture> screen_{nullptr, SDL_DestroyTexture};
    Owned<SDL_Texture> font_{nullptr, SDL_DestroyTexture};
    std::string title_;
    int width_ = 0;
    int height_ = 0;
    int scale_ = 1;
    Box picture_;  ///< its corner in the window, and its own size
};

}  // namespace pulo::player
