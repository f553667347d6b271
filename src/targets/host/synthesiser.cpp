#include "targets/host/synthesiser.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace pulo::targets::host {
namespace {

// lib/engine/sound.pulo defines the voices, pitches and styles.
constexpr std::size_t bass_voice = 2;
constexpr int noise_tone = 3;
constexpr double duties[] = {0.125, 0.25, 0.5, 0.5};
constexpr double lowest_c = 65.40639;
constexpr double loudest_volume = 15;
constexpr double fade_steps_per_second = 64;
constexpr double noise_values_per_wave = 32;

/// A beep's half wave lasts this long for each one that is left, as on a Spectrum.
constexpr double beep_seconds = 53 / 3.5e6;
constexpr double crash_speed = 3;
constexpr double beep_volume = 0.8;

constexpr double settling_seconds = 0.002;
constexpr double brightest_hertz = 7000;
/// All the voices at their loudest stay just inside 16 bits.
constexpr double voice_amplitude = 4400;

/// What to add near a unit step so that it has no harmonics above the sample rate's reach, which would whistle.
double round_off_step(double phase, double advance) {
    if (phase < advance) return -0.5 * (1 - phase / advance) * (1 - phase / advance);
    if (phase > 1 - advance) return 0.5 * (1 + (phase - 1) / advance) * (1 + (phase - 1) / advance);
    return 0;
}

/// Its mean is zero, so that starting and stopping it makes no thump.
double pulse_at(double phase, double duty, double advance) {
    const double since_fall = phase < duty ? phase - duty + 1 : phase - duty;
    return 2 * ((phase < duty ? 1 : 0) - duty + round_off_step(phase, advance) - round_off_step(since_fall, advance));
}

}  // namespace

Synthesiser::Synthesiser(const vm::Program& program, int sample_rate)
    : sample_rate_(sample_rate),
      pitches_(program.find_variable("lib.voice_pitch")),
      styles_(program.find_variable("lib.voice_style")),
      note_counts_(program.find_variable("lib.voice_notes")),
      beep_length_(program.find_variable("lib.beep_length")),
      beep_is_noise_(program.find_variable("lib.beep_is_noise")),
      beep_requests_(program.find_variable("lib.beep_requests")) {}

void Synthesiser::render(ByteView memory, int frames_per_second, std::vector<std::int16_t>& out) {
    if (pitches_ != nullptr && styles_ != nullptr && note_counts_ != nullptr) listen_to_voices(memory);
    if (beep_length_ != nullptr && beep_is_noise_ != nullptr && beep_requests_ != nullptr) listen_to_beeper(memory);

    const double softening = 1 - std::exp(-2 * std::numbers::pi * brightest_hertz / sample_rate_);
    samples_owed_ += sample_rate_ / frames_per_second;
    for (; samples_owed_ >= 1; --samples_owed_) {
        sweep_beeper();
        double mix = next_sample(beeper_);
        for (Voice& voice : voices_) mix += next_sample(voice);
        softened_ = std::abs(mix - softened_) < 1e-9 ? mix : softened_ + (mix - softened_) * softening;
        out.push_back(static_cast<std::int16_t>(std::clamp(softened_ * voice_amplitude, -32767.0, 32767.0)));
    }
}

void Synthesiser::listen_to_voices(ByteView memory) {
    for (std::size_t n = 0; n < voices_.size(); ++n) {
        Voice& voice = voices_[n];
        const int pitch = memory[pitches_->offset + n];
        const int style = memory[styles_->offset + n];
        const std::uint8_t notes = memory[note_counts_->offset + n];
        voice.frequency = lowest_c * std::exp2((pitch >> 4) + (pitch & 0x0F) / 12.0);
        if (style == 0) {
            voice.volume = 0;
        } else if (notes != voice.notes) {
            const int tone = style >> 2 & 3;
            const int fade = style & 3;
            voice.wave = tone == noise_tone ? Wave::noise : n == bass_voice ? Wave::triangle : Wave::pulse;
            voice.duty = duties[tone];
            voice.volume = (style >> 4) / loudest_volume;
            voice.fade = fade == 0 ? 0 : fade_steps_per_second / fade / loudest_volume;
        }
        voice.notes = notes;
    }
}

void Synthesiser::listen_to_beeper(ByteView memory) {
    const std::uint8_t requests = memory[beep_requests_->offset];
    if (requests == beeper_.notes) return;
    beeper_.notes = requests;
    beeper_.wave = memory[beep_is_noise_->offset] != 0 ? Wave::noise : Wave::pulse;
    half_waves_left_ = memory[beep_length_->offset];
}

void Synthesiser::sweep_beeper() {
    beeper_.volume = half_waves_left_ >= 1 ? beep_volume : 0;
    if (half_waves_left_ < 1) return;
    const bool is_noise = beeper_.wave == Wave::noise;
    const double half_waves_per_second = (is_noise ? crash_speed : 1) / (beep_seconds * (half_waves_left_ + 2));
    beeper_.frequency = half_waves_per_second / (is_noise ? noise_values_per_wave : 2);
    half_waves_left_ -= half_waves_per_second / sample_rate_;
}

double Synthesiser::next_sample(Voice& voice) const {
    voice.volume = std::max(voice.volume - voice.fade / sample_rate_, 0.0);
    if (voice.volume == 0 && voice.loudness < 1e-5) return 0;
    voice.loudness += (voice.volume - voice.loudness) / (settling_seconds * sample_rate_);

    const double rate = voice.frequency * (voice.wave == Wave::noise ? noise_values_per_wave : 1);
    const double advance = std::min(rate / sample_rate_, 1.0);
    voice.phase += advance;
    if (voice.phase >= 1) {
        voice.phase -= 1;
        voice.random = voice.random * 1664525 + 1013904223;
        voice.held_noise = voice.random / 2147483648.0 - 1;
    }
    switch (voice.wave) {
        case Wave::pulse: return voice.loudness * pulse_at(voice.phase, voice.duty, advance);
        case Wave::triangle: return voice.loudness * 1.8 * (4 * std::abs(voice.phase - 0.5) - 1);
        case Wave::noise: return voice.loudness * 1.2 * voice.held_noise;
    }
    return 0;
}

}  // namespace pulo::targets::host
