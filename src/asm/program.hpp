// A whole program before linking: sections of instructions and data, and the symbols that tie them together.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "asm/instruction.hpp"
#include "base/table.hpp"

namespace pulo::assembly {

/// Arithmetic on values that only the linker knows.
struct Formula {
    enum class Operator : std::uint8_t {
        add,
        subtract,
        multiply,
        divide,
        remainder,
        shift_left,
        shift_right,
        bit_and,
        bit_or,
        bit_xor,
        equal,
        not_equal,
        less,
        at_most,
        greater,
        at_least,
    };

    Operator operation = Operator::add;
    Value left;
    Value right;
};

/// Division rounds down, as in Pulo. Comparisons give 0 or 1.
std::int32_t calculate(Formula::Operator operation, std::int32_t left, std::int32_t right);

/// Gets its value from a `label` in some section, or from its formula.
struct Symbol {
    std::string name;       ///< for listings and messages; may be empty
    bool exported = false;  ///< written to the .sym file
    std::optional<Formula> formula;
};

enum class SectionKind : std::uint8_t {
    code,
    constants,
    /// Zero when `initialise` is called. Only where the program is loaded into RAM may they hold other values.
    variables,
    high_ram,  ///< variables that `ldh` reaches
};

/// Bytes, for each kind of section.
using Sizes = std::array<std::int64_t, index(SectionKind::high_ram) + 1>;

/// When the best memory runs out, the coldest sections leave it first.
enum class Heat : std::uint8_t { cold, normal, hot };

/// One of several things that a section holds, for size reports.
struct Share {
    std::string part;
    std::string name;
    std::size_t weight = 0;
};

/// Bytes that stay together. Nothing may fall off the end of one, unless the next `follows` it.
struct Section {
    std::string name;  ///< of the function, table or variable, for size reports
    std::string part;  ///< what it counts towards there; if empty, the target works that out from `span`
    Span span;
    SectionKind kind = SectionKind::code;
    Heat heat = Heat::normal;

    std::uint16_t alignment = 1;              ///< a power of two
    std::optional<std::uint16_t> address;     ///< a fixed place, which may be outside every region (hardware)
    std::optional<std::uint8_t> page_offset;  ///< a fixed low byte of its address
    bool within_page = false;                 ///< all its bytes share their high byte
    /// It lies right after the section before it, which decides where both go; `within_page` then covers them all.
    bool follows = false;
    /// It starts exactly 256 bytes after the section before it does, so `inc h` steps from one to the other.
    bool next_page = false;

    std::vector<Instruction> code;
    std::vector<Share> shares;  ///< if any, reports divide its bytes among these
};

class Program {
public:
    explicit Program(Cpu processor) : cpu(processor) {}

    /// The one symbol that has this name everywhere, made on first use: a function, a global, `tick`, `initialise`.
    SymbolId global(std::string_view name);
    std::optional<SymbolId> find_global(std::string_view name) const;
    /// A new symbol that nothing can find by name.
    SymbolId local(std::string name = "");
    /// Gives a symbol a value in place of a label.
    void define(SymbolId symbol, Value value);

    Cpu cpu;
    Table<SymbolId, Symbol> symbols;
    std::vector<Section> sections;

private:
    std::map<std::string, SymbolId, std::less<>> globals_;
};

/// As the assembler reads it: "ld a, (score + 1)".
std::string to_text(const Instruction& instruction, const Program& program);

}  // namespace pulo::assembly
