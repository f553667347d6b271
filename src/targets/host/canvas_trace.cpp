// The line that `pulo run --trace` prints, from the bytes that `lib/drivers/host/canvas_trace.pulo` gathers.
#include "targets/host/canvas.hpp"

namespace pulo::targets::host {
namespace {

constexpr std::string_view traced_variables = "abcdefghijklmnopqrstuvwz";
constexpr std::size_t score_digits = 6;
constexpr std::size_t sprite_slots = 12;
constexpr std::size_t slot_bytes = 5;
constexpr std::uint8_t free_slot = 255;
constexpr std::uint64_t checksum_period = 50;

std::string hexadecimal(std::uint32_t value, int digits) {
    std::string text;
    while (digits-- > 0) text += "0123456789abcdef"[value >> 4 * digits & 15];
    return text;
}

/// CRC-32, as zlib has it. The browser's build has no zlib.
std::string checksum(ByteView bytes) {
    std::uint32_t crc = ~0U;
    for (const std::uint8_t byte : bytes) {
        crc ^= byte;
        for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ ((crc & 1) != 0 ? 0xEDB88320 : 0);
    }
    return hexadecimal(~crc, 8);
}

std::string describe_sprites(ByteView slots) {
    std::string text;
    for (std::size_t slot = 0; slot < sprite_slots; ++slot) {
        const ByteView fields = slots.subspan(slot * slot_bytes, slot_bytes);
        if (fields[0] == free_slot) continue;
        text += (text.empty() ? "" : ";") + std::to_string(slot);
        for (std::size_t field = 0; field < slot_bytes; ++field) {
            text += (field == 0 ? ":" : ",") + std::to_string(fields[field]);
        }
    }
    return text;
}

}  // namespace

std::string Canvas::trace_line(const vm::Machine& machine, std::uint64_t tick) const {
    const ByteView state = machine.bytes(*trace_);
    const ByteView slots = state.subspan(2 + score_digits);
    std::string line = std::to_string(tick) + " screen=" + std::to_string(state[0]);
    line += " lives=" + std::to_string(state[1]) + " score=";
    for (const std::uint8_t digit : state.subspan(2, score_digits)) line += std::to_string(digit);
    line += " vars=";
    for (const char letter : traced_variables) {
        const vm::Variable* variable = machine.program().find_variable({&letter, 1});
        line += hexadecimal(variable == nullptr ? 0 : machine.read(*variable), 2);
    }
    line += " sprites=" + describe_sprites(slots);
    if ((tick + 1) % checksum_period != 0) return line;
    return line + " map=" + checksum(slots.subspan(sprite_slots * slot_bytes)) +
           " scr=" + checksum(machine.bytes(*screen_));
}

}  // namespace pulo::targets::host
