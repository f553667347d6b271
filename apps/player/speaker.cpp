#include "player/speaker.hpp"

#include <SDL.h>

#include <algorithm>
#include <vector>

#include "pulo/media.hpp"

namespace pulo::player {
namespace {

constexpr Uint16 samples_in_a_buffer = 512;
/// Silence that goes ahead when the queue has run dry, so that a step may come a little late without a click.
constexpr std::size_t cushion = sample_rate * 30 / 1000;
/// The sound card's clock is not the game's. Past this, samples are dropped rather than lag behind the picture.
constexpr std::size_t longest_queue = sample_rate * 150 / 1000;

}  // namespace

Speaker::~Speaker() {
    if (device_ != 0) SDL_CloseAudioDevice(device_);
}

void Speaker::open() {
    tried_ = true;
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) return;
    const SDL_AudioSpec wanted{
        .freq = sample_rate, .format = AUDIO_S16SYS, .channels = 1, .samples = samples_in_a_buffer};
    device_ = SDL_OpenAudioDevice(nullptr, 0, &wanted, nullptr, 0);
    if (device_ != 0) SDL_PauseAudioDevice(device_, 0);
}

void Speaker::play(std::span<const std::int16_t> samples) {
    if (!tried_ && std::any_of(samples.begin(), samples.end(), [](std::int16_t sample) { return sample != 0; })) open();
    if (device_ == 0) return;
    const auto queue = [&](std::span<const std::int16_t> more) {
        SDL_QueueAudio(device_, more.data(), static_cast<Uint32>(more.size_bytes()));
    };
    const std::size_t queued = SDL_GetQueuedAudioSize(device_) / sizeof(std::int16_t);
    if (queued == 0) queue(std::vector<std::int16_t>(cushion));
    if (queued < longest_queue) queue(samples);
}

}  // namespace pulo::player
