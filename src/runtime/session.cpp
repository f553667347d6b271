#include "runtime/session.hpp"

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <utility>

#include "targets/host/scene_screen.hpp"

namespace pulo::runtime {
namespace {

using targets::host::Canvas;

constexpr int scene_frames_per_second = 60;
constexpr int machine_key_count = 7;
constexpr std::uint32_t frames_in_a_waiting_step = 2;
/// Where waits use up no keys, a step still ends after twenty minutes, so that it always returns.
constexpr std::uint32_t frames_in_an_endless_step = 60'000;

static_assert(std::has_unique_object_representations_v<Clock>, "equal clocks must give equal snapshots");

bool has_ticks(const vm::Program& program) {
    return std::any_of(program.code.begin(), program.code.end(),
                       [](const vm::Instruction& one) { return one.opcode == vm::Opcode::begin_tick; });
}

}  // namespace

int frames_per_second(const vm::Program& program) {
    return Canvas::find(program) ? Canvas::frames_per_second : scene_frames_per_second;
}

Session::Session(const vm::Program& program, bool unattended)
    : machine_(program),
      canvas_(Canvas::find(program)),
      longest_step_((canvas_ && !unattended) || !has_ticks(program) ? frames_in_a_waiting_step
                                                                    : frames_in_an_endless_step) {
    if (canvas_) canvas_->bind(machine_);
}

void Session::start() {
    step(0);
    clock_.steps = 0;
}

vm::Stop Session::advance(Keys keys) {
    if (has_ended()) return clock_.stop;
    if (canvas_) canvas_->hold(machine_, low_byte(keys >> machine_key_count), typed_);
    clock_.stop = machine_.run(low_byte(keys & ((1 << machine_key_count) - 1)));
    if (clock_.stop == vm::Stop::frame) {
        // Only a frame too many shows that the game is in a wait. That frame belongs to the next step.
        if (clock_.frames_in_step == longest_step_) end_step();
        ++clock_.frames_in_step;
        ++clock_.frames;
        const int rate = canvas_ ? Canvas::frames_per_second : scene_frames_per_second;
        if (synthesiser_) synthesiser_->render(machine_.memory(), rate, sound_);
        return clock_.stop;
    }
    end_step();
    if (clock_.stop == vm::Stop::tick && std::exchange(clock_.ticking, true)) ++clock_.ticks;
    return clock_.stop;
}

vm::Stop Session::step(Keys keys) {
    const std::uint64_t before = clock_.steps;
    while (!has_ended() && clock_.steps == before) advance(keys);
    return clock_.stop;
}

void Session::end_step() {
    ++clock_.steps;
    clock_.frames_in_step = 0;
}

assets::Image Session::picture() const {
    if (canvas_) return canvas_->picture(machine_.memory());
    if (!targets::host::has_scene(machine_.program())) return {};
    return targets::host::draw_scene(machine_.program(), machine_.memory());
}

void Session::listen(int sample_rate) {
    synthesiser_.reset();
    if (sample_rate > 0) synthesiser_.emplace(machine_.program(), sample_rate);
}

void Session::save(Bytes& snapshot) const {
    machine_.save(snapshot);
    const auto* clock = reinterpret_cast<const std::uint8_t*>(&clock_);
    snapshot.insert(snapshot.end(), clock, clock + sizeof clock_);
}

void Session::restore(ByteView snapshot) {
    machine_.restore(snapshot.first(snapshot.size() - sizeof clock_));
    std::memcpy(&clock_, snapshot.last(sizeof clock_).data(), sizeof clock_);
}

void Session::take_counts(const Clock& other) {
    clock_.steps = other.steps;
    clock_.ticks = other.ticks;
    clock_.frames = other.frames;
}

}  // namespace pulo::runtime
