#pragma once

#include "assets/image.hpp"
#include "base/bytes.hpp"
#include "vm/program.hpp"

namespace pulo::targets::host {

/// Whether the program uses the scene driver.
bool has_scene(const vm::Program& program);

/// The view, and the HUD below it, as the variables of lib/drivers/host/scene.pulo describe them. All of it is opaque.
assets::Image draw_scene(const vm::Program& program, ByteView memory);

}  // namespace pulo::targets::host
