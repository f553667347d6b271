// Pulo's intermediate form: a whole program in SSA, over bytes and 16-bit words.
//
// Memory is abstract. A global is one row of numbers that `load` and `store` index, so an array of records arrives
// as one global for each field, and a back end may place, split and interleave them as it likes. Only `exposed`
// globals have addresses, and only `peek`, `poke` and external functions can reach them by address.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/sources.hpp"
#include "base/table.hpp"

namespace pulo::ir {

enum class ValueId : std::uint32_t {};
enum class BlockId : std::uint32_t { entry = 0 };
enum class GlobalId : std::uint32_t {};
enum class FunctionId : std::uint32_t {};

/// Signs belong to operations, not to types. A truth value is a byte of 0 or 1.
enum class Type : std::uint8_t { none, byte, word };

enum class Op : std::uint8_t {
    // These three belong to no block, and may be used anywhere in their function.
    constant,   // `number`
    parameter,  // the `number`th
    address,    // of `global`, which is exposed, plus `number` bytes

    phi,  // one operand for each of the block's predecessors, in their order

    // Two operands of the result's type. All wrap. x / 0 is 0, and x % 0 is x.
    add,
    subtract,
    multiply,
    divide_unsigned,
    remainder_unsigned,
    bit_and,
    bit_or,
    bit_xor,

    // The count is a byte. A count of the width or more shifts everything out.
    shift_left,
    shift_right_unsigned,
    shift_right_signed,

    // Two operands of one type; the result is a truth value.
    equal,
    not_equal,
    less_unsigned,
    at_least_unsigned,
    less_signed,
    at_least_signed,

    low,   // byte of a word
    high,  // byte of a word
    pair,  // the word made of (low, high)

    // The index is absent if the length is 1, a byte if it is at most 256, and otherwise a word. It is in range.
    load,   // `global`[index]
    store,  // (value, index)
    peek,   // the byte at (address)
    poke,   // (value, address)

    call,   // `callee`(operands...)
    check,  // (index, length), both words: the VM stops at `span` unless index < length, unsigned. Host only.

    // Each block ends with one of these.
    jump,    // to successor 0
    branch,  // (byte): to successor 0 unless it is zero, else to successor 1
    select,  // (byte): to successor n if it equals the block's `cases[n]`, else to the last successor
    leave,   // (result), if the function has one
};

struct Instruction {
    Op op = Op::constant;
    Type type = Type::none;
    std::uint16_t number = 0;
    GlobalId global{};
    FunctionId callee{};
    std::vector<ValueId> operands;
    Span span;
};

struct Block {
    std::vector<ValueId> code;  ///< phis first, the terminator last
    /// One entry for each edge, so a block may stand here twice. Phis then agree on both.
    std::vector<BlockId> predecessors;
    std::vector<BlockId> successors;
    std::vector<std::uint8_t> cases;
};

/// A function that is not in the IR: C++ on the host, which finds it by name, or assembly on a machine.
/// It may read and write every exposed global, and never calls back.
struct External {
    /// The assembly is text with the addresses of globals and of other assembly functions set into it.
    using Piece = std::variant<std::string, GlobalId, FunctionId>;

    std::vector<Piece> assembly;
    Span assembly_span;                  ///< of the text, whose first line is the line on which this span starts
    std::vector<std::string> registers;  ///< one for each parameter: "a", "hl"
    std::string result_register;         ///< for a truth value, also a condition: "z", "nz", "carry", "nc"
    std::vector<std::string> keeps;      ///< registers that it leaves as they were
    bool waits = false;                  ///< time passes in it, so it also reads every observed global
    std::optional<std::uint16_t> at;     ///< a fixed address; the function is then kept even if nothing uses it
};

enum class Heat : std::uint8_t { cold, normal, hot };

/// Calls may form cycles, whose depth the front end has bounded. A value that is live across a call that can come
/// back into its own function must be saved by whoever executes the IR.
struct Function {
    std::string name;  ///< unique in the module
    Span span;
    std::vector<Type> parameters;
    Type result = Type::none;
    Heat heat = Heat::normal;
    bool always_inline = false;
    /// Something outside may call it or look for it by name: it stays whole, with its signature, and on leaving it
    /// every observed global is up to date.
    bool exported = false;
    /// How many of its calls can be under way at once, not counting one that is turned back, or 0 if it sets no bound.
    /// Each cycle of calls has a function that does.
    std::uint8_t depth = 0;
    std::optional<External> external;  ///< if so, it has no blocks

    Table<ValueId, Instruction> values;
    Table<BlockId, Block> blocks;
};

/// A starting value: `number`, plus the address of `base`. In a row of bytes it is the low byte, or the high.
struct Datum {
    std::uint16_t number = 0;
    std::optional<GlobalId> base;
    bool high = false;

    bool operator==(const Datum&) const = default;
};

struct Global {
    std::string name;  ///< unique in the module; the game's own globals have their plain names
    Span span;
    Type type = Type::byte;
    std::uint32_t length = 1;
    std::vector<Datum> initial;  ///< `length` of them, or none for all zeros
    /// Fields of one array of records, or of the actors, share a group and are indexed alike. 0 is no group.
    std::uint32_t group = 0;
    bool constant = false;
    /// Someone outside reads it by name whenever the game waits: it keeps its width, and its stores.
    bool observed = false;
    /// Its address is used, so its elements lie in order, little-endian.
    bool exposed = false;
    bool saved = false;  ///< kept between plays; also observed and exposed
    std::uint16_t alignment = 1;
    /// Hardware or driver memory at a fixed address: exposed, never initialised, and every access really happens.
    std::optional<std::uint16_t> at;
};

struct Module {
    Table<GlobalId, Global> globals;
    /// Exported: "main", and on a machine the assembly function "boot", which sets things up and calls it.
    Table<FunctionId, Function> functions;
};

}  // namespace pulo::ir
