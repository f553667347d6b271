#include "codegen/convention.hpp"

#include <algorithm>
#include <string_view>

#include "base/text.hpp"
#include "ir/ops.hpp"

namespace pulo::codegen {
namespace {

/// The registers that a name such as "hl" stands for, low byte first.
std::vector<Reg> registers_named(std::string_view name) {
    constexpr std::string_view letters = "bcdehla";
    if (name == "ix") return {IXL, IXH};
    std::vector<Reg> found;
    for (auto letter = name.rbegin(); letter != name.rend(); ++letter) {
        if (const std::size_t at = letters.find(*letter); at != std::string_view::npos)
            found.push_back(all_registers[at]);
    }
    return found;
}

bool mentions_ix(const ir::External& external) {
    return std::ranges::any_of(external.assembly, [](const ir::External::Piece& piece) {
        const auto* text = std::get_if<std::string>(&piece);
        if (text == nullptr) return false;
        const std::string lowered = lower_case(*text);
        for (std::size_t at = lowered.find("ix"); at != std::string::npos; at = lowered.find("ix", at + 1)) {
            if (at == 0 || lowered[at - 1] < 'a' || lowered[at - 1] > 'z') return true;
        }
        return false;
    });
}

Convention assembly_convention(const ir::External& external, bool uses_ix) {
    constexpr std::array<std::string_view, 4> conditions{"nz", "z", "nc", "carry"};
    Convention convention{.clobbers = uses_ix ? every_register : main_registers};
    for (const std::string& name : external.registers) {
        for (const Reg reg : registers_named(name)) convention.parameters.emplace_back(reg);
    }
    if (const auto* found = std::ranges::find(conditions, external.result_register); found != conditions.end()) {
        convention.answer = static_cast<Condition>(found - conditions.begin());
    } else {
        convention.results = registers_named(external.result_register);
    }
    for (const std::string& name : external.keeps) {
        for (const Reg reg : registers_named(name)) convention.clobbers &= ~bit(reg);
    }
    convention.clobbers |= convention.result_mask() & every_register;
    return convention;
}

/// If the function only ever gives truth values: the condition in which most of them turn up by themselves.
std::optional<Condition> natural_answer(const ir::Function& function, const Conventions& conventions) {
    std::vector<ir::ValueId> results;
    for (const ir::BlockId block : function.blocks.ids()) {
        const ir::Instruction& last = ir::terminator(function, block);
        if (last.op == ir::Op::leave) results.push_back(last.operands[0]);
    }
    std::array<int, 4> votes{0, 0, 0, 1};  // `scf` and `or a` make the carry best for constants
    const auto vote = [&](Condition condition) { votes[static_cast<std::size_t>(condition)] += 2; };
    ir::IdSet<ir::ValueId> seen;
    while (!results.empty()) {
        const ir::Instruction& result = function.values[results.back()];
        const bool is_new = seen.insert(results.back());
        results.pop_back();
        if (!is_new || (result.op == ir::Op::constant && result.number <= 1)) continue;
        if (result.op == ir::Op::phi) {
            results.insert(results.end(), result.operands.begin(), result.operands.end());
        } else if (ir::is_equality(result.op)) {
            vote(result.op == ir::Op::equal ? Condition::z : Condition::nz);
        } else if (ir::is_comparison(result.op)) {
            vote(result.op == ir::Op::less_unsigned || result.op == ir::Op::less_signed ? Condition::c : Condition::nc);
        } else if (result.op == ir::Op::call && conventions[result.callee].answer) {
            vote(*conventions[result.callee].answer);
        } else {
            return std::nullopt;
        }
    }
    return static_cast<Condition>(std::ranges::max_element(votes) - votes.begin());
}

}  // namespace

Mask Convention::parameter_mask() const {
    Mask mask = 0;
    for (const std::optional<Reg>& reg : parameters) mask |= reg ? bit(*reg) : 0;
    return mask;
}

Mask Convention::result_mask() const {
    Mask mask = answer ? flag_of(*answer) : 0;
    for (const Reg reg : results) mask |= bit(reg);
    return mask;
}

Conventions first_conventions(const ir::Module& module, const ir::CallGraph& calls) {
    Conventions conventions(module.functions.size());
    for (const ir::FunctionId id : calls.bottom_up) {
        const ir::Function& function = module.functions[id];
        Convention& convention = conventions[id];
        if (function.external) {
            const auto uses_ix = [&](ir::FunctionId callee) {
                return callee != id && has(conventions[callee].clobbers, IXL);
            };
            convention = assembly_convention(
                *function.external, mentions_ix(*function.external) || std::ranges::any_of(calls.callees[id], uses_ix));
            continue;
        }
        if (calls.recursive.contains(id)) {
            convention.parameters = {L, H, E, D, C, B};
        } else if (function.result == ir::Type::byte && !function.exported) {
            convention.answer = natural_answer(function, conventions);
        }
        if (function.result == ir::Type::word) convention.results = {L, H};
        if (function.result == ir::Type::byte && !convention.answer) convention.results = {A};
    }
    return conventions;
}

}  // namespace pulo::codegen
