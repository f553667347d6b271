#include "support/spectrum.hpp"

#include <fmt/core.h>
#include <z80ex/z80ex.h>

#include <algorithm>
#include <utility>

#include "support/junk.hpp"
#include "support/tape_reader.hpp"

namespace pulo::support {
namespace {

constexpr std::uint16_t sound_select_port = 0xFFFD;
constexpr std::uint16_t sound_data_port = 0xBFFD;
constexpr std::uint16_t ram_start = 0x4000;
constexpr std::uint16_t attributes_start = 0x5800;
constexpr std::uint16_t rom_load_bytes = 0x0556;

constexpr int interrupt_length = 32;
constexpr int first_contended = 14335;
constexpr int line_length = 224;
constexpr int fetch_length = 128;  // of each line, the T-states in which the video chip reads memory
constexpr int screen_lines = 192;
constexpr int screen_columns = 32;
constexpr std::size_t scanned_line_size = 64;
constexpr std::size_t frames_kept = 4;

bool is_shared(unsigned address) { return (address & 0xC000) == ram_start; }

bool is_fetching(int beam) {
    return beam >= 0 && beam < screen_lines * line_length && beam % line_length < fetch_length;
}

int pixels_of_line(int y) { return ram_start | (y & 0xC0) << 5 | (y & 7) << 8 | (y & 0x38) << 2; }
int attributes_of_line(int y) { return attributes_start + y / 8 * screen_columns; }

void append_line(Bytes& lines, const Bytes& memory) {
    const int y = static_cast<int>(lines.size() / scanned_line_size);
    for (const int start : {pixels_of_line(y), attributes_of_line(y)}) {
        lines.insert(lines.end(), memory.begin() + start, memory.begin() + start + screen_columns);
    }
}

std::uint32_t spectrum_colour(unsigned number, bool bright) {
    const std::uint32_t guns = (number & 1) | (number & 2) << 15 | (number & 4) << 6;
    return guns * (bright ? 255 : 205);
}

Screenshot picture_of(const Bytes& lines) {
    Screenshot shot{screen_columns * 8, screen_lines};
    for (std::size_t line = 0; line < lines.size(); line += scanned_line_size) {
        for (std::size_t x = 0; x < std::size_t{screen_columns} * 8; ++x) {
            const unsigned attribute = lines[line + screen_columns + x / 8];
            const bool ink = (lines[line + x / 8] << x % 8 & 0x80) != 0;
            shot.pixels.push_back(spectrum_colour(ink ? attribute : attribute >> 3, (attribute & 0x40) != 0));
        }
    }
    return shot;
}

}  // namespace

/// The CPU's callbacks.
struct SpectrumBus {
    static Spectrum& self(void* pointer) { return *static_cast<Spectrum*>(pointer); }

    static Z80EX_BYTE read(Z80EX_CONTEXT* /*cpu*/, Z80EX_WORD address, int opcode_fetch, void* pointer) {
        self(pointer).bus_cycle(is_shared(address), opcode_fetch != 0 ? 4 : 3);
        return self(pointer).memory_[address];
    }
    static void write(Z80EX_CONTEXT* /*cpu*/, Z80EX_WORD address, Z80EX_BYTE value, void* pointer) {
        self(pointer).bus_cycle(is_shared(address), 3);
        self(pointer).poke(address, value);
    }
    static Z80EX_BYTE in(Z80EX_CONTEXT* /*cpu*/, Z80EX_WORD port, void* pointer) {
        self(pointer).port_cycle(port);
        return self(pointer).read_port(port);
    }
    static void out(Z80EX_CONTEXT* /*cpu*/, Z80EX_WORD port, Z80EX_BYTE value, void* pointer) {
        Spectrum& zx = self(pointer);
        zx.port_cycle(port);
        const std::uint64_t time = zx.counters().frames * Spectrum::frame_length + static_cast<unsigned>(zx.now_);
        zx.port_writes_.push_back({time, port, value});
        if (port == sound_select_port) zx.sound_register_ = value & 0x0F;
        if (port == sound_data_port) zx.sound_registers_[zx.sound_register_] = value;
    }
    static Z80EX_BYTE vector(Z80EX_CONTEXT* /*cpu*/, void* /*pointer*/) { return 0xFF; }
};

Spectrum::Spectrum(ByteView tape, Symbols symbols, SpectrumOptions options)
    : Machine(std::move(symbols)),
      options_(options),
      cpu_(z80ex_create(SpectrumBus::read, this, SpectrumBus::write, this, SpectrumBus::in, this, SpectrumBus::out,
                        this, SpectrumBus::vector, this),
           z80ex_destroy),
      memory_(0x10000),
      now_(interrupt_length) {
    fill_with_junk(memory_, 1);
    const LoadedTape loaded = read_tape(tape);
    for (const auto& [start, bytes] : loaded.blocks) {
        std::uint16_t address = start;
        for (const std::uint8_t byte : bytes) poke(address++, byte);
    }
    headerless_.assign(loaded.headerless.begin(), loaded.headerless.end());
    if (has_symbol("beeper_wait")) {
        idle_begin_ = address_of("beeper_wait");
        idle_end_ = address_of("beeper_wait_end");
    }

    // As USR leaves things, but with interrupts on: that is the harder start.
    const std::uint16_t stack = low_word(loaded.stack_top - 2);
    poke(stack, 0);
    poke(low_word(stack + 1), 0);
    const std::pair<Z80_REG_T, std::uint16_t> registers[] = {
        {regSP, stack}, {regPC, loaded.entry}, {regBC, loaded.entry}, {regIY, 23610}, {regI, 0x3F},
        {regIM, 1},     {regIFF1, 1},          {regIFF2, 1}};
    for (const auto& [name, value] : registers) z80ex_set_reg(cpu_.get(), name, value);
}

Spectrum::~Spectrum() = default;

void Spectrum::hold(Keys keys) {
    // Eight half-rows of five keys; ^ is CAPS SHIFT, $ is SYMBOL SHIFT and # is ENTER.
    constexpr std::string_view matrix = "^ZXCVASDFGQWERT1234509876POIUY#LKJH $MNB";
    constexpr std::string_view keymap = "OPQA MN1234";
    constexpr std::array<std::uint8_t, 5> joystick_bits = {2, 1, 8, 4, 16};
    half_rows_.fill(0);
    joystick_ = 0;
    for (std::size_t bit = 0; bit < keymap.size(); ++bit) {
        if ((keys >> bit & 1) == 0) continue;
        const std::size_t key = matrix.find(keymap[bit]);
        if (options_.joystick && bit < joystick_bits.size()) {
            joystick_ |= joystick_bits[bit];
        } else {
            half_rows_[key / 5] |= low_byte(1 << key % 5);
        }
    }
}

void Spectrum::poke(std::uint16_t address, std::uint8_t value) {
    if (address < ram_start) return;
    memory_[address] = value;
    written_[address] = true;
}

std::uint16_t Spectrum::program_counter() const { return z80ex_get_reg(cpu_.get(), regPC); }

Screenshot Spectrum::picture() const {
    Bytes lines;
    while (lines.size() < screen_lines * scanned_line_size) append_line(lines, memory_);
    return picture_of(lines);
}

std::vector<Screenshot> Spectrum::take_frames() {
    std::vector<Screenshot> frames;
    for (const Bytes& lines : std::exchange(scanned_, {})) frames.push_back(picture_of(lines));
    return frames;
}

ByteView Spectrum::screen() const { return ByteView(memory_).subspan(ram_start, screen_size); }

std::size_t Spectrum::footprint() const { return (written_ >> (ram_start + screen_size)).count(); }

std::vector<Spectrum::PortWrite> Spectrum::take_port_writes() { return std::exchange(port_writes_, {}); }

bool Spectrum::run(int address, std::uint64_t last_frame) {
    for (bool moved = false; counters().frames < last_frame && crash().empty(); moved = true) {
        if (now_ < interrupt_length) {
            const unsigned entering = advance(z80ex_int(cpu_.get()));
            spend(program_counter(), entering);
        }
        const std::uint16_t here = program_counter();
        if (z80ex_doing_halt(cpu_.get()) != 0) {
            // HALT idles in steps of four T-states. All but the frame's last can be taken at once.
            if (!is_shared(here)) advance((frame_length - 1 - now_) / 4 * 4);
            advance(z80ex_step(cpu_.get()));
        } else if (here == address && moved) {
            return true;
        } else if (here < ram_start) {
            enter_rom(here);
        } else {
            execute(here);
        }
    }
    return false;
}

void Spectrum::execute(std::uint16_t address) {
    constexpr int most_prefixes = 4;
    unsigned spent = 0;
    int steps = 0;
    do {
        spent += advance(z80ex_step(cpu_.get()));
    } while (z80ex_last_op_type(cpu_.get()) != 0 && ++steps < most_prefixes);
    const bool idle = z80ex_doing_halt(cpu_.get()) != 0 || (address >= idle_begin_ && address < idle_end_);
    if (!idle) spend(address, spent);
}

/// Stands in for the ROM's tape routine, which puts DE bytes at IX and sets the carry. The rest of the ROM is a crash.
void Spectrum::enter_rom(std::uint16_t address) {
    if (address != rom_load_bytes || headerless_.empty()) {
        crash(fmt::format("jumped into the ROM, at {:#06x}", address));
        return;
    }
    Z80EX_CONTEXT* cpu = cpu_.get();
    Bytes& block = headerless_.front();
    block.resize(std::min<std::size_t>(block.size(), z80ex_get_reg(cpu, regDE)));
    std::uint16_t place = z80ex_get_reg(cpu, regIX);
    for (const std::uint8_t byte : block) poke(place++, byte);
    headerless_.pop_front();

    const std::uint16_t stack = z80ex_get_reg(cpu, regSP);
    z80ex_set_reg(cpu, regIX, place);
    z80ex_set_reg(cpu, regAF, z80ex_get_reg(cpu, regAF) | 1);
    z80ex_set_reg(cpu, regPC, low_word(peek(stack) | peek(low_word(stack + 1)) << 8));
    z80ex_set_reg(cpu, regSP, low_word(stack + 2));
}

/// Moves the clock past an opcode, and gives its length with its waits.
unsigned Spectrum::advance(int cycles) {
    cycles += std::exchange(waits_, 0);
    bus_free_ = 0;
    now_ += cycles;
    if (options_.follow_beam) scan();
    if (now_ >= frame_length) {
        now_ -= frame_length;
        if (options_.follow_beam) scanned_.push_back(std::exchange(scanning_, {}));
        if (scanned_.size() > frames_kept) scanned_.pop_front();
        count_frame();
    }
    return static_cast<unsigned>(cycles);
}

/// Takes every line whose middle the beam has passed.
void Spectrum::scan() {
    const int passed = (now_ - first_contended - fetch_length / 2 + line_length) / line_length;
    const auto size = static_cast<std::size_t>(std::clamp(passed, 0, screen_lines)) * scanned_line_size;
    while (scanning_.size() < size) append_line(scanning_, memory_);
}

void Spectrum::bus_cycle(bool contended, int length) {
    if (!options_.contention) return;
    const int offset = std::max(bus_free_, z80ex_op_tstate(cpu_.get()));
    bus_free_ = offset + length;
    const int beam = now_ + offset + waits_ - first_contended;
    if (contended && is_fetching(beam)) waits_ += std::max(0, 6 - beam % 8);
}

void Spectrum::port_cycle(std::uint16_t port) {
    bus_cycle(is_shared(port), 1);
    if (port % 2 == 0) {
        bus_cycle(true, 3);
    } else {
        for (int cycle = 0; cycle < 3; ++cycle) bus_cycle(is_shared(port), 1);
    }
}

std::uint8_t Spectrum::read_port(std::uint16_t port) const {
    if (port % 2 == 0) {
        std::uint8_t value = 0xBF;
        for (std::size_t row = 0; row < half_rows_.size(); ++row) {
            if ((port >> (8 + row) & 1) == 0) value &= low_byte(~half_rows_[row]);
        }
        return value;
    }
    if (options_.sound_chip && port == sound_select_port) return sound_registers_[sound_register_];
    if (options_.joystick && (port & 0x20) == 0) return joystick_;
    const int beam = now_ - first_contended;
    if (!is_fetching(beam)) return 0xFF;
    return peek(low_word(pixels_of_line(beam / line_length) + beam % line_length / 4));
}

}  // namespace pulo::support
