#include "targets/zx/tape_file.hpp"

#include <fmt/core.h>

#include <functional>
#include <numeric>
#include <string>

#include "targets/machine/title.hpp"

namespace pulo::targets::zx {
namespace {

enum class FileType : std::uint8_t { program = 0, code = 3 };
enum class BlockFlag : std::uint8_t { header = 0, data = 0xFF };

namespace keyword {
constexpr char border = '\xE7';
constexpr char clear = '\xFD';
constexpr char code = '\xAF';
constexpr char load = '\xEF';
constexpr char poke = '\xF4';
constexpr char randomize = '\xF9';
constexpr char usr = '\xC0';
constexpr char val = '\xB0';
}  // namespace keyword

constexpr std::uint16_t loader_line = 10;

void append_word(Bytes& bytes, std::size_t word) {
    bytes.push_back(static_cast<std::uint8_t>(word));
    bytes.push_back(static_cast<std::uint8_t>(word >> 8));
}

void append_block(Bytes& tape, BlockFlag flag, ByteView data) {
    const auto first = static_cast<std::uint8_t>(flag);
    append_word(tape, data.size() + 2);
    tape.push_back(first);
    tape.insert(tape.end(), data.begin(), data.end());
    tape.push_back(std::accumulate(data.begin(), data.end(), first, std::bit_xor<std::uint8_t>()));
}

/// Ten characters. Above ASCII a Spectrum has keywords.
std::string file_name(std::string_view title) {
    std::string name = plain_title(title);
    name.resize(10, ' ');
    return name;
}

/// `start` is a program's first line to run, or the address of code.
void append_file(Bytes& tape, FileType type, const std::string& name, std::uint16_t start, ByteView data) {
    constexpr std::size_t unused_parameter = 0x8000;
    Bytes header{static_cast<std::uint8_t>(type)};
    for (const std::uint8_t letter : as_bytes(name)) header.push_back(letter);
    append_word(header, data.size());
    append_word(header, start);
    append_word(header, type == FileType::program ? data.size() : unused_parameter);
    append_block(tape, BlockFlag::header, header);
    append_block(tape, BlockFlag::data, data);
}

/// VAL "123" is three bytes shorter than 123, which BASIC stores twice.
std::string basic_number(int value) { return fmt::format("{}\"{}\"", keyword::val, value); }

Bytes basic_loader(const TapeContents& contents) {
    const std::string load_code = fmt::format("{}\"\"{}:", keyword::load, keyword::code);
    std::string line = keyword::clear + basic_number(contents.code.front().address - 1) + ':';
    if (contents.screen) {
        // The poke leads the screen channel's output to a RET, in every ROM, so that no file name spoils the picture.
        line += keyword::border + basic_number(0) + ':';
        line += keyword::poke + basic_number(23739) + ',' + basic_number(111) + ':' + load_code;
    }
    for (std::size_t block = 0; block < contents.code.size(); ++block) line += load_code;
    line += fmt::format("{}{}{}\r", keyword::randomize, keyword::usr, basic_number(contents.entry));

    Bytes program{high_byte(loader_line), low_byte(loader_line)};
    append_word(program, line.size());
    for (const std::uint8_t token : as_bytes(line)) program.push_back(token);
    return program;
}

}  // namespace

Bytes write_tape(const TapeContents& contents) {
    const std::string name = file_name(contents.title);
    Bytes tape;
    append_file(tape, FileType::program, name, loader_line, basic_loader(contents));
    if (contents.screen) append_file(tape, FileType::code, name, contents.screen->address, contents.screen->bytes);
    for (const CodeBlock& block : contents.code) append_file(tape, FileType::code, name, block.address, block.bytes);
    return tape;
}

}  // namespace pulo::targets::zx
