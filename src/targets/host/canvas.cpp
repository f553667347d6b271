#include "targets/host/canvas.hpp"

#include <array>

#include "assets/spectrum_colour.hpp"
#include "assets/spectrum_keys.hpp"

namespace pulo::targets::host {
namespace {

using Memory = std::span<std::uint8_t>;
using Arguments = std::span<const std::uint16_t>;

constexpr unsigned canvas_lines = 192;
constexpr unsigned canvas_columns = 32;
constexpr unsigned canvas_cells = 768;
constexpr unsigned pixel_bytes = 6144;
constexpr unsigned flash_frames = 16;
constexpr std::size_t half_rows = 8;

/// Where a byte of pixels lies. As on the real screen, the columns run on into the next line of cells, and from the
/// last line of a third of the screen to its first.
constexpr unsigned pixel_offset(unsigned column, unsigned y) {
    return (y & 0xC0) << 5 | (y & 7) << 8 | ((((y & 0x38) << 2) + column) & 0xFF);
}

/// A call from the driver. Its first two arguments are the addresses of the screen and of the pixels to draw.
struct Drawing {
    Memory memory;
    Arguments arguments;

    std::uint8_t& screen(unsigned offset) const { return memory[low_word(arguments[0] + offset)]; }
    std::uint8_t pixels(unsigned offset) const { return memory[low_word(arguments[1] + offset)]; }
    std::uint8_t& cell_row(unsigned place, unsigned row) const {
        return screen(pixel_offset(place % canvas_columns, place / canvas_columns * 8 + row));
    }
};

template <unsigned Height>
void copy_cell(const Drawing& call) {
    for (unsigned part = 0; part < Height; ++part) {
        const unsigned place = call.arguments[2] + part * canvas_columns;
        if (place >= canvas_cells) return;
        for (unsigned row = 0; row < 8; ++row) call.cell_row(place, row) = call.pixels((part * 8 + row) / Height);
        call.screen(pixel_bytes + place) = low_byte(call.arguments[3]);
    }
}

void invert_cell(const Drawing& call) {
    for (unsigned row = 0; row < 8; ++row) call.cell_row(call.arguments[2], row) ^= call.pixels(row);
}

void invert_shape(const Drawing& call) {
    const unsigned x = call.arguments[2];
    const unsigned rows = call.pixels(1);
    const unsigned top = call.arguments[3] + unsigned{call.pixels(0)};
    for (unsigned row = 0; row < rows; ++row) {
        const unsigned y = low_byte(top + row);
        if (y >= canvas_lines) continue;
        const unsigned bits =
            (unsigned{call.pixels(3 + 2 * row)} << 16 | unsigned{call.pixels(2 + 2 * row)} << 8) >> x % 8;
        for (unsigned part = 0; part < 3; ++part) {
            call.screen(pixel_offset(x / 8 + part, y)) ^= low_byte(bits >> (16 - 8 * part));
        }
    }
}

/// Moves the cells up to this place a pixel to the left, and feeds in one column of a glyph.
void scroll_line(const Drawing& call) {
    const unsigned place = call.arguments[2];
    for (unsigned row = 0; row < 8; ++row) {
        unsigned carry = (call.pixels(row) & call.arguments[4]) != 0 ? 1 : 0;
        for (unsigned back = 0; back < call.arguments[3]; ++back) {
            std::uint8_t& byte = call.cell_row((place & 0xFF00) | low_byte(place - back), row);
            carry |= unsigned{byte} << 1;
            byte = low_byte(carry);
            carry >>= 8;
        }
    }
}

template <void (*Draw)(const Drawing&)>
std::uint16_t as_host_function(Memory memory, Arguments arguments) {
    Draw({memory, arguments});
    return 0;
}

}  // namespace

std::optional<Canvas> Canvas::find(const vm::Program& program) {
    Canvas canvas;
    canvas.screen_ = program.find_variable("lib.canvas_screen");
    if (canvas.screen_ == nullptr) return std::nullopt;
    canvas.border_ = program.find_variable("lib.canvas_border_colour");
    canvas.frames_ = program.find_variable("lib.canvas_frames");
    canvas.options_ = program.find_variable("lib.canvas_options");
    canvas.keyboard_ = program.find_variable("lib.canvas_keyboard");
    canvas.wires_ = program.find_variable("lib.key_wires");
    canvas.trace_ = CanvasTrace(program);
    return canvas;
}

void Canvas::bind(vm::Machine& machine) const {
    machine.bind("canvas_copy_cell", as_host_function<copy_cell<1>>);
    machine.bind("canvas_copy_tall_cell", as_host_function<copy_cell<2>>);
    machine.bind("canvas_invert_cell", as_host_function<invert_cell>);
    machine.bind("canvas_invert_shape", as_host_function<invert_shape>);
    machine.bind("canvas_scroll_line", as_host_function<scroll_line>);
}

void Canvas::hold(vm::Machine& machine, std::uint8_t options, std::string_view typed) const {
    machine.write(*options_, 0, options);
    std::array<std::uint8_t, half_rows> down{};
    for (const char name : typed) {
        if (const auto key = assets::find_spectrum_key(name)) down[key->half_row] |= key->bit;
    }
    for (std::size_t row = 0; row < half_rows; ++row) machine.write(*keyboard_, row, down[row]);
}

std::uint16_t Canvas::equivalent_keys(const vm::Machine& machine, std::string_view typed) const {
    constexpr unsigned fire = 1U << 4;
    constexpr unsigned last_option = 1U << 10;
    const ByteView wires = machine.bytes(*wires_);
    unsigned keys = 0;
    for (const char name : typed) {
        const auto key = assets::find_spectrum_key(name);
        if (!key) continue;
        unsigned bound = 0;
        for (std::size_t at = 0; at < wires.size(); at += 2) {
            if (wires[at] == key->selector() && wires[at + 1] == key->bit) bound |= 1U << at / 2;
        }
        keys |= bound != 0 ? bound : name == ' ' ? fire : last_option;
    }
    return low_word(keys);
}

assets::Image Canvas::picture(ByteView memory) const {
    assets::Image image(width, height, assets::spectrum_colour(memory[border_->offset], false));
    const ByteView screen = memory.subspan(screen_->offset, screen_->length);
    const bool swapped = (memory[frames_->offset] & flash_frames) != 0;
    for (unsigned y = 0; y < canvas_lines; ++y) {
        for (unsigned column = 0; column < canvas_columns; ++column) {
            const std::uint8_t attribute = screen[pixel_bytes + y / 8 * canvas_columns + column];
            const unsigned pixels = screen[pixel_offset(column, y)] ^ (swapped && (attribute & 0x80) != 0 ? 0xFFU : 0U);
            const assets::Colour ink = assets::spectrum_ink(attribute);
            const assets::Colour paper = assets::spectrum_paper(attribute);
            for (unsigned x = 0; x < 8; ++x) {
                image.at(border + static_cast<int>(column * 8 + x), border + static_cast<int>(y)) =
                    (pixels << x & 0x80) != 0 ? ink : paper;
            }
        }
    }
    return image;
}

}  // namespace pulo::targets::host
