#include "codegen/op.hpp"

#include "asm/instruction_set.hpp"

namespace pulo::codegen {
namespace {

using assembly::Cpu;
using assembly::Register;
using Form = Arg::Form;

constexpr std::size_t form_count = index(Form::count);
constexpr std::size_t mnemonic_count = index(Mnemonic::label);

enum class Use : std::uint8_t { writes_to, reads_to, changes_to };

struct Behaviour {
    Use use = Use::changes_to;
    Mask reads = 0;
    Mask writes = both_flags;
};

constexpr Behaviour behaviour_of(Mnemonic mnemonic) {
    switch (mnemonic) {
        case Mnemonic::ld:
        case Mnemonic::pop: return {Use::writes_to, 0, 0};
        case Mnemonic::push: return {Use::reads_to, 0, 0};
        case Mnemonic::cp: return {Use::reads_to};
        case Mnemonic::bit: return {Use::reads_to, 0, zero_flag};
        case Mnemonic::set:
        case Mnemonic::res:
        case Mnemonic::ex:
        case Mnemonic::cpl: return {Use::changes_to, 0, 0};
        case Mnemonic::inc:
        case Mnemonic::dec: return {Use::changes_to, 0, zero_flag};
        case Mnemonic::adc:
        case Mnemonic::sbc:
        case Mnemonic::rl:
        case Mnemonic::rr:
        case Mnemonic::rla:
        case Mnemonic::rra: return {Use::changes_to, carry_flag};
        case Mnemonic::scf: return {Use::reads_to, 0, carry_flag};
        case Mnemonic::ccf: return {Use::reads_to, carry_flag, carry_flag};
        default: return {};
    }
}

/// Whether the assembler's spelling leaves A out.
constexpr bool implies_a(Mnemonic mnemonic) {
    switch (mnemonic) {
        case Mnemonic::sub:
        case Mnemonic::and_:
        case Mnemonic::or_:
        case Mnemonic::xor_:
        case Mnemonic::cp:
        case Mnemonic::cpl:
        case Mnemonic::neg:
        case Mnemonic::rla:
        case Mnemonic::rra:
        case Mnemonic::rlca:
        case Mnemonic::rrca: return true;
        default: return false;
    }
}

assembly::Operand to_operand(const Arg& arg, bool from_iy, const Locator& locate) {
    constexpr std::array singles{Register::b, Register::c, Register::d,   Register::e,  Register::h,
                                 Register::l, Register::a, Register::ixh, Register::ixl};
    constexpr std::array pairs{Register::bc, Register::de, Register::hl, Register::af};
    if (!arg.exists()) return {};
    if (arg.is_register()) return singles[arg.reg];
    if (arg.is_pair()) return arg.reg == IXH ? Register::ix : pairs[arg.reg / 2U];
    if (arg.form == Form::at_hl_up) return assembly::at(Register::hl_up);
    if (arg.form == Form::at_hl_down) return assembly::at(Register::hl_down);
    if (arg.is_indirect()) return assembly::at(pairs[arg.reg / 2U]);
    if (arg.form == Form::at_ix) return assembly::at(Register::ix, locate(arg, true).offset);
    if (!arg.is_memory()) return locate(arg, false);
    if (from_iy && arg.form == Form::near) return assembly::at(Register::iy, locate(arg, true).offset);
    return assembly::at(locate(arg, false));
}

}  // namespace

Mask flags_written(const Op& op, Cpu cpu) {
    const Mask flags = behaviour_of(op.mnemonic).writes;
    if (op.to.is_pair()) {
        if (op.mnemonic == Mnemonic::add) return carry_flag;
        return op.mnemonic == Mnemonic::inc || op.mnemonic == Mnemonic::dec ? 0 : flags;
    }
    const bool turns_a = op.mnemonic == Mnemonic::rla || op.mnemonic == Mnemonic::rra ||
                         op.mnemonic == Mnemonic::rlca || op.mnemonic == Mnemonic::rrca;
    return turns_a && cpu == Cpu::z80 ? carry_flag : flags;
}

Touches touches(const Op& op, Cpu cpu) {
    const Behaviour behaviour = behaviour_of(op.mnemonic);
    Touches found{behaviour.reads | op.from.registers(), flags_written(op, cpu)};
    const bool only_tests = (op.mnemonic == Mnemonic::or_ || op.mnemonic == Mnemonic::and_) && op.from.is(A);
    found.reads_to = behaviour.use != Use::writes_to || op.guard;
    found.writes_to = behaviour.use != Use::reads_to && !only_tests;
    if (found.reads_to || op.to.is_memory()) found.reads |= op.to.registers();
    if (found.writes_to && !op.to.is_memory()) found.writes |= op.to.registers();
    if (op.mnemonic == Mnemonic::ex) found.writes |= op.from.registers();
    if (op.from.is(A) && (op.mnemonic == Mnemonic::xor_ || op.mnemonic == Mnemonic::sbc)) found.reads &= ~bit(A);
    for (const Form form : {op.to.form, op.from.form}) {
        if (form == Form::at_hl_up || form == Form::at_hl_down) found.writes |= pair_bits(H);
    }
    if (op.guard) found.reads |= flag_of(*op.guard) | found.writes;
    return found;
}

assembly::Instruction to_instruction(const Op& op, Cpu cpu, const Locator& locate) {
    const auto is_whole = [](const Arg& arg) { return arg.is(A) || arg.is_pair(); };
    const bool is_absolute = op.mnemonic == Mnemonic::ld && (is_whole(op.to) || is_whole(op.from));
    const bool from_iy = cpu == Cpu::z80 && !is_absolute;
    const assembly::Operand to = to_operand(op.to, from_iy, locate);
    const assembly::Operand from = to_operand(op.from, from_iy, locate);
    if (implies_a(op.mnemonic)) return {op.mnemonic, {from}};
    return {op.mnemonic, names_bit(op.mnemonic) ? std::array{from, to} : std::array{to, from}};
}

Prices::Prices(Cpu cpu) : cpu_(cpu), known_(mnemonic_count * form_count * form_count) {}

Price Prices::operator()(const Op& op) {
    std::optional<Price>& known =
        known_[(index(op.mnemonic) * form_count + index(op.to.form)) * form_count + index(op.from.form)];
    if (!known) known = look_up(op);
    if (!op.guard || known->bytes == 0) return *known;
    constexpr int jump_bytes = 2;
    constexpr int jump_cycles = 10;  // between taken and not
    return {static_cast<std::uint8_t>(known->bytes + jump_bytes),
            static_cast<std::uint8_t>(jump_cycles + known->cycles / 2)};
}

Price Prices::look_up(Op op) const {
    if (implies_a(op.mnemonic) && !op.to.is(A)) return {};
    assembly::Instruction instruction = to_instruction(op, cpu_, [](const Arg&, bool) { return assembly::number(0); });
    if (op.mnemonic == Mnemonic::call) instruction.operands[0] = assembly::number(0);
    std::optional<assembly::Cost> cost = assembly::cost_of(cpu_, instruction);
    if (cost && cpu_ == Cpu::sm83 && (op.to.form == Form::near || op.from.form == Form::near)) {
        instruction.mnemonic = Mnemonic::ldh;
        cost = assembly::cost_of(cpu_, instruction);
    }
    return cost ? Price{static_cast<std::uint8_t>(cost->bytes), static_cast<std::uint8_t>(cost->cycles)} : Price{};
}

}  // namespace pulo::codegen
