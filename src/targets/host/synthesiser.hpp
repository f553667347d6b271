// Turns the variables of the host's sound drivers into samples. It needs only the standard library, so that it can
// run in a browser.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "vm/program.hpp"

namespace pulo::targets::host {

class Synthesiser {
public:
    /// The program must outlive it.
    Synthesiser(const vm::Program& program, int sample_rate);

    /// Appends one frame's mono samples: silence, if the game has no sound.
    void render(ByteView memory, int frames_per_second, std::vector<std::int16_t>& out);

private:
    enum class Wave : std::uint8_t { pulse, triangle, noise };

    struct Voice {
        Wave wave = Wave::pulse;
        double duty = 0.5;
        double frequency = 440;
        double volume = 0;    ///< from 0 to 1
        double fade = 0;      ///< volume lost each second
        double loudness = 0;  ///< follows `volume` within a few milliseconds, so that nothing clicks
        double phase = 0;
        double held_noise = 0;
        std::uint32_t random = 1;
        std::uint8_t notes = 0;  ///< the driver's count, when it was last seen
    };

    void listen_to_voices(ByteView memory);
    void listen_to_beeper(ByteView memory);
    void sweep_beeper();
    double next_sample(Voice& voice) const;

    double sample_rate_;
    const vm::Variable* pitches_;
    const vm::Variable* styles_;
    const vm::Variable* note_counts_;
    const vm::Variable* beep_length_;
    const vm::Variable* beep_is_noise_;
    const vm::Variable* beep_requests_;

    std::array<Voice, 5> voices_;
    Voice beeper_;
    double half_waves_left_ = 0;
    double samples_owed_ = 0;
    double softened_ = 0;
};

}  // namespace pulo::targets::host
