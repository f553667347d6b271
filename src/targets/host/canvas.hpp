// The host's side of `lib/drivers/host/canvas.pulo`: a ZX Spectrum screen that lies in the VM's memory.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "assets/image.hpp"
#include "targets/host/canvas_trace.hpp"
#include "vm/machine.hpp"

namespace pulo::targets::host {

class Canvas {
public:
    static constexpr int border = 16;
    static constexpr int width = 256 + 2 * border;
    static constexpr int height = 192 + 2 * border;
    static constexpr int frames_per_second = 50;

    /// Nothing unless the program draws on a canvas. The program must outlive the result.
    static std::optional<Canvas> find(const vm::Program& program);

    /// Supplies the driver's extern functions.
    void bind(vm::Machine& machine) const;

    /// Sets the keys that `Machine::run` cannot carry. Bits 0 to 3 of `options` are the option keys. `typed` holds
    /// the Spectrum keys that are down: capitals, digits, ' ', '\r', '^' for caps shift and '$' for symbol shift.
    void hold(vm::Machine& machine, std::uint8_t options, std::string_view typed = {}) const;

    /// The eleven keys of a key file that do what these Spectrum keys now do. An unbound key is the last option.
    std::uint16_t equivalent_keys(const vm::Machine& machine, std::string_view typed) const;

    /// The screen within its border, with flashing cells as they are on this frame.
    assets::Image picture(ByteView memory) const;

    /// The game's state at the top of a tick, as one line with no line break. It needs the setting `traced`.
    std::string trace_line(const vm::Machine& machine, std::uint64_t tick) const { return trace_.line(machine, tick); }

private:
    const vm::Variable* screen_ = nullptr;
    const vm::Variable* border_ = nullptr;
    const vm::Variable* frames_ = nullptr;
    const vm::Variable* options_ = nullptr;
    const vm::Variable* keyboard_ = nullptr;
    const vm::Variable* wires_ = nullptr;
    CanvasTrace trace_;
};

}  // namespace pulo::targets::host
