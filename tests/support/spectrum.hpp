// A 48K ZX Spectrum with no ROM. The tape's BASIC loader is read, not run, and RAM starts as junk.
//
// Contention applies to memory and port accesses but not to the CPU's inner cycles, so code below 32768 runs
// slightly faster than on a real machine.
#pragma once

#include <array>
#include <bitset>
#include <deque>
#include <memory>

#include "support/machine.hpp"

struct _z80_cpu_context;  // NOLINT(bugprone-reserved-identifier): libz80ex's name

namespace pulo::support {

struct SpectrumOptions {
    bool contention = true;
    /// With a Kempston interface, L R U D A move its joystick and press no key. With none, its port reads whatever
    /// the video chip is fetching, as on a real machine.
    bool joystick = false;
    /// Records each line of each frame as the beam passes it, for `take_frames`.
    bool follow_beam = false;
    /// Adds the registers of the 128K's AY sound chip.
    bool sound_chip = false;
};

class Spectrum final : public Machine {
public:
    static constexpr std::size_t screen_size = 6912;
    static constexpr int frame_length = 69888;

    struct PortWrite {
        std::uint64_t time = 0;  ///< in T-states since the start
        std::uint16_t port = 0;
        std::uint8_t value = 0;
    };

    /// Throws if the tape is damaged. Time between `beeper_wait` and `beeper_wait_end` is not busy.
    Spectrum(ByteView tape, Symbols symbols, SpectrumOptions options = {});
    ~Spectrum() override;

    void hold(Keys keys) override;
    std::uint8_t peek(std::uint16_t address) const override { return memory_[address]; }
    void poke(std::uint16_t address, std::uint8_t value) override;
    std::uint16_t program_counter() const override;
    /// Of the screen's memory as it is now.
    Screenshot picture() const override;

    /// The screen's memory.
    ByteView screen() const;
    /// How many bytes above the screen have been loaded or written.
    std::size_t footprint() const;
    /// T-states since the frame's interrupt.
    int beam() const { return now_; }
    /// The last four frames at most that have ended since the last call, with any flicker and tearing.
    std::vector<Screenshot> take_frames();
    /// Every OUT since the last call: the border, the beeper and the AY.
    std::vector<PortWrite> take_port_writes();
    const std::array<std::uint8_t, 16>& sound_registers() const { return sound_registers_; }

private:
    friend struct SpectrumBus;

    bool run(int address, std::uint64_t last_frame) override;
    void execute(std::uint16_t address);
    void enter_rom(std::uint16_t address);
    unsigned advance(int cycles);
    void scan();
    void bus_cycle(bool contended, int length);
    void port_cycle(std::uint16_t port);
    std::uint8_t read_port(std::uint16_t port) const;

    SpectrumOptions options_;
    std::unique_ptr<_z80_cpu_context, void (*)(_z80_cpu_context*)> cpu_;
    Bytes memory_;
    std::bitset<0x10000> written_;
    std::deque<Bytes> headerless_;
    std::vector<PortWrite> port_writes_;
    std::array<std::uint8_t, 8> half_rows_{};
    std::array<std::uint8_t, 16> sound_registers_{};
    std::uint8_t sound_register_ = 0;
    std::uint8_t joystick_ = 0;
    std::uint16_t idle_begin_ = 0;
    std::uint16_t idle_end_ = 0;

    int now_ = 0;       ///< the T-state of the frame at which the current opcode began
    int bus_free_ = 0;  ///< where in the opcode, waits aside, its last bus cycle ended
    int waits_ = 0;     ///< T-states that the opcode has lost to the video chip so far

    /// For each line of the picture, 32 bytes of pixels and 32 of attributes.
    Bytes scanning_;
    std::deque<Bytes> scanned_;
};

}  // namespace pulo::support
