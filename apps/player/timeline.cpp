#include "player/timeline.hpp"

#include <algorithm>

namespace pulo::player {
namespace {

constexpr std::uint64_t steps_between_keyframes = 60;
/// Half an hour at 60 ticks a second, and an hour at 30.
constexpr std::size_t most_keyframes = 1800;

}  // namespace

Timeline::Timeline(Game game, const std::string& saved, Replay future)
    : game_(std::move(game)), play_(game_, saved), keys_(future), portable_keys_(std::move(future)), typed_{{0, ""}} {
    play_.listen();
    keyframes_.push_back({0, game_, play_.snapshot()});
}

void Timeline::step(const Input& input) {
    if (has_ended()) return;
    keys_.resize(now());
    keys_.add(input.keys);
    portable_keys_.resize(now());
    portable_keys_.add(input.keys | play_.keys_for(input.typed));
    typed_.erase(typed_.upper_bound(now()), typed_.end());
    if (typed_.rbegin()->second != input.typed) typed_[now()] = input.typed;
    redo();
}

void Timeline::redo() {
    if (has_ended()) return;
    if (!has_future()) {
        step({});
        return;
    }
    keep_keyframe();
    just_carried_over_ = false;
    feed(play_);
}

void Timeline::keep_keyframe() {
    while (keyframes_.back().step > now()) keyframes_.pop_back();
    const Keyframe& last = keyframes_.back();
    if (last.game == game_ && !just_carried_over_ && now() - last.step < steps_between_keyframes) return;
    if (last.step == now()) keyframes_.pop_back();
    keyframes_.push_back({now(), game_, play_.snapshot()});
    if (keyframes_.size() > most_keyframes) keyframes_.pop_front();
}

void Timeline::feed(Play& play) const {
    play.type(std::prev(typed_.upper_bound(play.steps()))->second);
    play.step(keys_.at(play.steps()));
}

// Strictly before, so that the moment of an edit is seen as the old version left it.
std::deque<Timeline::Keyframe>::const_iterator Timeline::keyframe_before(std::uint64_t step) const {
    return std::prev(std::partition_point(keyframes_.begin() + 1, keyframes_.end(),
                                          [&](const Keyframe& keyframe) { return keyframe.step < step; }));
}

Play Timeline::resume(const Keyframe& keyframe) {
    Play play(keyframe.game);
    play.restore(keyframe.snapshot);
    return play;
}

Play Timeline::replayed_to(std::uint64_t step) const {
    Play play = resume(*keyframe_before(step));
    for (std::uint64_t at = play.steps(); at < step; ++at) feed(play);
    return play;
}

void Timeline::rewind_to(std::uint64_t step) {
    Play then = replayed_to(std::clamp(step, earliest(), now()));
    just_carried_over_ = then.game() != game_;
    play_ = just_carried_over_ ? then.continued_in(game_) : std::move(then);
    play_.listen();
}

void Timeline::edit(Game game) {
    game_ = std::move(game);
    rewind_to(play_.status() == Status::faulted && now() > 0 ? now() - 1 : now());
}

// An edited game redraws itself in its next tick, so until then that tick is borrowed.
Picture Timeline::picture() {
    if (!just_carried_over_ || has_ended()) return play_.picture();
    const Snapshot present = play_.snapshot();
    play_.step(0);
    Picture picture = play_.picture();
    play_.restore(present);
    play_.take_sound();
    return picture;
}

Replay Timeline::keys() const {
    Replay keys = portable_keys_;
    keys.resize(now());
    return keys;
}

void Timeline::review(std::uint64_t first, const std::function<void(const Play&)>& visit) const {
    for (auto keyframe = keyframe_before(first); keyframe != keyframes_.end() && keyframe->step < now(); ++keyframe) {
        const std::uint64_t end = keyframe + 1 == keyframes_.end() ? now() : std::min(now(), keyframe[1].step);
        Play play = resume(*keyframe);
        for (std::uint64_t at = keyframe->step; at < end; ++at) {
            feed(play);
            if (at >= first) visit(play);
        }
    }
}

}  // namespace pulo::player
