#include "codegen/steps/lower.hpp"

#include <algorithm>

#include "codegen/steps/access.hpp"
#include "ir/edit.hpp"
#include "ir/ops.hpp"
#include "ir/uses.hpp"

namespace pulo::codegen {
namespace {

using ir::BlockId;
using ir::Type;
using ir::ValueId;

class Lowering {
public:
    Lowering(ir::FunctionId id, const Surroundings& surroundings)
        : around_(surroundings),
          function_(surroundings.module.functions[id]),
          convention_(surroundings.conventions[id]),
          dominators_(function_),
          uses_(function_),
          build_(routine_, dominators_),
          values_(function_, dominators_, surroundings.layout, build_),
          accesses_(function_, dominators_, surroundings, routine_, build_, values_),
          carriers_(function_.values.size()) {}

    Routine run() {
        routine_.blocks.resize(function_.blocks.size() + 1);
        for (const Type type : function_.parameters) {
            const Word parameter = new_word(type);
            values_.add_parameter(parameter);
            append_bytes(routine_.parameters, parameter, type);
        }
        build_.set_span(function_.span);
        finish({Action::jump}, {start_of(BlockId::entry)});
        for (const BlockId block : dominators_.order()) {
            for (const ValueId phi : ir::phis_of(function_, block))
                carriers_[phi] = new_word(function_.values[phi].type);
        }
        for (const BlockId block : dominators_.order()) {
            block_ = block;
            build_.move_to(start_of(block), block);
            for (const ValueId value : function_.blocks[block].code) {
                build_.set_span(function_.values[value].span);
                values_.set(value, translate(value));
            }
        }
        return std::move(routine_);
    }

private:
    static std::size_t start_of(BlockId block) { return index(block) + 1; }

    static void append_bytes(std::vector<Byte>& bytes, Word word, Type type) {
        bytes.push_back(word.low);
        if (type == Type::word) bytes.push_back(word.high);
    }

    Word new_word(Type type) {
        const Byte low = routine_.new_variable();
        return type == Type::word ? Word{low, routine_.new_variable()} : widened(low);
    }

    Word word(ValueId value) { return values_.plain(value); }

    Word translate(ValueId value) {
        const ir::Instruction& instruction = function_.values[value];
        const auto operand = [&](std::size_t at) { return word(instruction.operands[at]); };
        switch (instruction.op) {
            case ir::Op::phi: return copied(carriers_[value]);
            case ir::Op::low: return widened(operand(0).low);
            case ir::Op::high: return widened(operand(0).high);
            case ir::Op::pair: return {operand(0).low, operand(1).low};
            case ir::Op::load: return copied(accesses_.cells_of(value));
            case ir::Op::peek: return copied(accesses_.raw_cell(operand(0)));
            case ir::Op::store: store(operand(0), accesses_.cells_of(value)); break;
            case ir::Op::poke: store(operand(0), accesses_.raw_cell(operand(1))); break;
            case ir::Op::shift_right_unsigned:
            case ir::Op::shift_right_signed: return shift_right(value);
            case ir::Op::call: return call(instruction);
            case ir::Op::check: break;
            case ir::Op::jump: finish({Action::jump}, {edge(0)}); break;
            case ir::Op::branch: branch(instruction.operands[0]); break;
            case ir::Op::select: select(operand(0).low); break;
            case ir::Op::leave: leave(instruction.operands.empty() ? Word() : operand(0)); break;
            default:
                if (ir::is_comparison(instruction.op)) return widened(compare(instruction));
                const Word x = values_.biased(instruction.operands[0], values_.bias(value));
                if (instruction.type == Type::word) return calculate(instruction.op, x, operand(1));
                return widened(calculate(instruction.op, x.low, operand(1).low));
        }
        return {};
    }

    Word copied(Word from) {
        const Byte low = build_.emit(Action::copy, from.low);
        return {low, from.high.is(0) ? from.high : build_.emit(Action::copy, from.high)};
    }

    static int count_of(Byte count) { return std::min(count.number(), 16); }
    static int count_of(Word count) { return count_of(count.low); }
    Byte bitwise(Action action, Byte x, Byte y) { return build_.bitwise(action, x, y); }
    Word bitwise(Action action, Word x, Word y) {
        return {bitwise(action, x.low, y.low), bitwise(action, x.high, y.high)};
    }

    template <class Value>
    Value calculate(ir::Op op, Value x, Value y) {
        switch (op) {
            case ir::Op::add: return build_.add(x, y);
            case ir::Op::subtract: return build_.subtract(x, y);
            case ir::Op::bit_and: return bitwise(Action::bit_and, x, y);
            case ir::Op::bit_or: return bitwise(Action::bit_or, x, y);
            case ir::Op::bit_xor: return bitwise(Action::bit_xor, x, y);
            default: assert(op == ir::Op::shift_left); return build_.shift_left(x, count_of(y));
        }
    }

    Word shift_right(ValueId value) {
        const ir::Instruction& shift = function_.values[value];
        const Word x = word(shift.operands[0]);
        const int count = count_of(word(shift.operands[1]));
        const bool is_signed = shift.op == ir::Op::shift_right_signed;
        if (shift.type == Type::byte) return widened(build_.shift_right(x.low, count, is_signed));
        const auto takes_low = [&](ValueId user) { return function_.values[user].op == ir::Op::low; };
        return build_.shift_right(x, count, is_signed, !std::ranges::all_of(uses_[value], takes_low));
    }

    std::pair<Word, Word> sides_of(const ir::Instruction& comparison) {
        const bool keeps_bias = ir::is_equality(comparison.op) && ir::constant_of(function_, comparison.operands[1]);
        const Row* bias = keeps_bias ? values_.bias(comparison.operands[0]) : nullptr;
        return {values_.biased(comparison.operands[0], bias), values_.biased(comparison.operands[1], bias)};
    }

    Byte compare(const ir::Instruction& comparison) {
        const ir::Op op = comparison.op;
        const auto [x, y] = sides_of(comparison);
        if (ir::is_equality(op)) return build_.equal(x, y, op == ir::Op::not_equal);
        if (op <= ir::Op::at_least_unsigned) return build_.less(x, y, op == ir::Op::at_least_unsigned);
        const bool is_word = function_.values[comparison.operands[0]].type == Type::word;
        return build_.less_signed(x, y, is_word, op == ir::Op::at_least_signed);
    }

    void store(Word value, Word cells) {
        build_.append({.action = Action::store, .x = value.low, .y = cells.low});
        if (cells.high.is_cell()) build_.append({.action = Action::store, .x = value.high, .y = cells.high});
    }

    Word call(const ir::Instruction& instruction) {
        const Convention& callee = around_.conventions[instruction.callee];
        Step step{
            .action = Action::call, .callee = instruction.callee, .effects = &around_.effects[instruction.callee]};
        for (const ValueId argument : instruction.operands) {
            append_bytes(step.arguments, word(argument), function_.values[argument].type);
        }
        if (!callee.results.empty()) step.result = routine_.new_variable();
        if (callee.results.size() > 1) step.result_high = routine_.new_variable();
        const Word result{step.result, step.result_high.exists() ? step.result_high : Byte::of(0)};
        build_.append(std::move(step));
        return callee.answer ? widened(build_.truth(false)) : result;
    }

    void finish(Step last, std::vector<std::size_t> successors) {
        build_.append(std::move(last));
        routine_.blocks[build_.block()].successors = std::move(successors);
    }

    std::size_t new_block() {
        routine_.blocks.emplace_back();
        return routine_.blocks.size() - 1;
    }

    void leave(Word result) {
        if (!convention_.answer) {
            finish(
                {.action = Action::leave, .x = result.low, .y = function_.result == Type::word ? result.high : Byte()},
                {});
        } else if (result.low.is_number()) {
            finish({.action = Action::leave, .x = result.low}, {});
        } else {
            build_.append({.action = Action::equal, .x = result.low, .y = Byte::of(0)});
            finish({.action = Action::leave_answer, .negated = true}, {});
        }
    }

    /// Such a block is done on each edge into it, so that no state has to be agreed on just to leave.
    bool soon_leaves(BlockId block) const {
        const std::vector<ValueId>& code = function_.blocks[block].code;
        const ir::Instruction& last = function_.values[code.back()];
        const bool answers_by_phi =
            last.op == ir::Op::leave && convention_.answer && function_.values[last.operands[0]].op == ir::Op::phi;
        return last.op == ir::Op::leave &&
               code.size() <= ir::phis_of(function_, block).size() + (answers_by_phi ? 3 : 1);
    }

    /// Such a block is done on each edge into it, where the value may still be in the flags.
    bool only_tests_phi(BlockId block) const {
        const std::vector<ValueId>& code = function_.blocks[block].code;
        const ir::Instruction& last = function_.values[code.back()];
        const auto is_earlier = [&](BlockId before) { return dominators_.rank(before) < dominators_.rank(block); };
        return code.size() == 2 && last.op == ir::Op::branch && function_.values[code[0]].op == ir::Op::phi &&
               last.operands[0] == code[0] && uses_[code[0]].size() == 1 &&
               std::ranges::all_of(function_.blocks[block].predecessors, is_earlier);
    }

    /// A block that hands the phis their operands and goes on.
    std::size_t edge(std::size_t number) { return edge(block_, number); }
    std::size_t edge(BlockId source, std::size_t number) {
        const BlockId target = function_.blocks[source].successors[number];
        const auto phis = ir::phis_of(function_, target);
        const std::vector<ValueId> inputs = ir::phi_inputs(function_, source, target);
        const std::size_t from = build_.block();
        const std::size_t between = new_block();
        build_.move_to(between, std::nullopt);
        std::vector<Word> arriving(phis.size());
        for (std::size_t at = 0; at < phis.size(); ++at)
            arriving[at] = values_.biased(inputs[at], values_.bias(phis[at]));
        if (soon_leaves(target)) {
            const std::vector<ValueId>& code = function_.blocks[target].code;
            for (std::size_t at = 0; at < code.size(); ++at)
                values_.set(code[at], at < phis.size() ? arriving[at] : translate(code[at]));
        } else if (source == block_ && only_tests_phi(target)) {
            const Byte value = word(inputs[0]).low;
            const std::size_t yes = edge(target, 0);
            branch_if_zero(value, edge(target, 1), yes);
        } else {
            for (std::size_t at = 0; at < phis.size(); ++at) {
                const Word carrier = carriers_[phis[at]];
                build_.append({Action::copy, carrier.low, arriving[at].low});
                if (carrier.high.is_variable()) build_.append({Action::copy, carrier.high, arriving[at].high});
            }
            finish({Action::jump}, {start_of(target)});
        }
        build_.move_to(from, std::nullopt);
        return between;
    }

    /// Comparing again is cheaper than keeping the answer in a byte, unless it takes words.
    void branch(ValueId condition) {
        const ir::Instruction& test = function_.values[condition];
        if (ir::is_equality(test.op) && branch_by_halves(test)) return;
        const bool repeats = ir::is_comparison(test.op) && function_.values[test.operands[0]].type == Type::byte;
        const Byte value = repeats ? compare(test) : word(condition).low;
        const std::size_t yes = edge(0);
        branch_if_zero(value, edge(1), yes);
    }

    /// Words that differ mostly do so in their low halves, so those are compared first. Zero is quicker as a whole.
    bool branch_by_halves(const ir::Instruction& test) {
        constexpr float low_halves_differ = 0.9F;
        constexpr float high_halves_differ = 0.2F;
        const auto [x, y] = sides_of(test);
        if (x.high == y.high || x.low == y.low || y == Word::of(0) || y == Word::of(0xFFFF)) return false;
        const std::size_t same = edge(test.op == ir::Op::equal ? 0 : 1);
        const std::size_t different = edge(test.op == ir::Op::equal ? 1 : 0);
        const std::size_t second = new_block();
        branch_if_zero(build_.equal(widened(x.low), widened(y.low), true), second, different, low_halves_differ);
        build_.move_to(second, std::nullopt);
        branch_if_zero(build_.equal(widened(x.high), widened(y.high), true), same, different, high_halves_differ);
        return true;
    }

    void branch_if_zero(Byte value, std::size_t yes, std::size_t no, std::optional<float> odds_of_no = {}) {
        if (value.is_number()) {
            finish({Action::jump}, {value.is(0) ? yes : no});
            return;
        }
        const Byte is_zero = build_.equal(widened(value), Word::of(0), false);
        build_.append({.action = Action::equal, .x = is_zero, .y = Byte::of(0)});
        finish({.action = Action::branch, .odds = odds_of_no}, {no, yes});
    }

    /// A table if the cases are many and dense. Otherwise a chain that counts the value down to each case in turn.
    void select(Byte value) {
        constexpr std::size_t fewest_for_table = 8;
        const std::vector<std::uint8_t>& numbers = function_.blocks[block_].cases;
        std::map<int, std::size_t> cases;
        for (std::size_t at = 0; at < numbers.size(); ++at) cases.emplace(numbers[at], edge(at));
        const std::size_t otherwise = edge(numbers.size());
        const int range = cases.empty() ? 0 : cases.rbegin()->first - cases.begin()->first + 1;
        if (cases.size() >= fewest_for_table && range <= std::min(127, 3 * static_cast<int>(cases.size()) / 2)) {
            jump_by_table(value, cases, range, otherwise);
            return;
        }
        int taken = 0;
        for (const auto& [number, target] : cases) {
            value = build_.add(value, Byte::of(std::exchange(taken, number) - number));
            const std::size_t rest = new_block();
            branch_if_zero(value, target, rest);
            build_.move_to(rest, std::nullopt);
        }
        finish({Action::jump}, {otherwise});
    }

    void jump_by_table(Byte value, const std::map<int, std::size_t>& cases, int range, std::size_t otherwise) {
        const int first = cases.begin()->first;
        const Byte position = build_.add(value, Byte::of(-first));
        const std::size_t inside = new_block();
        branch_if_zero(build_.less(widened(position), Word::of(range), false), otherwise, inside);
        build_.move_to(inside, std::nullopt);
        std::vector<std::size_t> targets(static_cast<std::size_t>(range), otherwise);
        for (const auto& [number, target] : cases) targets[static_cast<std::size_t>(number - first)] = target;
        finish({.action = Action::table, .x = position}, std::move(targets));
    }

    const Surroundings& around_;
    const ir::Function& function_;
    const Convention& convention_;
    ir::Dominators dominators_;
    ir::Uses uses_;
    Routine routine_;
    Builder build_;
    Values values_;
    Accesses accesses_;
    BlockId block_{};
    Table<ValueId, Word> carriers_;  ///< what the edges into a phi's block set
};

}  // namespace

Routine lower(ir::FunctionId function, const Surroundings& surroundings) {
    return Lowering(function, surroundings).run();
}

}  // namespace pulo::codegen
