// An emulated machine, as tests and benchmarks see it. See `spectrum.hpp` and `game_boy.hpp`.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"

namespace pulo::support {

/// Bits 0 to 6 are L R U D A B C, as `read_keys` gives them. On a Spectrum, bits 7 to 10 are the keys 1 2 3 4.
using Keys = unsigned;

/// Addresses by name.
using Symbols = std::map<std::string, std::uint16_t, std::less<>>;

/// Reads the lines `00:8000 name` of a .sym file.
Symbols parse_symbols(std::string_view text);

struct Screenshot {
    int width = 0;
    int height = 0;
    std::vector<std::uint32_t> pixels;  ///< 0xRRGGBB, row by row

    std::uint32_t at(int x, int y) const {
        return pixels[static_cast<std::size_t>(y) * static_cast<std::size_t>(width) + static_cast<std::size_t>(x)];
    }
    bool save_png(const std::string& path) const;
};

/// Cycles are T-states on a Spectrum (69,888 a frame), and clocks at 4.19 MHz on a Game Boy (70,224 a frame).
struct Counters {
    std::uint64_t busy = 0;    ///< cycles in which the CPU was not waiting
    std::uint64_t frames = 0;  ///< frames that have begun

    Counters operator-(const Counters& earlier) const { return {busy - earlier.busy, frames - earlier.frames}; }
};

struct ProfileEntry {
    std::string symbol;
    std::uint64_t cycles = 0;
};

class Machine {
public:
    static constexpr unsigned default_patience = 3000;  ///< in frames

    Machine(const Machine&) = delete;
    Machine& operator=(const Machine&) = delete;
    virtual ~Machine() = default;

    /// Runs at least one instruction, and stops before the one at `symbol`. False if the machine crashed, or if
    /// `patience` frames went by first.
    [[nodiscard]] bool run_to(std::string_view symbol, unsigned patience = default_patience);
    /// Holds `keys` and runs to `tick`. The first call only boots the game, and stops at the top of tick 0.
    [[nodiscard]] bool run_tick(Keys keys = 0, unsigned patience = default_patience);
    void run_frames(unsigned count);

    virtual void hold(Keys keys) = 0;
    virtual std::uint8_t peek(std::uint16_t address) const = 0;
    virtual void poke(std::uint16_t address, std::uint8_t value) = 0;
    virtual std::uint16_t program_counter() const = 0;
    virtual Screenshot picture() const = 0;

    bool has_symbol(std::string_view symbol) const { return symbols_.contains(symbol); }
    /// Throws if there is no such symbol, as do all that take one.
    std::uint16_t address_of(std::string_view symbol) const;
    Bytes read(std::string_view symbol, std::size_t length) const;
    std::uint8_t read_byte(std::string_view symbol) const { return read(symbol, 1)[0]; }
    std::uint16_t read_word(std::string_view symbol) const;

    const Counters& counters() const { return counters_; }
    /// Why the machine stopped for good, or "".
    const std::string& crash() const { return crash_; }
    /// Where the CPU is, as "name+3", and the crash if there was one. For a failing test's message.
    std::string whereabouts() const;

    /// Starts, or starts again, to count busy cycles by address.
    void start_profile();
    /// The cycles spent between each symbol and the next, most first.
    std::vector<ProfileEntry> profile() const;
    /// Its first `lines`, as text, with the cycles divided by `ticks`.
    std::string describe_profile(std::size_t lines = 20, std::uint64_t ticks = 1) const;

protected:
    static constexpr int nowhere = -1;

    explicit Machine(Symbols symbols) : symbols_(std::move(symbols)) {}

    /// Runs until the next instruction is at `address` (true), or until frame `last_frame` begins or a crash (false).
    virtual bool run(int address, std::uint64_t last_frame) = 0;

    void spend(std::uint16_t address, unsigned cycles) {
        counters_.busy += cycles;
        if (!cycles_at_.empty()) cycles_at_[address] += cycles;
    }
    void count_frame() { ++counters_.frames; }
    void crash(std::string reason) { crash_ = std::move(reason); }

private:
    Symbols symbols_;
    Counters counters_;
    std::string crash_;
    std::vector<std::uint64_t> cycles_at_;
};

}  // namespace pulo::support
