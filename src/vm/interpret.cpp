// The interpreter's loop. It trusts its program, as a CPU does: `translate` has made every cell and row valid, and
// the front end has checked every index.
#include <algorithm>
#include <bit>
#include <cstring>

#include "ir/evaluate.hpp"
#include "vm/machine.hpp"

namespace pulo::vm {
namespace {

static_assert(std::endian::native == std::endian::little, "cells double as little-endian variables");

constexpr std::uint16_t wrap(std::uint32_t value) { return static_cast<std::uint16_t>(value); }

std::uint16_t word_at(const std::uint8_t* row, std::size_t element) {
    std::uint16_t value = 0;
    std::memcpy(&value, row + 2 * element, 2);
    return value;
}

}  // namespace

// One function with one switch, so that the machine's state stays in the host's registers.
// NOLINTNEXTLINE(readability-function-size)
Machine::Halt Machine::execute(std::uint32_t budget) {
    const Instruction* const code = program_->code.data();
    std::uint8_t* const memory = storage();
    std::uint16_t* const cell = cells();
    const Instruction* next = code + next_;
    const auto address = [code](const Instruction* at) { return static_cast<CodeAddress>(at - code); };
    const auto halt_at = [this, address](const Instruction* at, Halt halt) {
        next_ = address(at);
        return halt;
    };

    for (; budget != 0; --budget) {
        const Instruction& now = *next++;
        const std::uint32_t b = cell[now.b];
        switch (now.opcode) {
            case Opcode::finish: return halt_at(&now, Halt::finished);
            case Opcode::move: cell[now.a] = wrap(b); break;
            case Opcode::add: cell[now.a] = wrap((b + cell[now.c]) & now.number); break;
            case Opcode::subtract: cell[now.a] = wrap((b - cell[now.c]) & now.number); break;
            case Opcode::multiply: cell[now.a] = wrap((b * cell[now.c]) & now.number); break;
            case Opcode::bit_and: cell[now.a] = wrap(b & cell[now.c]); break;
            case Opcode::bit_or: cell[now.a] = wrap(b | cell[now.c]); break;
            case Opcode::bit_xor: cell[now.a] = wrap(b ^ cell[now.c]); break;
            case Opcode::shift_left: cell[now.a] = wrap((b << cell[now.c]) & now.number); break;
            case Opcode::shift_right: cell[now.a] = wrap(b >> cell[now.c]); break;
            case Opcode::pair: cell[now.a] = wrap(b | std::uint32_t{cell[now.c]} << 8); break;
            case Opcode::evaluate:
                cell[now.a] = ir::evaluate(static_cast<ir::Op>(low_byte(now.number)),
                                           static_cast<ir::Type>(high_byte(now.number)), wrap(b), cell[now.c]);
                break;

            case Opcode::load_byte: cell[now.a] = memory[now.number + b]; break;
            case Opcode::load_word: cell[now.a] = word_at(memory + now.number, b); break;
            case Opcode::store_byte: memory[now.number + b] = low_byte(cell[now.a]); break;
            case Opcode::store_word: std::memcpy(memory + now.number + std::size_t{2} * b, cell + now.a, 2); break;
            case Opcode::poke:
                if (!is_variable(b)) return halt_at(&now, Halt::bad_address);
                memory[b] = low_byte(cell[now.a]);
                break;
            case Opcode::check:
                if (b >= cell[now.c]) return halt_at(&now, Halt::bad_index);
                break;

            case Opcode::jump: next = code + now.number; break;
            case Opcode::jump_equal:
                if (b == cell[now.c]) next = code + now.number;
                break;
            case Opcode::jump_not_equal:
                if (b != cell[now.c]) next = code + now.number;
                break;
            case Opcode::jump_less:
                if (b < cell[now.c]) next = code + now.number;
                break;
            case Opcode::jump_at_least:
                if (b >= cell[now.c]) next = code + now.number;
                break;
            case Opcode::jump_less_signed:
                if (wrap(b ^ now.a) < wrap(cell[now.c] ^ now.a)) next = code + now.number;
                break;
            case Opcode::jump_at_least_signed:
                if (wrap(b ^ now.a) >= wrap(cell[now.c] ^ now.a)) next = code + now.number;
                break;
            case Opcode::jump_any_bits:
                if ((b & cell[now.c]) != 0) next = code + now.number;
                break;
            case Opcode::jump_no_bits:
                if ((b & cell[now.c]) == 0) next = code + now.number;
                break;
            case Opcode::select:
                next = code + program_->jump_tables[now.number + std::min<std::uint32_t>(b, now.c)];
                break;

            case Opcode::call:
                cell[now.c] = wrap(b);
                returns_.push_back(address(next));
                next = code + now.number;
                break;
            case Opcode::leave:
                next = code + returns_.back();
                returns_.pop_back();
                cell[next[-1].a] = wrap(b);
                break;
            case Opcode::push: pushed_.push_back(wrap(b)); break;
            case Opcode::pop:
                cell[now.a] = pushed_.back();
                pushed_.pop_back();
                break;
            case Opcode::call_import:
                if (!call_import(now)) return halt_at(&now, Halt::missing_function);
                break;
            case Opcode::begin_tick: return halt_at(next, Halt::tick);
            case Opcode::wait_frame: return halt_at(next, Halt::frame);
            case Opcode::read_keys: cell[now.a] = keys_; break;
        }
    }
    return halt_at(next, Halt::out_of_budget);
}

}  // namespace pulo::vm
