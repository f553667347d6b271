// Uses the program's ranges. Values with one possibility become constants, and edges that cannot be taken go.
// Comparisons, divisions and right shifts are done on bytes, or without signs, where their operands allow. A word that
// fits a byte is rebuilt from its low byte, so that nothing demands its high one, and `narrow` then makes it a byte.
#include "ir/evaluate.hpp"
#include "ir/ops.hpp"
#include "ir/uses.hpp"
#include "opt/builder.hpp"
#include "opt/memory.hpp"
#include "opt/ranges.hpp"

namespace pulo::opt {
namespace {

class RangeUser {
public:
    RangeUser(Function& function, const FunctionRanges& ranges, const Context& context)
        : function_(function), ranges_(ranges), context_(context), uses_(function), builder_(function) {}

    void run() {
        // Decided first and done last, since the ranges describe the edges as they are.
        std::vector<std::pair<BlockId, Range>> keys;
        for (const BlockId block : function_.blocks.ids()) {
            if (function_.blocks[block].successors.size() < 2 || !ranges_.reached.contains(block)) continue;
            keys.emplace_back(block, ranges_.at(ir::terminator(function_, block).operands[0], {block}));
        }
        for (const ValueId value : function_.values.ids()) {
            if (function_.values[value].op != Op::parameter) continue;
            if (const auto better = restate(value)) builder_.replace(value, *better);
        }
        builder_.rewrite([this](BlockId block, ValueId value) -> std::optional<ValueId> {
            if (builder_.type(value) == Type::none || ranges_.values[value].empty()) return std::nullopt;
            const bool varies = !ranges_.values[value].only_value();
            const std::optional<ValueId> cheaper = varies ? cheapen(block, builder_.term(value)) : std::nullopt;
            return cheaper ? cheaper : restate(value);
        });
        for (const auto& [block, key] : keys) cut_edges(block, key);
        ir::compact(function_);
    }

private:
    /// Gives a value again, from only as much of it as is unknown.
    std::optional<ValueId> restate(ValueId value) {
        const Range& range = ranges_.values[value];
        const Instruction it = function_.values[value];
        if (range.empty()) return std::nullopt;
        if (const auto known = range.only_value()) {
            if (has_effect(it, context_)) builder_.emit(it);
            return builder_.constant(it.type, *known);
        }
        if (it.type != Type::word || it.op == Op::pair || !can_become_byte(it)) return std::nullopt;
        if (range.fits_unsigned_byte()) return builder_.zero_extend(builder_.low(builder_.emit(it)));
        // Extending a sign costs more than a high byte does, unless that saves memory or a register.
        const bool saves_room =
            it.op == Op::load ? !context_.module.globals[it.global].observed : !ir::is_arithmetic(it.op);
        if (range.fits_signed_byte() && saves_room) return builder_.sign_extend(builder_.low(builder_.emit(it)));
        return std::nullopt;
    }

    static bool can_become_byte(const Instruction& it) {
        return it.op != Op::divide_unsigned && it.op != Op::remainder_unsigned && it.op != Op::shift_right_signed &&
               it.op != Op::shift_right_unsigned;
    }

    std::optional<ValueId> cheapen(BlockId block, const Term& it) {
        if (!ir::is_arithmetic(it.op)) return std::nullopt;
        const Range a = ranges_.at(it.a, {block});
        const Range b = ranges_.at(it.b, {block});
        if (a.empty() || b.empty()) return std::nullopt;
        if (ir::is_comparison(it.op)) {
            const std::optional<ValueId> cheaper = compare(it, a, b);
            return cheaper ? cheaper : compare_before_adding(block, it);
        }
        const bool is_word = it.type == Type::word;
        switch (it.op) {
            case Op::bit_and: return keeps_all(a, b) ? std::optional(it.a) : std::nullopt;
            case Op::bit_xor:
                if (is_word || a.ones != 1 || b.only_value() != 1) return std::nullopt;
                return builder_.compute(Op::equal, it.a, builder_.constant(Type::byte, 0));
            case Op::remainder_unsigned:
                if (a.most(false) < b.least(false)) return it.a;
                // It hides the result's range, so it waits until the variables have been narrowed.
                if (context_.bytewise && !is_word && a.most(false) < 2 * b.least(false)) return wrap_once(it);
                [[fallthrough]];
            case Op::divide_unsigned:
                if (!is_word || !a.fits_unsigned_byte() || !b.fits_unsigned_byte()) return std::nullopt;
                return builder_.zero_extend(on_low_bytes(it.op, it));
            case Op::shift_right_signed:
            case Op::shift_right_unsigned: return shift_right(it, a);
            default: return std::nullopt;
        }
    }

    /// `(n + 1) % 3` needs at most one subtraction.
    ValueId wrap_once(const Term& it) {
        const ValueId is_below = builder_.compute(Op::less_unsigned, it.a, it.b);
        const ValueId mask = builder_.compute(Op::subtract, builder_.constant(Type::byte, 0), is_below);
        const ValueId wrapped = builder_.compute(Op::subtract, it.a, it.b);
        return builder_.compute(Op::add, wrapped, builder_.compute(Op::bit_and, mask, it.b));
    }

    static bool keeps_all(const Range& value, const Range& mask) {
        return mask.span == 0 && (value.ones & ~mask.first) == 0;
    }

    ValueId on_low_bytes(Op op, const Term& it) {
        const ValueId a = builder_.low(it.a);
        return builder_.compute(op, a, ir::is_shift(op) ? it.b : builder_.low(it.b));
    }

    std::optional<ValueId> shift_right(const Term& it, const Range& a) {
        const bool is_word = it.type == Type::word;
        if (is_word && a.fits_unsigned_byte()) return builder_.zero_extend(on_low_bytes(Op::shift_right_unsigned, it));
        if (it.op == Op::shift_right_unsigned) return std::nullopt;
        if (is_word && a.fits_signed_byte()) return builder_.sign_extend(on_low_bytes(it.op, it));
        if (a.least(true) >= 0) return builder_.compute(Op::shift_right_unsigned, it.a, it.b);
        return std::nullopt;
    }

    std::optional<ValueId> compare(const Term& it, const Range& a, const Range& b) {
        const Range both = join(a, b);
        const bool is_signed = ir::is_signed_ordering(it.op);
        const bool signs_agree = both.least(true) >= 0 || both.most(true) < 0;
        const Op op = signs_agree ? ir::as_unsigned(it.op) : it.op;
        if (a.type == Type::word) {
            const bool is_short = both.span <= 0xFF;
            const bool share_high_byte = (both.first & 0xFF) + both.span <= 0xFF;
            if (share_high_byte || (is_short && ir::is_equality(op))) return on_low_bytes(ir::as_unsigned(op), it);
            if (both.fits_signed_byte()) return on_low_bytes(op, it);
            // A counter that can only just reach its bound, as 256 is reached from 1 to 255.
            if (!ir::is_equality(op) && b.span == 0 && a.most(is_signed) == b.most(is_signed)) {
                const Op test = ir::is_less(op) ? Op::not_equal : Op::equal;
                return is_short ? on_low_bytes(test, it) : builder_.compute(test, it.a, it.b);
            }
            if (is_short && both.most(is_signed) - both.least(is_signed) == both.span)
                return compare_from(both.first, it);
        }
        return op != it.op ? std::optional(builder_.compute(op, it.a, it.b)) : std::nullopt;
    }

    /// `n + 1 < 2` is `n < 1`, if the sum cannot wrap.
    std::optional<ValueId> compare_before_adding(BlockId block, const Term& it) {
        const Term sum = builder_.term(it.a);
        const std::optional<std::uint16_t> added = sum.op == Op::add ? builder_.number(sum.b) : std::nullopt;
        const std::optional<std::uint16_t> bound = builder_.number(it.b);
        if (!added || !bound || ir::is_equality(it.op) || ir::is_signed_ordering(it.op) || *bound < *added)
            return std::nullopt;
        // A sum that is needed anyway is better to test, as its source can then go; but a test for zero is free.
        const bool is_free = *bound - *added == 1 && builder_.term(sum.a).op != Op::phi;
        if (!is_free && uses_[it.a].size() > 1) return std::nullopt;
        if (ranges_.at(sum.a, {block}).most(false) + *added > ir::mask_of(sum.type)) return std::nullopt;
        return builder_.compute(it.op, sum.a, builder_.constant(sum.type, *bound - *added));
    }

    /// Orders two words as bytes counted from `least`.
    ValueId compare_from(std::uint16_t least, const Term& it) {
        const ValueId bias = builder_.constant(Type::byte, -least);
        const ValueId a = builder_.compute(Op::add, builder_.low(it.a), bias);
        return builder_.compute(ir::as_unsigned(it.op), a, builder_.compute(Op::add, builder_.low(it.b), bias));
    }

    /// Points the edges that cannot be taken at one that can, for `tidy_blocks` to remove.
    void cut_edges(BlockId block, const Range& key) {
        std::vector<std::size_t> idle;
        std::optional<BlockId> possible;
        for (std::size_t edge = 0; edge < function_.blocks[block].successors.size(); ++edge) {
            if (can_take(function_, block, edge, key)) {
                possible = function_.blocks[block].successors[edge];
            } else {
                idle.push_back(edge);
            }
        }
        if (!possible) return;
        for (const std::size_t edge : idle) {
            ir::redirect_edge(function_, block, edge, *possible, ir::phi_inputs(function_, block, *possible));
        }
    }

    Function& function_;
    const FunctionRanges& ranges_;
    const Context& context_;
    ir::Uses uses_;
    Builder builder_;
};

}  // namespace

void apply_ranges(Context& context) {
    const std::vector<FunctionRanges> ranges = find_ranges(context);
    for (const FunctionId id : context.module.functions.ids()) {
        Function& function = context.module.functions[id];
        if (function.external) continue;
        RangeUser(function, ranges[index(id)], context).run();
        clean_up(function, context);
    }
}

}  // namespace pulo::opt
