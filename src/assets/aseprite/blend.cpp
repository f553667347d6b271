// The modes are those of the W3C's "Compositing and Blending", and three of Aseprite's own.
#include "assets/aseprite/blend.hpp"

#include <array>
#include <cmath>

#include "assets/paint.hpp"

namespace pulo::assets::aseprite {
namespace {

/// Red, green and blue, from 0 to 1.
using Shade = std::array<double, 3>;
using Mode = Shade (*)(Shade below, Shade top);

double multiply(double below, double top) { return below * top; }
double screen(double below, double top) { return below + top - below * top; }
double hard_light(double base, double light) {
    return light <= 0.5 ? multiply(base, 2 * light) : screen(base, 2 * light - 1);
}
double overlay(double below, double top) { return hard_light(top, below); }
double darken(double below, double top) { return std::min(below, top); }
double lighten(double below, double top) { return std::max(below, top); }
double divide(double part, double whole) { return part == 0 ? 0 : part >= whole ? 1 : part / whole; }
double dodge(double below, double top) { return divide(below, 1 - top); }
double burn(double below, double top) { return 1 - divide(1 - below, top); }
double soft_light(double below, double top) {
    if (top <= 0.5) return below - (1 - 2 * top) * below * (1 - below);
    const double lifted = below <= 0.25 ? ((16 * below - 12) * below + 4) * below : std::sqrt(below);
    return below + (2 * top - 1) * (lifted - below);
}
double difference(double below, double top) { return std::abs(below - top); }
double exclusion(double below, double top) { return below + top - 2 * below * top; }
double addition(double below, double top) { return std::min(below + top, 1.0); }
double subtraction(double below, double top) { return std::max(below - top, 0.0); }

template <double (*Mix)(double, double)>
Shade by_channel(Shade below, Shade top) {
    return {Mix(below[0], top[0]), Mix(below[1], top[1]), Mix(below[2], top[2])};
}

double least(Shade shade) { return std::min({shade[0], shade[1], shade[2]}); }
double most(Shade shade) { return std::max({shade[0], shade[1], shade[2]}); }
double light_of(Shade shade) { return 0.3 * shade[0] + 0.59 * shade[1] + 0.11 * shade[2]; }

Shade with_light(Shade shade, Shade model) {
    const double light = light_of(model);
    const double change = light - light_of(shade);
    for (double& channel : shade) channel += change;
    const double low = least(shade);
    const double high = most(shade);
    for (double& channel : shade) {
        if (low < 0 && low < light) channel = light + (channel - light) * light / (light - low);
        if (high > 1 && high > light) channel = light + (channel - light) * (1 - light) / (high - light);
    }
    return shade;
}

Shade with_saturation(Shade shade, Shade model) {
    const double low = least(shade);
    const double range = most(shade) - low;
    for (double& channel : shade) channel = range > 0 ? (channel - low) * (most(model) - least(model)) / range : 0;
    return shade;
}

constexpr std::array<Mode, blend_modes> modes = {
    [](Shade, Shade top) { return top; },
    by_channel<multiply>,
    by_channel<screen>,
    by_channel<overlay>,
    by_channel<darken>,
    by_channel<lighten>,
    by_channel<dodge>,
    by_channel<burn>,
    by_channel<hard_light>,
    by_channel<soft_light>,
    by_channel<difference>,
    by_channel<exclusion>,
    [](Shade below, Shade top) { return with_light(with_saturation(top, below), below); },  // hue
    [](Shade below, Shade top) { return with_light(with_saturation(below, top), below); },  // saturation
    [](Shade below, Shade top) { return with_light(top, below); },                          // colour
    [](Shade below, Shade top) { return with_light(below, top); },                          // luminosity
    by_channel<addition>,
    by_channel<subtraction>,
    by_channel<divide>,
};

Shade shade_of(Colour colour) { return {colour.red / 255.0, colour.green / 255.0, colour.blue / 255.0}; }

}  // namespace

Colour Blender::mix(Colour below, Colour top) const {
    top.alpha = times(top.alpha, opacity_);
    if (mode_ == 0) return over(below, top);
    const Shade mixed = modes[static_cast<std::size_t>(mode_)](shade_of(below), shade_of(top));
    // Where nothing lies below, there is nothing to mix with.
    const auto channel = [&](int own, double share) {
        return static_cast<std::uint8_t>(
            std::lround(own + (std::clamp(share, 0.0, 1.0) * 255 - own) * below.alpha / 255));
    };
    return over(below,
                {channel(top.red, mixed[0]), channel(top.green, mixed[1]), channel(top.blue, mixed[2]), top.alpha});
}

}  // namespace pulo::assets::aseprite
