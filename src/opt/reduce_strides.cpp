// Gives a value that is a multiple of a loop's counter plus something fixed, such as `row * 32 + column`, a counter of
// its own, if a step costs clearly less than working it out.
#include <algorithm>
#include <unordered_map>

#include "ir/evaluate.hpp"
#include "ir/ops.hpp"
#include "ir/uses.hpp"
#include "opt/builder.hpp"
#include "opt/loops.hpp"
#include "opt/ranges.hpp"
#include "opt/size.hpp"

namespace pulo::opt {
namespace {

/// The bytes that a lap must save, to make up for a register and for the code before the loop.
constexpr int least_saving = 3;
/// The most counters that may take the place of one, which can then count down.
constexpr std::size_t most_replacements = 2;

/// A value that gains `step` in each lap, by way of its operand `source`.
struct Stride {
    std::uint16_t step = 0;
    ValueId source{};
    int cost = 0;
    bool is_extended = false;  ///< from a byte counter, so it holds only while that does not wrap
};

class StrideReducer {
public:
    StrideReducer(Function& function, const LoopNest& nest, const FunctionRanges& ranges, const Module& module)
        : function_(function), module_(module), nest_(nest), ranges_(ranges), uses_(function), builder_(function) {}

    void run() {
        for (const Loop& loop : nest_.loops()) {
            for (const Counter& counter : nest_.counters(loop)) reduce(loop, counter);
        }
        replaced_.apply(function_);
    }

private:
    void reduce(const Loop& loop, const Counter& counter) {
        strides_ = {{counter.phi, {counter.step, counter.phi}}};
        std::vector<ValueId> found;
        for (const BlockId block : loop.blocks) {
            for (const ValueId value : function_.blocks[block].code) {
                const std::optional<Stride> stride =
                    value != counter.next ? stride_of(loop, counter, value) : std::nullopt;
                if (!stride) continue;
                strides_[value] = *stride;
                if (is_original(value) && nest_.runs_each_lap(loop, block)) found.push_back(value);
            }
        }
        const bool cannot_wrap = !found.empty() && stays_in_byte(loop, counter, found);
        std::erase_if(found,
                      [&](ValueId value) { return !is_end(value) || (strides_[value].is_extended && !cannot_wrap); });
        const bool replaces_counter = found.size() <= most_replacements && only_serves(counter, found);
        for (const ValueId value : found) {
            const int saving = strides_[value].cost - 2 * bytes_in(builder_.type(value));
            if (saving >= (replaces_counter ? 0 : least_saving)) give_counter(loop, counter, value);
        }
    }

    bool is_original(ValueId value) const { return !uses_[value].empty() && replaced_(value) == value; }

    /// A constant that is added last is free in an index, so it stays.
    bool is_offset(ValueId value) const {
        return builder_.term(value).op == Op::add && builder_.number(builder_.term(value).b);
    }

    bool is_used_outside(ValueId value) const {
        return std::any_of(uses_[value].begin(), uses_[value].end(), [&](ValueId user) {
            return !strides_.contains(user) || (is_offset(user) && is_used_outside(user));
        });
    }

    bool is_end(ValueId value) const { return !is_offset(value) && is_used_outside(value); }

    /// Whether the counter, without these values, would do nothing but end its loop.
    bool only_serves(const Counter& counter, const std::vector<ValueId>& ends) const {
        const auto is_harmless = [&](ValueId user) {
            const Op op = builder_.term(user).op;
            return user == counter.phi || user == counter.next || ir::is_comparison(op) || op == Op::branch;
        };
        const auto is_served = [&](ValueId user) {
            return is_harmless(user) || (strides_.contains(user) && !(is_offset(user) && is_used_outside(user)));
        };
        const auto count = std::count_if(strides_.begin(), strides_.end(),
                                         [&](const auto& it) { return it.first != counter.phi && is_end(it.first); });
        return count == std::ssize(ends) &&
               std::all_of(uses_[counter.phi].begin(), uses_[counter.phi].end(), is_served) &&
               std::all_of(uses_[counter.next].begin(), uses_[counter.next].end(), is_harmless);
    }

    std::optional<Stride> stride_of(const Loop& loop, const Counter& counter, ValueId value) const {
        const Term it = builder_.term(value);
        if (!ir::is_arithmetic(it.op)) return std::nullopt;
        const bool is_second = !strides_.contains(it.a);
        const ValueId source = is_second ? it.b : it.a;
        const ValueId other = is_second ? it.a : it.b;
        if (!strides_.contains(source) || !nest_.is_invariant(loop, other)) return std::nullopt;
        Stride stride = strides_.at(source);
        stride.source = source;
        stride.cost += size_of(function_, function_.values[value]);
        const std::optional<std::uint16_t> number = builder_.number(other);
        if (it.op == Op::subtract && is_second) {
            stride.step = ir::evaluate(Op::subtract, it.type, 0, stride.step);
        } else if ((it.op == Op::multiply || it.op == Op::shift_left) && number && !is_second) {
            stride.step = ir::evaluate(it.op, it.type, stride.step, *number);
        } else if (it.op == Op::pair && number == 0 && it.a == counter.phi) {
            stride.step = static_cast<std::uint16_t>(ir::as_signed(Type::byte, stride.step));
            stride.is_extended = true;
            stride.cost += 2;
        } else if (it.op != Op::add && it.op != Op::subtract) {
            return std::nullopt;
        }
        return stride;
    }

    /// Whether no lap follows the one in which the counter would wrap.
    bool stays_in_byte(const Loop& loop, const Counter& counter, const std::vector<ValueId>& each_lap) const {
        const Range going_round = ranges_.at(counter.phi, {loop.latch, loop.header});
        const int step = ir::as_signed(Type::byte, counter.step);
        if (!going_round.empty() && going_round.least(false) + step >= 0 && going_round.most(false) + step <= 0xFF)
            return true;
        return std::any_of(each_lap.begin(), each_lap.end(),
                           [&](ValueId value) { return wrap_would_leave_array(loop, value); });
    }

    /// An index is always in range, so it cannot leap by more than its array is long.
    bool wrap_would_leave_array(const Loop& loop, ValueId value) const {
        const Stride& stride = strides_.at(value);
        const int size = std::abs(ir::as_signed(Type::word, stride.step));
        const int counter_step = std::abs(ir::as_signed(Type::byte, strides_.at(root_of(value)).step));
        if (!stride.is_extended || counter_step != 1 || size > 0x80) return false;
        return std::any_of(uses_[value].begin(), uses_[value].end(), [&](ValueId user) {
            const Instruction& access = function_.values[user];
            if ((access.op != Op::load && access.op != Op::store) || ir::index_of(access) != value) return false;
            return nest_.runs_each_lap(loop, nest_.home(user)) &&
                   static_cast<int>(module_.globals[access.global].length) <= 0xFF * size;
        });
    }

    ValueId root_of(ValueId value) const {
        while (strides_.at(value).source != value) value = strides_.at(value).source;
        return value;
    }

    /// The same steps, from the counter's start.
    ValueId first_value(const Counter& counter, ValueId value) {
        if (value == counter.phi) return counter.start;
        const Term it = builder_.term(value);
        const ValueId source = strides_[value].source;
        const ValueId first = first_value(counter, source);
        return builder_.compute(it.op, it.a == source ? first : it.a, it.a == source ? it.b : first);
    }

    void give_counter(const Loop& loop, const Counter& counter, ValueId value) {
        const Type type = builder_.type(value);
        const ValueId first = first_value(counter, value);
        builder_.place_last(loop.preheader);
        const ValueId phi = ir::add_phi(function_, loop.header, type, {first, first});
        const ValueId next = builder_.compute(Op::add, phi, builder_.constant(type, strides_[value].step));
        builder_.place_last(loop.latch);
        function_.values[phi].operands[ir::edge_position(function_, loop.latch, loop.header)] = next;
        replaced_.set(value, phi);
    }

    Function& function_;
    const Module& module_;
    const LoopNest& nest_;
    const FunctionRanges& ranges_;
    ir::Uses uses_;
    Builder builder_;
    ir::Replacements replaced_;
    std::unordered_map<ValueId, Stride> strides_;
};

}  // namespace

void reduce_strides(Function& function, const LoopNest& nest, const FunctionRanges& ranges, const Module& module) {
    StrideReducer(function, nest, ranges, module).run();
}

}  // namespace pulo::opt
