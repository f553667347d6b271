#include "support/game_boy.hpp"

#include <mgba/flags.h>  // first, since it decides the layout of mGBA's structs

#include <mgba-util/vfs.h>
#include <mgba/core/blip_buf.h>
#include <mgba/core/core.h>
#include <mgba/core/log.h>
#include <mgba/gb/core.h>
#include <mgba/internal/gb/gb.h>
#include <mgba/internal/sm83/sm83.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "support/junk.hpp"

namespace pulo::support {
namespace {

constexpr int lcd_width = 160;
constexpr int lcd_height = 144;
constexpr std::uint16_t lcd_control = 0xFF40;
constexpr std::uint8_t lcd_on = 0x80;
enum LcdMode { vertical_blank = 1, searching_oam = 2, drawing_line = 3 };

}  // namespace

struct GameBoy::Core {
    /// The one that is running. mGBA's hooks carry no pointer of ours.
    static thread_local Core* running;

    mCore* core = GBCoreCreate();
    GB* board = nullptr;
    SM83Core* cpu = nullptr;
    void (*store)(SM83Core*, std::uint16_t, std::int8_t) = nullptr;
    std::vector<color_t> drawing = std::vector<color_t>(std::size_t{lcd_width} * lcd_height);
    std::vector<color_t> shown = drawing;
    Faults faults;
    std::vector<SoundWrite> sound_writes;
    bool illegal_opcode = false;

    explicit Core(bool colour) {
        static mLogger silent{[](mLogger*, int, mLogLevel, const char*, va_list) {}, nullptr};
        mLogSetDefaultLogger(&silent);
        core->init(core);
        mCoreInitConfig(core, nullptr);
        for (const char* key : {"gb.model", "sgb.model", "cgb.model", "cgb.hybridModel", "cgb.sgbModel"}) {
            mCoreConfigSetValue(&core->config, key, colour ? "CGB" : "DMG");
        }
        core->setVideoBuffer(core, drawing.data(), lcd_width);
    }
    Core(const Core&) = delete;
    Core& operator=(const Core&) = delete;
    ~Core() {
        mCoreConfigDeinit(&core->config);
        core->deinit(core);
    }

    void switch_on(ByteView cartridge) {
        if (!core->loadROM(core, VFileMemChunk(cartridge.data(), cartridge.size()))) {
            throw std::runtime_error("mGBA cannot load this cartridge");
        }
        core->reset(core);
        board = static_cast<GB*>(core->board);
        board->allowOpposingDirections = true;
        cpu = board->cpu;
        store = std::exchange(cpu->memory.store8, [](SM83Core* processor, std::uint16_t address, std::int8_t value) {
            running->watch(address, low_byte(value));
            running->store(processor, address, value);
        });
        cpu->irqh.hitIllegal = [](SM83Core* processor) {
            running->illegal_opcode = true;
            --processor->pc;
        };
    }

    std::span<std::uint8_t> battery() const { return {board->memory.sram, board->sramSize}; }

    void watch(std::uint16_t address, std::uint8_t value) {
        if (address >= 0xFF10 && address < 0xFF40) sound_writes.push_back({board->video.frameCounter, address, value});
        if ((board->memory.io[low_byte(lcd_control)] & lcd_on) == 0) return;
        const int mode = board->video.mode;
        const bool is_palette = board->model >= GB_MODEL_CGB && (address == 0xFF69 || address == 0xFF6B);
        const bool is_video = address >= 0x8000 && address < 0xA000;
        if ((is_video || is_palette) && mode == drawing_line) ++faults.locked_video_writes;
        if (address >= 0xFE00 && address < 0xFEA0 && mode >= searching_oam) ++faults.locked_oam_writes;
        if (address == lcd_control && (value & lcd_on) == 0 && mode != vertical_blank) ++faults.lcd_off_outside_blank;
    }

    bool is_about_to_fetch() const {
        return cpu->executionState == SM83_CORE_FETCH && !cpu->irqPending && !cpu->halted;
    }
};

thread_local GameBoy::Core* GameBoy::Core::running = nullptr;

GameBoy::GameBoy(ByteView cartridge, Symbols symbols, const GameBoyOptions& options)
    : Machine(std::move(symbols)), core_(std::make_unique<Core>(options.colour)) {
    core_->switch_on(cartridge);
    GB& board = *core_->board;
    fill_with_junk({board.memory.wram, 0x2000}, options.junk_seed);
    fill_with_junk(board.memory.hram, options.junk_seed + 1);
    fill_with_junk(board.video.oam.raw, options.junk_seed + 2);
    const std::span<std::uint8_t> battery = core_->battery();
    fill_with_junk(battery, options.junk_seed + 3);
    std::copy_n(options.battery.begin(), std::min(battery.size(), options.battery.size()), battery.begin());
}

GameBoy::~GameBoy() = default;

void GameBoy::hold(Keys keys) {
    constexpr std::array<unsigned, 7> buttons = {5, 4, 6, 7, 0, 1, 3};  // mGBA's numbers for L R U D A B and Start
    unsigned mask = 0;
    for (std::size_t bit = 0; bit < buttons.size(); ++bit) mask |= (keys >> bit & 1) << buttons[bit];
    core_->core->setKeys(core_->core, mask);
}

std::uint8_t GameBoy::peek(std::uint16_t address) const {
    return low_byte(core_->core->rawRead8(core_->core, address, -1));
}

void GameBoy::poke(std::uint16_t address, std::uint8_t value) {
    core_->store(core_->cpu, address, static_cast<std::int8_t>(value));
}

std::uint16_t GameBoy::program_counter() const { return core_->cpu->pc; }

Screenshot GameBoy::picture() const {
    const bool colour = core_->board->model >= GB_MODEL_CGB;
    Screenshot shot{lcd_width, lcd_height};
    for (const color_t pixel : core_->shown) {
        const std::uint32_t red = pixel & 0xFF;
        const std::uint32_t grey = (red + 42) / 85 * 85;
        shot.pixels.push_back(colour ? red << 16 | (pixel & 0xFF00) | (pixel >> 16 & 0xFF) : grey * 0x010101);
    }
    return shot;
}

const GameBoy::Faults& GameBoy::faults() const { return core_->faults; }

Bytes GameBoy::battery() const { return {core_->battery().begin(), core_->battery().end()}; }

std::vector<GameBoy::SoundWrite> GameBoy::take_sound_writes() { return std::exchange(core_->sound_writes, {}); }

std::vector<std::int16_t> GameBoy::listen(unsigned frames, int sample_rate) {
    mCore* const core = core_->core;
    core_->board->audio.masterVolume = 256;  // full
    core->setAudioBufferSize(core, 4096);
    blip_t* const left = core->getAudioChannel(core, 0);
    blip_set_rates(left, core->frequency(core), sample_rate);
    blip_clear(left);
    std::vector<std::int16_t> samples;
    for (unsigned frame = 0; frame < frames; ++frame) {
        blip_clear(core->getAudioChannel(core, 1));
        run_frames(1);
        const int count = blip_samples_avail(left);
        samples.resize(samples.size() + static_cast<std::size_t>(count));
        blip_read_samples(left, samples.data() + samples.size() - count, count, 0);
    }
    return samples;
}

bool GameBoy::run(int address, std::uint64_t last_frame) {
    Core::running = core_.get();
    SM83Core* cpu = core_->cpu;
    std::uint16_t instruction = cpu->pc;
    bool moved = false;
    while (counters().frames < last_frame && !core_->illegal_opcode) {
        if (cpu->cycles >= cpu->nextEvent) {
            cpu->irqh.processEvents(cpu);  // all halted time passes in here
        } else {
            if (core_->is_about_to_fetch()) {
                instruction = cpu->pc;
                if (instruction == address && moved) return true;
            }
            SM83Tick(cpu);
            spend(instruction, core_->board->doubleSpeed ? 2 : 4);
            moved = true;
        }
        if (core_->board->video.frameCounter != counters().frames) {
            count_frame();
            core_->shown = core_->drawing;
        }
    }
    if (core_->illegal_opcode) crash("met an illegal opcode");
    return false;
}

}  // namespace pulo::support
