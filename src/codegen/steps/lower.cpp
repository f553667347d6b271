#include "codegen/steps/lower.hpp"

#include <algorithm>

#include "codegen/steps/focus.hpp"
#include "codegen/steps/values.hpp"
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
          carriers_(function_.values.size()) {}

    Routine run() {
        if (around_.layout.focus) {
            routine_.focus = around_.layout.focus->index;
            focused_ = find_focused(function_, dominators_, *routine_.focus, around_.effects);
        }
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
            case ir::Op::load: return copied(cells_of(value));
            case ir::Op::peek: return copied(widened(raw_cell(operand(0))));
            case ir::Op::store: store(operand(0), cells_of(value)); break;
            case ir::Op::poke: store(operand(0), widened(raw_cell(operand(1)))); break;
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
            case ir::Op::shift_left: return build_.shift_left(x, count_of(y));
            default:
                assert(ir::is_shift(op));
                return build_.shift_right(x, count_of(y), op == ir::Op::shift_right_signed);
        }
    }

    Byte compare(const ir::Instruction& comparison) {
        const ir::Op op = comparison.op;
        const bool keeps_bias = ir::is_equality(op) && ir::constant_of(function_, comparison.operands[1]);
        const Row* bias = keeps_bias ? values_.bias(comparison.operands[0]) : nullptr;
        const Word x = values_.biased(comparison.operands[0], bias);
        const Word y = values_.biased(comparison.operands[1], bias);
        if (ir::is_equality(op)) return build_.equal(x, y, op == ir::Op::not_equal);
        if (op <= ir::Op::at_least_unsigned) return build_.less(x, y, op == ir::Op::at_least_unsigned);
        const bool is_word = function_.values[comparison.operands[0]].type == Type::word;
        return build_.less_signed(x, y, is_word, op == ir::Op::at_least_signed);
    }

    Byte add_cell(const Cell& cell) {
        routine_.cells.push_back(cell);
        return Byte::cell(routine_.cells.size() - 1);
    }

    Byte add_element(Cell cell, ValueId access) {
        const Row& row = around_.layout.row_of({*cell.global, cell.part});
        if (focused_.contains(access) && row.anchor == around_.layout.focus->anchor) {
            const Word displacement = Word::of(row.offset - around_.layout.focus->centre + Layout::iy_offset);
            cell = {.address = displacement,
                    .global = cell.global,
                    .part = cell.part,
                    .exposed = cell.exposed,
                    .reach = Cell::Reach::from_ix};
        }
        return add_cell(cell);
    }

    Byte raw_cell(Word address) { return add_cell({.address = address, .exposed = true, .fleeting = true}); }

    Word element_address(const Row& row, std::optional<ValueId> subscript) {
        const Word start = around_.layout.address(row, 0);
        if (!subscript) return start;
        if (const auto fixed = ir::constant_of(function_, *subscript))
            return around_.layout.address(row, *fixed * row.stride);
        if (can_bias(row, function_.values[*subscript].type)) {
            const Word address = values_.biased(*subscript, &row);
            return row.within_page ? Word{address.low, start.high} : address;
        }
        const Word position = word(*subscript);
        if (!row.within_page) return build_.add(build_.shift_left(position, row.stride - 1), start);
        return {build_.add(build_.shift_left(position.low, row.stride - 1), start.low), start.high};
    }

    /// The one or two cells that a load or store reaches.
    Word cells_of(ValueId value) {
        const ir::Instruction& access = function_.values[value];
        const ir::Global& global = around_.module.globals[access.global];
        if (routine_.focus == access.global)
            return widened(add_cell({.address = Word::of(0), .global = access.global, .reach = Cell::Reach::in_ixl}));
        const std::optional<ValueId> subscript = ir::index_of(access);
        const std::optional<std::uint16_t> position = subscript ? ir::constant_of(function_, *subscript) : 0;
        const Row& row = around_.layout.row_of({access.global, 0});
        Cell cell{element_address(row, subscript), access.global, 0, global.exposed && !global.constant,
                  global.at.has_value()};
        const bool is_low_half = row.within_page && row.stride == 2;
        const std::optional<int> start = row.anchor ? around_.layout.anchors[*row.anchor].page_offset : std::nullopt;
        const bool is_near = row.anchor == Layout::near && position;
        const bool has_room = start && *start + row.size < 0x100;
        const auto is_last = [&](int half) {
            return row.offset + *position * row.stride + half + 1 >= around_.layout.near_size;
        };
        cell.page_goes_on = has_room || is_low_half || (is_near && !is_last(0));
        cell.page_goes_back = is_near && row.offset > 0;
        const Byte low = add_element(cell, value);
        if (global.type == Type::byte) return widened(low);

        cell.part = 1;
        cell.page_goes_on = has_room || (is_near && !is_last(1));
        cell.page_goes_back = is_low_half;
        if (row.is_plane) {
            cell.address = element_address(around_.layout.row_of({access.global, 1}), subscript);
        } else if (position) {
            cell.address = around_.layout.address(row, *position * 2 + 1);
        } else if (row.within_page) {
            cell.address.low = build_.add(cell.address.low, Byte::of(1));
        } else {
            cell.address = build_.add(cell.address, Word::of(1));
        }
        return {low, add_element(cell, value)};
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
        if (soon_leaves(target)) {
            std::vector<Word> arriving;
            for (std::size_t at = 0; at < phis.size(); ++at)
                arriving.push_back(values_.biased(inputs[at], values_.bias(phis[at])));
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
                const Word input = values_.biased(inputs[at], values_.bias(phis[at]));
                build_.append({Action::copy, carrier.low, input.low});
                if (carrier.high.is_variable()) build_.append({Action::copy, carrier.high, input.high});
            }
            finish({Action::jump}, {start_of(target)});
        }
        build_.move_to(from, std::nullopt);
        return between;
    }

    /// Comparing again is cheaper than keeping the answer in a byte, unless it takes words.
    void branch(ValueId condition) {
        const ir::Instruction& test = function_.values[condition];
        const bool repeats = ir::is_comparison(test.op) && function_.values[test.operands[0]].type == Type::byte;
        const Byte value = repeats ? compare(test) : word(condition).low;
        const std::size_t yes = edge(0);
        branch_if_zero(value, edge(1), yes);
    }

    void branch_if_zero(Byte value, std::size_t yes, std::size_t no) {
        if (value.is_number()) {
            finish({Action::jump}, {value.is(0) ? yes : no});
            return;
        }
        const Byte is_zero = build_.equal(widened(value), Word::of(0), false);
        build_.append({.action = Action::equal, .x = is_zero, .y = Byte::of(0)});
        finish({Action::branch}, {no, yes});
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
    ir::IdSet<ValueId> focused_;
    BlockId block_{};
    Table<ValueId, Word> carriers_;  ///< what the edges into a phi's block set
};

}  // namespace

Routine lower(ir::FunctionId function, const Surroundings& surroundings) {
    return Lowering(function, surroundings).run();
}

}  // namespace pulo::codegen
