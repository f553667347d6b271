#pragma once

#include <string_view>

namespace pulo {

/// What a game is compiled for. The host is the VM, in a window, a browser or neither.
enum class Target { host, zx, gb };

/// Also the name of its folder in `lib/drivers`.
constexpr std::string_view name_of(Target target) {
    return target == Target::host ? "host" : target == Target::zx ? "zx" : "gb";
}

}  // namespace pulo
