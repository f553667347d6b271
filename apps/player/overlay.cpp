#include "player/overlay.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "player/text_layout.hpp"

namespace pulo::player {
namespace {

constexpr SDL_Color panel_colour{16, 16, 32, 224};
constexpr SDL_Color trouble_colour{72, 8, 16, 236};
constexpr SDL_Color plain_ink{240, 240, 240, 255};
constexpr SDL_Color bright_ink{255, 216, 64, 255};
constexpr SDL_Color hitbox_colour{255, 0, 255, 255};
constexpr SDL_Color crowded_colour{255, 32, 32, 110};
constexpr Uint8 tile_opacity = 110;

struct TileStyle {
    const char* name;
    SDL_Color colour;
};

/// In the order of `Inspection::TileKind`.
constexpr TileStyle tile_styles[] = {
    {"solid", {96, 128, 255, 255}}, {"one-way", {0, 232, 232, 255}},     {"ladder", {64, 232, 64, 255}},
    {"deadly", {255, 64, 48, 255}}, {"collectable", {255, 216, 0, 255}}, {"other", {200, 200, 200, 255}},
};

/// Lines of text on a dark ground, with half a character of margin.
class Panel {
public:
    explicit Panel(Window& window) : window_(window), size_(window.character_size()) {}

    std::size_t columns() const { return static_cast<std::size_t>(std::max(1, window_.width() / size_ - 1)); }
    std::size_t most_rows() const {
        return static_cast<std::size_t>(std::max(1, (window_.height() - size_) / pitch()));
    }
    std::size_t rows() const { return lines_.size(); }
    int width() const { return static_cast<int>(widest_ + 1) * size_; }
    int height() const { return static_cast<int>(rows()) * pitch() + size_; }

    /// Keeps `spare` rows free, and leaves out what does not fit.
    void add(const std::string& text, SDL_Color ink = plain_ink, std::size_t spare = 0) {
        for (std::string& line : wrap(text + "\n", columns())) {
            if (rows() + spare >= most_rows()) return;
            widest_ = std::max(widest_, line.size());
            lines_.push_back({std::move(line), ink});
        }
    }

    void draw(int x, int y, SDL_Color ground = panel_colour, int least_width = 0) const {
        window_.fill({x, y, std::max(width(), least_width), height()}, ground);
        for (const Line& line : lines_) {
            window_.write(x + size_ / 2, y + size_ * 5 / 8, line.text, line.ink);
            y += pitch();
        }
    }

private:
    struct Line {
        std::string text;
        SDL_Color ink;
    };

    int pitch() const { return size_ * 5 / 4; }

    Window& window_;
    int size_;
    std::vector<Line> lines_;
    std::size_t widest_ = 0;
};

void draw_tiles(Window& window, const Inspection& inspection, Panel& legend) {
    bool seen[std::size(tile_styles)] = {};
    for (const Inspection::Tile& tile : inspection.tiles) {
        const auto kind = static_cast<std::size_t>(tile.kind);
        SDL_Color colour = tile_styles[kind].colour;
        colour.a = tile_opacity;
        window.fill(window.place_of(tile.box), colour);
        seen[kind] = true;
    }
    for (std::size_t kind = 0; kind < std::size(tile_styles); ++kind) {
        if (seen[kind]) legend.add(tile_styles[kind].name, tile_styles[kind].colour);
    }
}

/// On the other side of the window from the mouse.
void draw_fields(Window& window, const Inspection::Actor& actor, SDL_Point mouse) {
    constexpr std::size_t longest_value = 16;
    Panel panel(window);
    panel.add(fmt::format("{} in slot {}", actor.kind, actor.slot), bright_ink);
    for (const auto& [name, value] : actor.fields)
        panel.add(fmt::format("{} {}", name, value.substr(0, longest_value)));
    panel.draw(mouse.x < window.width() / 2 ? window.width() - panel.width() : 0, 0);
}

}  // namespace

void draw_trouble(Window& window, const std::string& messages, const std::string& advice) {
    constexpr std::size_t rows_of_advice = 4;
    Panel panel(window);
    panel.add(messages.substr(0, messages.find_last_not_of('\n') + 1), plain_ink, rows_of_advice);
    panel.add("\n" + advice, bright_ink);
    panel.draw(0, 0, trouble_colour, window.width());
}

void draw_notice(Window& window, const std::string& notice) {
    Panel panel(window);
    panel.add(notice);
    panel.draw(0, window.height() - panel.height());
}

void draw_help(Window& window, const std::vector<std::pair<std::string, std::string>>& rows) {
    Panel panel(window);
    for (const auto& [keys, meaning] : rows) panel.add(fmt::format("{:14}{}", keys, meaning));
    panel.add("\nSave any of the game's files,\nand it changes as you play.", bright_ink);
    panel.draw((window.width() - panel.width()) / 2, (window.height() - panel.height()) / 2);
}

void draw_inspector(Window& window, const Inspection& inspection) {
    Panel legend(window);
    draw_tiles(window, inspection, legend);
    for (const int line : inspection.crowded_lines) {
        const Box place = window.place_of({0, line, 1, 1});
        window.fill({0, place.y, window.width(), place.height}, crowded_colour);
    }
    if (!inspection.crowded_lines.empty()) legend.add("Too many sprites on a line\nfor a Game Boy", bright_ink);

    const std::optional<SDL_Point> mouse = window.mouse();
    const Inspection::Actor* pointed = nullptr;
    for (const Inspection::Actor& actor : inspection.actors) {
        const Box place = window.place_of(actor.hitbox);
        if (pointed == nullptr && mouse && place.contains(mouse->x, mouse->y)) pointed = &actor;
        window.outline(place, pointed == &actor ? plain_ink : hitbox_colour);
    }
    if (pointed != nullptr) {
        draw_fields(window, *pointed, *mouse);
    } else if (legend.rows() > 0) {
        legend.draw(window.width() - legend.width(), 0);
    }
}

}  // namespace pulo::player
