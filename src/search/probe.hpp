// One thread's play of the game, and the compact form in which its states are kept.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "search/problem.hpp"

namespace pulo::search {

using Path = std::vector<Keys>;

/// Why a search can stop, or has something to tell.
struct Findings {
    std::optional<Path> solution;
    std::optional<Path> fault;
    std::uint64_t steps = 0;  ///< played so far
};

class Probe {
public:
    enum class Result { going, solved, finished, faulted };

    explicit Probe(const Problem& problem);

    /// Whether the condition holds at the start.
    Result begin();
    Result step(Keys keys);

    const vm::Machine& machine() const { return session_.machine(); }
    /// Steps for which the condition has held, or 0 if it does not.
    std::uint64_t streak() const { return streak_; }

    /// All that is needed to come back here, as the difference from `base`, which is an earlier `whole_state`.
    Bytes pack(ByteView base);
    void unpack(ByteView base, ByteView packed);
    const Bytes& whole_state();
    void restore(ByteView whole);

    /// Makes states alike that differ only in how long they took and, if asked, in idle bits: those that do not matter.
    void normalise(bool forget_idle);

private:
    Result judge();

    const Problem* problem_;
    runtime::Session session_;
    std::uint64_t streak_ = 0;
    Bytes state_;
};

}  // namespace pulo::search
