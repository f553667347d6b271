// Reads the `notes` of a sound or of music. docs/sound.md describes the notation.
#pragma once

#include <array>
#include <vector>

#include "base/diagnostics.hpp"
#include "front/catalogue.hpp"

namespace pulo::assets {

/// These three have the numbers that lib/engine/sound.pulo gives them.
enum class Tone : std::uint8_t { buzzy, thin, round, noise };
enum class Fade : std::uint8_t { steady = 0, plucked = 1, fading = 3 };
enum class Volume : std::uint8_t { faint = 3, quiet = 5, medium = 9, loud = 14 };

struct Style {
    Tone tone = Tone::round;
    Fade fade = Fade::steady;
    Volume volume = Volume::medium;

    bool operator==(const Style&) const = default;
};

struct Note {
    bool is_rest = false;
    int pitch = 0;      ///< in semitones above C2
    int end_pitch = 0;  ///< where it slides to, or the same
    int steps = 1;
    Style style;
};

using Notes = std::vector<Note>;

/// The melody, the harmony, the bass and the drums.
using Parts = std::array<Notes, 4>;

int steps_in(const Notes& notes);

Notes read_sound(const front::Setting& notes, const Sources& sources, Diagnostics& diagnostics);

/// The length of each part divides that of the longest.
Parts read_music(const front::Setting& notes, const Sources& sources, Diagnostics& diagnostics);

}  // namespace pulo::assets
