#include "search/probe.hpp"

#include <cstring>

#include "search/difference.hpp"

namespace pulo::search {

Probe::Probe(const Problem& problem) : problem_(&problem), session_(*problem.start) {}

Probe::Result Probe::begin() {
    session_ = *problem_->start;
    streak_ = 0;
    return judge();
}

Probe::Result Probe::step(Keys keys) {
    session_.step(keys);
    return judge();
}

Probe::Result Probe::judge() {
    if (session_.clock().stop == vm::Stop::fault) return Result::faulted;
    streak_ = session_.machine().call(*problem_->condition).value_or(0) != 0 ? streak_ + 1 : 0;
    if (streak_ > problem_->lasting) return Result::solved;
    return session_.has_ended() ? Result::finished : Result::going;
}

const Bytes& Probe::whole_state() {
    session_.save(state_);
    state_.resize(state_.size() + sizeof streak_);
    std::memcpy(&state_[state_.size() - sizeof streak_], &streak_, sizeof streak_);
    return state_;
}

Bytes Probe::pack(ByteView base) { return difference(base, whole_state()); }

void Probe::unpack(ByteView base, ByteView packed) {
    apply_difference(base, packed, state_);
    restore(state_);
}

void Probe::restore(ByteView whole) {
    session_.restore(whole.first(whole.size() - sizeof streak_));
    std::memcpy(&streak_, whole.last(sizeof streak_).data(), sizeof streak_);
}

void Probe::normalise(bool forget_idle) {
    session_.take_counts({});
    if (!forget_idle) return;
    const vm::Machine& start = problem_->start->machine();
    for (const Influence& influence : problem_->variables) {
        if (influence.is_whole()) continue;
        const vm::Variable& variable = *influence.variable;
        const ByteView first = start.bytes(variable);
        if (std::memcmp(first.data(), machine().bytes(variable).data(), first.size()) == 0) continue;
        for (std::size_t at = 0; at < variable.length; ++at) {
            const int kept = machine().read(variable, at) & influence.bits;
            session_.machine().write(variable, at, low_word(kept | (start.read(variable, at) & ~influence.bits)));
        }
    }
}

}  // namespace pulo::search
