#include "support/tape_reader.hpp"

#include <functional>
#include <numeric>
#include <stdexcept>
#include <string>

namespace pulo::support {
namespace {

std::uint16_t word_at(ByteView bytes, std::size_t at) { return low_word(bytes[at] | bytes[at + 1] << 8); }

/// The number in `TOKEN VAL "123"`.
std::uint16_t number_after(ByteView program, char token) {
    const std::string opening{token, '\xB0', '"'};
    const std::size_t at = as_text(program).find(opening);
    if (at == std::string_view::npos) throw std::runtime_error("the tape's loader lacks CLEAR or USR");
    return low_word(std::stoi(std::string(as_text(program).substr(at + opening.size()))));
}

/// Takes the first block off `tape`: a flag byte, then the data.
ByteView next_block(ByteView& tape) {
    const std::size_t length = tape.size() >= 2 ? word_at(tape, 0) : 0;
    if (length < 2 || length + 2 > tape.size()) throw std::runtime_error("the tape is cut short");
    const ByteView block = tape.subspan(2, length);
    tape = tape.subspan(2 + length);
    if (std::accumulate(block.begin(), block.end(), 0, std::bit_xor()) != 0) {
        throw std::runtime_error("a block of the tape has a wrong checksum");
    }
    return block.first(length - 1);
}

}  // namespace

LoadedTape read_tape(ByteView tape) {
    constexpr std::uint16_t basic_start = 23755;
    constexpr std::size_t header_size = 18;
    LoadedTape loaded;
    while (!tape.empty()) {
        const ByteView header = next_block(tape);
        if (header[0] != 0 || header.size() != header_size) {
            loaded.headerless.emplace_back(header.begin() + 1, header.end());
            continue;
        }
        const ByteView data = next_block(tape).subspan(1);
        if (data.size() != word_at(header, 12)) throw std::runtime_error("a block is not as long as its header says");
        const bool is_basic = header[1] == 0;
        loaded.blocks.push_back({is_basic ? basic_start : word_at(header, 14), {data.begin(), data.end()}});
        if (!is_basic) continue;
        loaded.entry = number_after(data, '\xC0');
        loaded.stack_top = number_after(data, '\xFD');
    }
    if (loaded.entry == 0) throw std::runtime_error("the tape has no loader");
    return loaded;
}

}  // namespace pulo::support
