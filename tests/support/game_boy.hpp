// A Game Boy, on mGBA's core, with no boot ROM. RAM starts as junk, as it does in the real machine.
#pragma once

#include <memory>

#include "support/machine.hpp"

namespace pulo::support {

struct GameBoyOptions {
    bool colour = false;  ///< a Game Boy Color; otherwise the original, whose greys are 0, 85, 170 and 255
    std::uint32_t junk_seed = 1;
    Bytes battery;  ///< the cartridge's RAM from an earlier play; junk if empty
};

class GameBoy final : public Machine {
public:
    /// What the real machine would have dropped, or been harmed by.
    struct Faults {
        std::uint64_t locked_video_writes = 0;  ///< to video RAM or colour palettes while a line is being drawn
        std::uint64_t locked_oam_writes = 0;
        std::uint64_t lcd_off_outside_blank = 0;

        std::uint64_t total() const { return locked_video_writes + locked_oam_writes + lcd_off_outside_blank; }
    };

    struct SoundWrite {
        std::uint64_t frame = 0;
        std::uint16_t address = 0;
        std::uint8_t value = 0;
    };

    /// Throws if mGBA cannot load the cartridge.
    GameBoy(ByteView cartridge, Symbols symbols, const GameBoyOptions& options = {});
    ~GameBoy() override;

    void hold(Keys keys) override;
    std::uint8_t peek(std::uint16_t address) const override;
    void poke(std::uint16_t address, std::uint8_t value) override;
    std::uint16_t program_counter() const override;
    /// The last whole frame.
    Screenshot picture() const override;

    const Faults& faults() const;
    Bytes battery() const;
    /// Every write to the sound registers and wave RAM since the last call.
    std::vector<SoundWrite> take_sound_writes();
    /// Runs for some frames, and gives what the left speaker played in them.
    std::vector<std::int16_t> listen(unsigned frames, int sample_rate);

private:
    struct Core;

    bool run(int address, std::uint64_t last_frame) override;

    std::unique_ptr<Core> core_;
};

}  // namespace pulo::support
