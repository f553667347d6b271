// A game as the VM runs it: plain data, which needs nothing of the compiler.
//
// A machine's memory is one row of bytes. The first 64K are the address space, where exposed globals lie. Then come
// the other arrays, and last the cells: 16-bit numbers that instructions name directly. Single variables, each
// function's registers and the constants are all cells.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "base/sources.hpp"
#include "vm/bytecode.hpp"

namespace pulo::vm {

constexpr std::uint32_t address_space = 0x10000;

/// A global, constant or not. Its elements lie in order, little-endian.
struct Variable {
    std::string name;
    std::uint32_t offset = 0;  ///< in memory; for an exposed global, also its address
    std::uint32_t length = 1;
    std::uint8_t width = 1;  ///< bytes in an element
    bool constant = false;
    bool saved = false;
};

/// An exported function.
struct Entry {
    std::string name;
    CodeAddress start = 0;
    std::vector<Cell> parameters;
};

/// A function that the host must supply.
struct Import {
    std::string name;
    Span span;
    std::vector<Cell> parameters;
};

/// An instruction at which the machine can stop, or to which a call returns.
struct Site {
    CodeAddress address = 0;
    Span span;
    std::vector<Cell> live;  ///< the registers that matter after it, if time can pass in it
};

struct Extent {
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
};

struct Segment {
    std::uint32_t offset = 0;
    Bytes bytes;
};

struct Program {
    std::vector<Instruction> code;
    std::vector<CodeAddress> jump_tables;
    std::vector<Site> sites;  ///< by address

    std::uint32_t memory_size = address_space;
    std::uint32_t cells_offset = address_space;
    std::vector<Segment> initial;  ///< the rest starts as zero
    std::vector<Extent> state;     ///< where the variables are

    std::vector<Variable> variables;  ///< by name
    std::vector<Entry> entries;
    std::vector<Import> imports;  ///< all but `begin_tick`, `wait_frame` and `read_keys`, which are built in

    /// Null if there is none.
    const Variable* find_variable(std::string_view name) const;
    const Entry* find_entry(std::string_view name) const;
};

Bytes serialise(const Program& program);

/// Reads what `serialise` wrote, in this version of Pulo. Gives nothing if the bytes are cut short or damaged.
std::optional<Program> deserialise(ByteView bytes);

}  // namespace pulo::vm
