#include "targets/host/canvas_trace.hpp"

#include <array>
#include <charconv>

namespace pulo::targets::host {
namespace {

constexpr std::string_view traced_variables = "abcdefghijklmnopqrstuvwz";
constexpr std::size_t score_digits = 6;
constexpr std::size_t slot_bytes = 5;
constexpr std::uint8_t free_slot = 255;
constexpr std::size_t longest_trace_line = 512;  // the most that the fields can take is under 420

/// CRC-32, as zlib has it. The browser's build has no zlib.
std::uint32_t checksum(ByteView bytes) {
    static constexpr auto steps = [] {
        std::array<std::uint32_t, 256> table{};
        for (std::uint32_t byte = 0; byte < table.size(); ++byte) {
            std::uint32_t crc = byte;
            for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ ((crc & 1) != 0 ? 0xEDB88320 : 0);
            table[byte] = crc;
        }
        return table;
    }();
    std::uint32_t crc = ~0U;
    for (const std::uint8_t byte : bytes) crc = crc >> 8 ^ steps[low_byte(crc ^ byte)];
    return ~crc;
}

/// A line that is written in place, since a run prints a great many.
class TraceLine {
public:
    TraceLine& text(std::string_view words) {
        for (const char character : words) characters_[size_++] = character;
        return *this;
    }
    TraceLine& decimal(std::uint64_t value) {
        const char* end = std::to_chars(&characters_[size_], characters_.data() + characters_.size(), value).ptr;
        size_ = static_cast<std::size_t>(end - characters_.data());
        return *this;
    }
    TraceLine& hexadecimal(std::uint32_t value, int digits) {
        while (digits-- > 0) characters_[size_++] = "0123456789abcdef"[value >> 4 * digits & 15];
        return *this;
    }
    std::string finished() const { return {characters_.data(), size_}; }

private:
    std::array<char, longest_trace_line> characters_{};
    std::size_t size_ = 0;
};

void describe_sprites(ByteView slots, TraceLine& line) {
    std::string_view separator;
    for (std::size_t slot = 0; slot < slots.size() / slot_bytes; ++slot) {
        const ByteView fields = slots.subspan(slot * slot_bytes, slot_bytes);
        if (fields[0] == free_slot) continue;
        line.text(separator).decimal(slot).text(":").decimal(fields[0]);
        for (const std::uint8_t field : fields.subspan(1)) line.text(",").decimal(field);
        separator = ";";
    }
}

}  // namespace

CanvasTrace::CanvasTrace(const vm::Program& program)
    : state_(program.find_variable("lib.canvas_trace")),
      map_(program.find_variable("lib.canvas_trace_map")),
      has_map_(program.find_variable("lib.canvas_trace_has_map")),
      screen_(program.find_variable("lib.canvas_screen")) {
    for (const char letter : traced_variables) letters_.push_back(program.find_variable({&letter, 1}));
}

std::string CanvasTrace::line(const vm::Machine& machine, std::uint64_t tick) const {
    const ByteView state = machine.bytes(*state_);
    TraceLine line;
    line.decimal(tick).text(" screen=").decimal(state[0]).text(" lives=").decimal(state[1]).text(" score=");
    for (const std::uint8_t digit : state.subspan(2, score_digits)) line.decimal(digit);
    line.text(" vars=");
    for (const vm::Variable* letter : letters_) line.hexadecimal(letter == nullptr ? 0 : machine.read(*letter), 2);
    describe_sprites(state.subspan(2 + score_digits), line.text(" sprites="));
    if (machine.read(*has_map_) != 0) {
        line.text(" map=").hexadecimal(checksum(machine.bytes(*map_)), 8);
        line.text(" scr=").hexadecimal(checksum(machine.bytes(*screen_)), 8);
    }
    return line.finished();
}

}  // namespace pulo::targets::host
