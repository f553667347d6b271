// The VM's instructions. `a`, `b` and `c` are cells, in which a byte is always kept with its upper half zero.
#pragma once

#include <cstdint>

namespace pulo::vm {

using Cell = std::uint16_t;
using CodeAddress = std::uint32_t;

enum class Opcode : std::uint8_t {
    finish,  // the outermost function has left
    move,    // a = b

    // a = (b OP c) & number
    add,
    subtract,
    multiply,
    bit_and,
    bit_or,
    bit_xor,

    shift_left,   // a = (b << c) & number, where c is below 16
    shift_right,  // a = b >> c, likewise
    pair,         // a = b | c << 8
    evaluate,     // a = b OP c, where `number` holds an `ir::Op` and above it an `ir::Type`

    load_byte,  // a = the row at `number`[b]
    load_word,
    store_byte,  // the row at `number`[b] = a
    store_word,
    poke,   // the byte at address b = a, which must belong to a variable
    check,  // stop unless b < c

    // Go to `number` if b OP c.
    jump,
    jump_equal,
    jump_not_equal,
    jump_less,
    jump_at_least,
    jump_less_signed,  // after flipping the sign bit that `a` itself is
    jump_at_least_signed,
    jump_any_bits,
    jump_no_bits,
    select,  // go to `jump_tables[number + min(b, c)]`, where `c` is itself a number

    call,         // c = b, then call `number`; its result goes to a
    leave,        // with the result b
    push,         // save b, round a call that can come back
    pop,          // restore a
    call_import,  // a = `imports[number]`(), within the mask that `c` itself is
    begin_tick,
    wait_frame,
    read_keys,  // to a
};

struct Instruction {
    Opcode opcode = Opcode::finish;
    Cell a = 0;
    Cell b = 0;
    Cell c = 0;
    std::uint32_t number = 0;
};

/// Every program has `finish` here.
constexpr CodeAddress finish_address = 1;

constexpr bool is_jump(Opcode opcode) { return opcode >= Opcode::jump && opcode <= Opcode::jump_no_bits; }

}  // namespace pulo::vm
