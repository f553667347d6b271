// Follows what the registers and flags hold from block to block, which the search forgets at a branch, and drops or
// cheapens the ops that would only make them hold that again. Assumes that the blocks are in reverse postorder.

#include <algorithm>

#include "codegen/finish/liveness.hpp"
#include "codegen/finish/passes.hpp"

namespace pulo::codegen {
namespace {

using Form = Arg::Form;

/// A value that is not a constant goes by a variable's name, made up here.
struct Facts {
    State registers;
    Word compared;         ///< the zero flag says whether these two are equal
    bool ordered = false;  ///< and the carry whether the first is less
    Mask flags_known = 0;
    Mask flags_set = 0;

    Byte value_of(const Arg& arg) const {
        return arg.is_register() ? registers.holds[arg.reg] : arg.form == Form::byte ? arg.value.low : Byte();
    }
    bool holds(Condition condition) const {
        const bool is_set = condition == Condition::z || condition == Condition::c;
        return (flags_known & flag_of(condition)) != 0 && ((flags_set & flag_of(condition)) != 0) == is_set;
    }
    void learn(Condition condition) {
        flags_known |= flag_of(condition);
        flags_set &= ~flag_of(condition);
        if (condition == Condition::z || condition == Condition::c) flags_set |= flag_of(condition);
    }

    void learn_from_branch(Condition condition) {
        learn(condition);
        if (condition != Condition::z || !compared.low.exists()) return;
        if (ordered) learn(Condition::nc);
        if (!compared.high.is_constant()) return;
        for_each_register(registers.find(compared.low), [&](Reg reg) { registers.set(reg, compared.high); });
        compared.low = compared.high;
    }

    void meet(const Facts& other) {
        for (const Reg reg : all_registers) {
            if (registers.holds[reg] != other.registers.holds[reg]) registers.clear(reg);
        }
        if (compared != other.compared) compared = {};
        ordered = ordered && other.ordered;
        flags_known &= other.flags_known & ~(flags_set ^ other.flags_set);
    }
};

/// The two values that an op compares, if that is all that it does.
std::optional<Word> comparison_in(const Op& op, const Facts& facts) {
    if (op.mnemonic == Mnemonic::or_ && op.from.is(A)) return Word{facts.value_of(op.to), Byte::of(0)};
    if (op.mnemonic != Mnemonic::cp || !facts.value_of(op.from).exists()) return std::nullopt;
    return Word{facts.value_of(op.to), facts.value_of(op.from)};
}

/// The conditions that hold after an op, whatever went before.
std::vector<Condition> outcomes_of(const Op& op) {
    const bool is_logic =
        op.mnemonic == Mnemonic::and_ || op.mnemonic == Mnemonic::or_ || op.mnemonic == Mnemonic::xor_;
    if (op.mnemonic == Mnemonic::scf) return {Condition::c};
    if ((op.mnemonic == Mnemonic::cp || op.mnemonic == Mnemonic::xor_) && op.from.is(A))
        return {Condition::nc, Condition::z};
    if (op.mnemonic == Mnemonic::or_ && op.from == Arg::of(Byte::of(1))) return {Condition::nc, Condition::nz};
    return is_logic ? std::vector{Condition::nc} : std::vector<Condition>();
}

class Follower {
public:
    Follower(Code& code, const Task& task) : blocks_(code.blocks), task_(task), live_(live_registers(code, task)) {}

    void run() {
        std::vector<std::optional<Facts>> entries(blocks_.size());
        for (std::size_t at = 0; at < blocks_.size(); ++at) {
            for (const std::size_t next : blocks_[at].successors) {
                if (next <= at) entries[next] = Facts();
            }
        }
        for (std::size_t at = 0; at < blocks_.size(); ++at) {
            CodeBlock& block = blocks_[at];
            Facts facts = entries[at].value_or(Facts());
            for_each_register(facts.registers.find({}), [&](Reg reg) { facts.registers.set(reg, new_name()); });
            improve(block, facts);
            forget(facts, touches_at_exit(block, task_).writes);
            for (std::size_t edge = 0; edge < block.successors.size(); ++edge) {
                Facts taken = facts;
                if (block.exit == CodeBlock::Exit::branch)
                    taken.learn_from_branch(edge == 0 ? block.condition : opposite(block.condition));
                std::optional<Facts>& entry = entries[block.successors[edge]];
                entry ? entry->meet(taken) : static_cast<void>(entry = taken);
            }
        }
    }

private:
    Byte new_name() { return Byte::variable(names_++); }

    void improve(CodeBlock& block, Facts& facts) {
        const std::vector<Mask> live = live_after_lines(block, live_, task_);
        std::vector<Line> kept;
        for (std::size_t at = 0; at < block.lines.size(); ++at) {
            Line line = block.lines[at];
            if (is_idle(line.op, facts, live[at])) continue;
            cheapen(line.op, facts, live[at]);
            apply(line.op, facts);
            kept.push_back(line);
        }
        block.lines = std::move(kept);
    }

    /// The value that an op gives a register, if known.
    static Byte result_of(const Op& op, const Facts& facts) {
        if (op.guard || !op.to.is_register()) return {};
        const Byte before = facts.value_of(op.to);
        if (op.mnemonic == Mnemonic::ld) return facts.value_of(op.from);
        if (op.mnemonic == Mnemonic::xor_ && op.from.is(A)) return Byte::of(0);
        if (op.mnemonic == Mnemonic::inc && before.is_constant()) return before.plus(1);
        return op.mnemonic == Mnemonic::dec && before.is_constant() ? before.plus(-1) : Byte();
    }

    bool is_idle(const Op& op, const Facts& facts, Mask live) const {
        const Touches touched = touches(op, task_);
        if (op.guard || op.from.is_memory() || !(op.to.is_register() || op.mnemonic == Mnemonic::scf)) return false;
        Mask changed = touched.writes & live;
        if (op.to.exists() && result_of(op, facts) == facts.value_of(op.to)) changed &= ~bit(op.to.reg);
        if (comparison_in(op, facts) == facts.compared) changed &= facts.ordered ? ~both_flags : ~zero_flag;
        for (const Condition outcome : outcomes_of(op)) changed &= facts.holds(outcome) ? ~flag_of(outcome) : ~0U;
        return changed == 0;
    }

    void cheapen(Op& op, const Facts& facts, Mask live) const {
        const Op original = op;
        const auto consider = [&](const Op& other) {
            const Price price = task_.prices(other);
            const bool spares_flags =
                other.mnemonic == original.mnemonic || (touches(other, task_).writes & live & both_flags) == 0;
            if (price.bytes != 0 && price.at(1) < task_.prices(op).at(1) && spares_flags) op = other;
        };
        if (op.from.form == Form::word && op.from.value.is_constant()) {
            const Word value = op.from.value;
            if (facts.registers.holds[op.to.reg] == value.high)
                op = {Mnemonic::ld, Arg::of(low_of(op.to.reg)), Arg::of(value.low)};
            if (op != original) cheapen(op, facts, live);
            return;
        }
        const Byte value = facts.value_of(op.from);
        if (!value.exists() || names_bit(op.mnemonic) || op.guard) return;
        for_each_register(facts.registers.find(value), [&](Reg reg) {
            consider({original.mnemonic, original.to, Arg::of(reg)});
        });
        if (original.mnemonic != Mnemonic::ld || !value.is_constant()) return;
        if (value.is(0) && op.to.is(A)) consider({Mnemonic::xor_, original.to, original.to});
        if (facts.value_of(original.to) == value.plus(-1)) consider({Mnemonic::inc, original.to});
        if (facts.value_of(original.to) == value.plus(1)) consider({Mnemonic::dec, original.to});
    }

    void forget(Facts& facts, Mask written) {
        for_each_register(written, [&](Reg reg) { facts.registers.set(reg, new_name()); });
        if ((written & zero_flag) != 0) facts.compared = {};
        if ((written & both_flags) != 0) facts.ordered = false;
        facts.flags_known &= ~written;
    }

    void apply(const Op& op, Facts& facts) {
        const Touches touched = touches(op, task_);
        const Byte result = result_of(op, facts);
        const std::optional<Word> comparison = comparison_in(op, facts);
        forget(facts, touched.writes);
        if (op.guard) return;
        if (result.exists()) facts.registers.set(op.to.reg, result);
        if (op.from.form == Form::word && op.from.value.is_constant()) {
            facts.registers.set(op.to.reg, op.from.value.high);
            facts.registers.set(low_of(op.to.reg), op.from.value.low);
        }
        for (const Condition outcome : outcomes_of(op)) facts.learn(outcome);
        // The SM83's short rotations clear the zero flag, whatever the result.
        const bool tells_of_result = (touched.writes & zero_flag) != 0 && touched.writes_to && op.to.is_register() &&
                                     (op.from.exists() || op.mnemonic == Mnemonic::inc || op.mnemonic == Mnemonic::dec);
        if (tells_of_result) facts.compared = {facts.value_of(op.to), Byte::of(0)};
        if (comparison) std::tie(facts.compared, facts.ordered) = std::pair(*comparison, true);
    }

    std::vector<CodeBlock>& blocks_;
    const Task& task_;
    std::vector<Mask> live_;
    std::size_t names_ = 0;
};

}  // namespace

void use_known_values(Code& code, const Task& task) { Follower(code, task).run(); }

}  // namespace pulo::codegen
