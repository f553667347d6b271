#include "targets/host/scene_screen.hpp"

#include <array>
#include <string>

namespace pulo::targets::host {
namespace {

using assets::Colour;
using assets::Image;

constexpr int scene_cell_size = 8;
// As in lib/engine/stage.pulo.
constexpr int sprite_margin = 32;
constexpr int flip_x = 0x20;
constexpr int flip_y = 0x40;

/// One of the library's variables or tables. What it lacks reads as zero.
class SceneTable {
public:
    SceneTable(const vm::Program& program, ByteView memory, const std::string& name) {
        const vm::Variable* variable = program.find_variable("lib." + name);
        if (variable == nullptr) return;
        width_ = variable->width;
        bytes_ = memory.subspan(variable->offset, variable->length * width_);
    }

    int size() const { return static_cast<int>(bytes_.size() / width_); }
    int operator[](int element) const {
        const std::size_t at = static_cast<std::size_t>(element) * width_;
        if (at >= bytes_.size()) return 0;
        return width_ == 1 ? bytes_[at] : bytes_[at] | bytes_[at + 1] << 8;
    }

private:
    ByteView bytes_;
    std::size_t width_ = 1;
};

/// Reads what the packer wrote.
Image unpack_image(const SceneTable& words) {
    Image image(words[0], words[1]);
    constexpr int header = 3;
    const int bits = std::max(words[2], 1);
    const int in_a_word = 16 / bits;
    const int colours = header + (image.width * image.height + in_a_word - 1) / in_a_word;
    int next = 0;
    for (Colour& pixel : image.pixels) {
        const int number = words[header + next / in_a_word] >> (next % in_a_word * bits) & ((1 << bits) - 1);
        const int at = colours + 2 * number;
        ++next;
        pixel = {low_byte(words[at]), high_byte(words[at]), low_byte(words[at + 1]), high_byte(words[at + 1])};
    }
    return image;
}

Colour blended(Colour below, Colour top) {
    const auto mix = [&](int from, int to) { return low_byte(from + (to - from) * top.alpha / 255); };
    return {mix(below.red, top.red), mix(below.green, top.green), mix(below.blue, top.blue), 255};
}

class ScenePainter {
public:
    ScenePainter(const vm::Program& program, ByteView memory)
        : program_(program),
          memory_(memory),
          layout_(table("scene_layout")),
          view_{0, 0, layout_[0], layout_[1]},
          screen_(view_.width, view_.height + layout_[2] * scene_cell_size, assets::rgb(0)) {}

    Image paint() {
        draw_map();
        draw_sprites();
        draw_text();
        return std::move(screen_);
    }

private:
    SceneTable table(const std::string& name) const { return {program_, memory_, name}; }

    void draw_map() {
        const SceneTable cells = table("cells");
        const int stride = layout_[3];
        const int left = table("scene_camera_x")[0];
        const int top = table("scene_camera_y")[0];
        std::array<Image, 256> images;
        for (int row = top / scene_cell_size; row * scene_cell_size < top + view_.height; ++row) {
            for (int column = left / scene_cell_size; column * scene_cell_size < left + view_.width; ++column) {
                const int cell = cells[row * stride + column % stride];
                Image& image = images[low_byte(cell)];
                if (image.empty()) image = unpack_image(table("scene_cell_" + std::to_string(cell)));
                draw(image, column * scene_cell_size - left, row * scene_cell_size - top);
            }
        }
    }

    /// The first is in front.
    void draw_sprites() {
        const SceneTable frames = table("scene_sprites.frame");
        const SceneTable xs = table("scene_sprites.x");
        const SceneTable ys = table("scene_sprites.y");
        const SceneTable flips = table("scene_sprites.flips");
        for (int n = table("scene_sprite_count")[0] - 1; n >= 0; --n) {
            const Image frame = unpack_image(table("scene_frame_" + std::to_string(frames[n])));
            draw(frame.flipped({(flips[n] & flip_x) != 0, (flips[n] & flip_y) != 0}), xs[n] - sprite_margin,
                 ys[n] - sprite_margin);
        }
    }

    void draw(const Image& image, int left, int top) {
        const assets::Rectangle part = overlap({left, top, image.width, image.height}, view_);
        for (int y = part.y; y < part.bottom(); ++y) {
            for (int x = part.x; x < part.right(); ++x) {
                const Colour pixel = image.at(x - left, y - top);
                screen_.at(x, y) = pixel.alpha == 255 ? pixel : blended(screen_.at(x, y), pixel);
            }
        }
    }

    void draw_text() {
        const SceneTable text = table("scene_text");
        const SceneTable font = table("scene_font");
        const Image colours = unpack_image(table("scene_text_colours"));
        std::array<int, 256> first_row{};
        first_row.fill(font.size());  // a character that the font lacks is blank
        for (int at = 0; at < font.size(); at += 1 + scene_cell_size) first_row[low_byte(font[at])] = at + 1;

        const int columns = view_.width / scene_cell_size;
        for (int n = 0; n < text.size(); ++n) {
            if (text[n] == 0) continue;
            for (int y = 0; y < scene_cell_size; ++y) {
                const int bits = font[first_row[low_byte(text[n])] + y];
                for (int x = 0; x < scene_cell_size; ++x) {
                    screen_.at(n % columns * scene_cell_size + x, n / columns * scene_cell_size + y) =
                        colours.at(bits >> (7 - x) & 1, 0);
                }
            }
        }
    }

    const vm::Program& program_;
    ByteView memory_;
    SceneTable layout_;  ///< the view's width and height, the HUD's rows, and the map's stride
    assets::Rectangle view_;
    Image screen_;
};

}  // namespace

bool has_scene(const vm::Program& program) { return program.find_variable("lib.scene_layout") != nullptr; }

Image draw_scene(const vm::Program& program, ByteView memory) { return ScenePainter(program, memory).paint(); }

}  // namespace pulo::targets::host
