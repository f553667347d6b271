// The line that `pulo run --trace` prints, from the bytes that `lib/drivers/host/canvas_trace.pulo` gathers.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "vm/machine.hpp"

namespace pulo::targets::host {

class CanvasTrace {
public:
    CanvasTrace() = default;
    /// The program must draw on a canvas, and outlive this.
    explicit CanvasTrace(const vm::Program& program);

    std::string line(const vm::Machine& machine, std::uint64_t tick) const;

private:
    const vm::Variable* state_ = nullptr;
    const vm::Variable* map_ = nullptr;
    const vm::Variable* has_map_ = nullptr;
    const vm::Variable* screen_ = nullptr;
    std::vector<const vm::Variable*> letters_;  ///< null for those that the game lacks
};

}  // namespace pulo::targets::host
