#include "asm/instruction_set.hpp"

#include <fmt/core.h>

#include <utility>

#include "asm/forms.hpp"
#include "asm/program.hpp"
#include "base/table.hpp"

namespace pulo::assembly {
namespace {

using Kind = Operand::Kind;

constexpr std::uint8_t ix_prefix = 0xDD;
constexpr std::uint8_t iy_prefix = 0xFD;
constexpr std::uint8_t bits_prefix = 0xCB;
constexpr std::uint8_t extended_prefix = 0xED;

/// An instruction as the Z80 sees it: one on HL, perhaps after a prefix that puts IX or IY in HL's place.
struct Match {
    std::array<Operand, 2> operands;
    std::uint8_t index_prefix = 0;
    std::optional<Value> displacement;
    const Form* form = nullptr;
};

struct IndexRegister {
    Register name;
    Register stands_for;
    std::uint8_t prefix;
};

constexpr IndexRegister index_registers[] = {
    {Register::ix, Register::hl, ix_prefix}, {Register::ixh, Register::h, ix_prefix},
    {Register::ixl, Register::l, ix_prefix}, {Register::iy, Register::hl, iy_prefix},
    {Register::iyh, Register::h, iy_prefix}, {Register::iyl, Register::l, iy_prefix},
};

/// Fails where the prefix would also change an operand that really means H, L or HL.
bool remove_index_registers(Match& match) {
    bool real_half = false;
    bool real_pair = false;
    int replaced = 0;
    for (Operand& operand : match.operands) {
        if (operand.kind != Kind::reg && operand.kind != Kind::indirect) continue;
        real_half |= operand.reg == Register::h || operand.reg == Register::l;
        real_pair |= operand.reg == Register::hl;
        if (operand.reg < Register::ixh) continue;
        for (const IndexRegister& candidate : index_registers) {
            if (operand.reg != candidate.name) continue;
            if (replaced++ > 0 && match.index_prefix != candidate.prefix) return false;
            match.index_prefix = candidate.prefix;
            operand.reg = candidate.stands_for;
            if (operand.kind == Kind::indirect) match.displacement = std::exchange(operand.value, {});
        }
    }
    if (replaced == 0) return true;
    return !real_pair && (match.displacement ? replaced == 1 : !real_half);
}

bool takes_index_prefix(const Form& form, const Match& match) {
    const std::uint8_t prefix = high_byte(form.opcode);
    if (form.shapes[0] == Shape::via_hl) return match.displacement == number(0);
    if (prefix == bits_prefix) return match.displacement.has_value();
    return prefix != extended_prefix && form.shapes[0] != Shape::de;
}

/// The operands of the shapes from `Shape::a` to `Shape::via_hl`.
constexpr Operand implied_operands[] = {
    Register::a,     Register::i,         Register::r,           Register::de,     Register::hl,     Register::sp,
    Register::af,    Register::af_shadow, at(Register::bc),      at(Register::de), at(Register::hl), at(Register::sp),
    at(Register::c), at(Register::hl_up), at(Register::hl_down), at(Register::hl),
};

bool has_shape(const Operand& operand, Shape shape) {
    const bool is_register = operand.kind == Kind::reg;
    const bool is_common_pair = is_register && operand.reg >= Register::bc && operand.reg <= Register::hl;
    switch (shape) {
        case Shape::none: return operand.kind == Kind::none;
        case Shape::source:
        case Shape::destination: return is_register && operand.reg <= Register::a;
        case Shape::pair: return is_common_pair || operand == Register::sp;
        case Shape::stacked_pair: return is_common_pair || operand == Register::af;
        case Shape::condition: return operand.kind == Kind::condition;
        case Shape::short_condition: return operand.kind == Kind::condition && operand.condition <= Condition::c;
        case Shape::bit_number:
        case Shape::restart:
        case Shape::mode:
        case Shape::byte:
        case Shape::signed_byte:
        case Shape::word:
        case Shape::relative: return operand.kind == Kind::immediate;
        case Shape::address:
        case Shape::port:
        case Shape::high_address: return operand.kind == Kind::memory;
        case Shape::stack_offset: return operand.kind == Kind::stack;
        default: return operand == implied_operands[index(shape) - index(Shape::a)];
    }
}

Timing timing_of(const Form& form, Cpu cpu) { return cpu == Cpu::z80 ? form.z80 : form.sm83; }

std::optional<Match> find_form(Cpu cpu, const Instruction& instruction) {
    Match match{instruction.operands};
    if (cpu == Cpu::z80 && !remove_index_registers(match)) return std::nullopt;
    for (const Form& form : forms_of(instruction.mnemonic)) {
        if (timing_of(form, cpu).cycles == 0) continue;
        if (!has_shape(match.operands[0], form.shapes[0]) || !has_shape(match.operands[1], form.shapes[1])) continue;
        if (match.index_prefix != 0 && !takes_index_prefix(form, match)) continue;
        if (form.shapes[0] == Shape::via_hl) match.displacement.reset();
        match.form = &form;
        return match;
    }
    return std::nullopt;
}

int bytes_after_opcode(Shape shape) {
    if (shape == Shape::word || shape == Shape::address) return 2;
    return shape >= Shape::byte ? 1 : 0;
}

int size_of(const Match& match) {
    const Form& form = *match.form;
    return (form.opcode > 0xFF ? 2 : 1) + (match.index_prefix != 0 ? 1 : 0) + (match.displacement ? 1 : 0) +
           bytes_after_opcode(form.shapes[0]) + bytes_after_opcode(form.shapes[1]);
}

/// Adding the displacement takes 8 T-states, which partly overlap with reading any byte that comes after it.
int index_cycles(const Match& match) {
    if (!match.displacement) return match.index_prefix != 0 ? 4 : 0;
    if (high_byte(match.form->opcode) == bits_prefix) return 8;
    return match.form->shapes[1] == Shape::byte ? 9 : 12;
}

struct Limits {
    std::int32_t least;
    std::int32_t most;
};

Limits limits_of(Shape shape) {
    switch (shape) {
        case Shape::bit_number: return {0, 7};
        case Shape::restart: return {0, 0x38};
        case Shape::mode: return {0, 2};
        case Shape::byte: return {-128, 255};
        case Shape::port: return {0, 255};
        case Shape::high_address: return {high_page, 0xFFFF};
        case Shape::signed_byte:
        case Shape::stack_offset:
        case Shape::relative: return {-128, 127};
        default: return {-0x8000, 0xFFFF};
    }
}

Result<void> check_range(Shape shape, std::int32_t value) {
    const auto [least, most] = limits_of(shape);
    if (shape == Shape::restart && value % 8 != 0) return failure("'rst' needs a multiple of 8");
    if (value >= least && value <= most) return {};
    if (shape == Shape::relative) return failure(fmt::format("a jump of {} bytes is too far; use 'jump'", value));
    return failure(fmt::format("{} does not fit here; it must be from {} to {}", value, least, most));
}

int opcode_bits(Shape shape, const Operand& operand, std::int32_t value) {
    const int name = static_cast<int>(operand.reg);
    const int byte_register = operand.reg == Register::a ? 7 : name;
    switch (shape) {
        case Shape::source: return byte_register;
        case Shape::destination: return byte_register << 3;
        case Shape::pair:
        case Shape::stacked_pair: return std::min(name - static_cast<int>(Register::bc), 3) << 4;
        case Shape::condition:
        case Shape::short_condition: return static_cast<int>(operand.condition) << 3;
        case Shape::bit_number: return value << 3;
        case Shape::restart: return value;
        case Shape::mode: return value == 0 ? 0 : (value + 1) << 3;
        default: return 0;
    }
}

Result<void> append_number(Shape shape, std::int32_t value, Bytes& out) {
    for (int n = 0; n < bytes_after_opcode(shape); ++n) out.push_back(low_byte(value >> (8 * n)));
    return check_range(shape, value);
}

}  // namespace

std::optional<Cost> cost_of(Cpu cpu, const Instruction& instruction) {
    switch (instruction.mnemonic) {
        case Mnemonic::label:
        case Mnemonic::align: return Cost{};
        case Mnemonic::db: return Cost{1};
        case Mnemonic::dw: return Cost{2};
        case Mnemonic::ds: return Cost{instruction.operands[0].value.offset};
        default: break;
    }
    const auto match = find_form(cpu, instruction);
    if (!match) return std::nullopt;
    const Timing timing = timing_of(*match->form, cpu);
    const int cycles = timing.cycles + index_cycles(*match);
    return Cost{size_of(*match), cycles, timing.taken != 0 ? timing.taken : cycles};
}

Result<void> encode(Cpu cpu, const Instruction& instruction, std::int32_t address, const Resolver& resolve,
                    Bytes& out) {
    if (instruction.mnemonic == Mnemonic::db || instruction.mnemonic == Mnemonic::dw) {
        const Shape shape = instruction.mnemonic == Mnemonic::db ? Shape::byte : Shape::word;
        return append_number(shape, resolve(instruction.operands[0].value), out);
    }
    const auto match = find_form(cpu, instruction);
    if (!match) return failure("this CPU has no such instruction");

    int opcode = low_byte(match->form->opcode);
    Bytes tail;
    for (std::size_t n = 0; n < match->operands.size(); ++n) {
        const Shape shape = match->form->shapes[n];
        const std::int32_t origin = shape == Shape::relative ? address + size_of(*match) : 0;
        const std::int32_t value = calculate(Formula::Operator::subtract, resolve(match->operands[n].value), origin);
        if (auto fits = append_number(shape, value, tail); !fits) return fits;
        opcode |= opcode_bits(shape, match->operands[n], value);
    }

    const std::uint8_t prefix = high_byte(match->form->opcode);
    if (match->index_prefix != 0) out.push_back(match->index_prefix);
    if (prefix != 0) out.push_back(prefix);
    // The displacement is always the third byte, even where that puts it before the opcode.
    const bool opcode_last = match->displacement && prefix == bits_prefix;
    if (!opcode_last) out.push_back(low_byte(opcode));
    if (match->displacement) {
        if (auto fits = append_number(Shape::signed_byte, resolve(*match->displacement), out); !fits) return fits;
    }
    if (opcode_last) out.push_back(low_byte(opcode));
    out.insert(out.end(), tail.begin(), tail.end());
    return {};
}

}  // namespace pulo::assembly
