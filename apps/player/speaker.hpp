#pragma once

#include <cstdint>
#include <span>

namespace pulo::player {

/// Plays samples soon after it is given them. Without a sound device it is silent.
class Speaker {
public:
    Speaker() = default;
    Speaker(const Speaker&) = delete;
    Speaker& operator=(const Speaker&) = delete;
    ~Speaker();

    void play(std::span<const std::int16_t> samples);

private:
    void open();

    bool tried_ = false;
    std::uint32_t device_ = 0;
};

}  // namespace pulo::player
