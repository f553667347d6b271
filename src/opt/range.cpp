#include "opt/range.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "ir/evaluate.hpp"
#include "ir/ops.hpp"

namespace pulo::opt {
namespace {

using ir::Op;
using ir::Type;

constexpr int modulus = 64;

std::uint16_t wrapped(Type type, std::int64_t value) { return static_cast<std::uint16_t>(value & ir::mask_of(type)); }
std::uint64_t residue_of(int value) { return std::uint64_t{1} << (value % modulus); }
int lowest_of(Type type, bool is_signed) { return is_signed ? -(ir::mask_of(type) + 1) / 2 : 0; }
int highest_of(Type type, bool is_signed) { return lowest_of(type, is_signed) + ir::mask_of(type); }

/// Moves the ends of a short range in past the values that it cannot have.
Range trimmed(Range range) {
    if (range.span >= modulus) return range;
    const std::uint64_t offsets =
        std::rotr(range.residues, range.first % modulus) & (~std::uint64_t{0} >> (63 - range.span));
    if (offsets == 0) return Range::none(range.type);
    const int skipped = std::countr_zero(offsets);
    Range short_range = Range::between(range.type, range.first + skipped, range.first + 63 - std::countl_zero(offsets));
    short_range.residues &= range.residues;
    short_range.ones &= range.ones;
    return short_range;
}

Range within_ones(Type type, unsigned ones) {
    Range range = Range::between(type, 0, wrapped(type, ones));
    range.ones = wrapped(type, ones);
    return range;
}

Range multiplied(const Range& a, const Range& b) {
    Range best = Range::all(a.type);
    for (const bool is_signed : {false, true}) {
        const std::int64_t low = a.least(is_signed);
        const std::int64_t high = a.most(is_signed);
        const auto [least, most] = std::minmax(
            {low * b.least(is_signed), low * b.most(is_signed), high * b.least(is_signed), high * b.most(is_signed)});
        best = meet(best, Range::between(a.type, least, most));
    }
    return best;
}

Range shifted_by(Op op, const Range& a, const Range& count) {
    const int least = std::min(count.least(false), 16);
    const int most = std::min(count.most(false), 16);
    Range result;
    if (op == Op::shift_left) {
        result = multiplied(a, Range::between(a.type, 1 << least, 1 << most));
    } else {
        const bool is_signed = op == Op::shift_right_signed;
        const int low = a.least(is_signed);
        const int high = a.most(is_signed);
        result = Range::between(a.type, std::min(low >> least, low >> most), std::max(high >> least, high >> most));
    }
    if (least == most) result.ones &= ir::evaluate(op, a.type, a.ones, static_cast<std::uint16_t>(least));
    return result;
}

Range divided(Op op, const Range& a, const Range& b) {
    const int divisor = b.least(false);
    if (op == Op::divide_unsigned) {
        return Range::between(a.type, divisor == 0 ? 0 : a.least(false) / b.most(false),
                              a.most(false) / std::max(divisor, 1));
    }
    return Range::between(a.type, 0, divisor == 0 ? a.most(false) : std::min(a.most(false), b.most(false) - 1));
}

Range compared(Op op, const Range& a, const Range& b) {
    const bool can_hold = !constrain(a, op, b, false).empty();
    const bool can_fail = !constrain(a, ir::negated(op), b, false).empty();
    return Range::between(Type::byte, can_fail ? 0 : 1, can_hold || !can_fail ? 1 : 0);
}

Range converted(Op op, const Range& a, const Range& b) {
    if (op == Op::high) {
        Range upper = Range::between(Type::byte, a.first >> 8, (a.first + a.span) >> 8);
        upper.ones &= static_cast<std::uint16_t>(a.ones >> 8);
        return upper;
    }
    Range result = op == Op::low ? Range::between(Type::byte, a.first, a.first + a.span)
                                 : Range::between(Type::word, b.first * 256 + a.least(false),
                                                  (b.first + b.span) * 256 + a.most(false));
    result.ones &= ir::evaluate(op, a.type, a.ones, op == Op::low ? 0 : b.ones);
    result.residues &= a.residues;
    return result;
}

}  // namespace

Range Range::exactly(Type type, std::uint16_t value) { return {type, value, 0, value, residue_of(value)}; }

Range Range::between(Type type, std::int64_t least, std::int64_t most) {
    const std::uint16_t mask = ir::mask_of(type);
    if (least > most) return none(type);
    if (most - least >= mask) return {type, 0, mask, mask, ~std::uint64_t{0}};
    Range range{type, wrapped(type, least), wrapped(type, most - least), mask, ~std::uint64_t{0}};
    const unsigned last = range.first + unsigned{range.span};
    if (last <= mask) range.ones = wrapped(type, last | ((1U << std::bit_width(last ^ range.first)) - 1));
    if (range.span < modulus) range.residues = std::rotl(range.residues >> (63 - range.span), range.first % modulus);
    return range;
}

bool Range::contains(std::uint16_t value) const {
    return wrapped(type, value - first) <= span && (value & ~ones) == 0 && (residues & residue_of(value)) != 0;
}

std::optional<std::uint16_t> Range::only_value() const {
    return !empty() && span == 0 ? std::optional(first) : std::nullopt;
}

int Range::least(bool is_signed) const {
    const int start = is_signed ? ir::as_signed(type, first) : first;
    return start + span <= highest_of(type, is_signed) ? start : lowest_of(type, is_signed);
}

int Range::most(bool is_signed) const {
    return std::min((is_signed ? ir::as_signed(type, first) : first) + span, highest_of(type, is_signed));
}

Range join(const Range& a, const Range& b) {
    if (a.empty() || b.empty()) return a.empty() ? b : a;
    const int from_a = std::max<int>(a.span, wrapped(a.type, b.first - a.first) + b.span);
    const int from_b = std::max<int>(b.span, wrapped(a.type, a.first - b.first) + a.span);
    const int first = from_a <= from_b ? a.first : b.first;
    Range both = Range::between(a.type, first, first + std::min(from_a, from_b));
    both.ones = a.ones | b.ones;
    both.residues = a.residues | b.residues;
    return both;
}

Range meet(const Range& a, const Range& b) {
    if (a.empty() || b.empty()) return Range::none(a.type);
    // Counted from the start of `a`, `b` may cover a stretch after that start, and one across it.
    const int start = wrapped(a.type, b.first - a.first);
    const int across = start + b.span - ir::mask_of(a.type) - 1;
    Range both = a.span <= b.span ? a : b;
    if (across < 0) {
        both = Range::between(a.type, a.first + start, a.first + std::min<int>(start + b.span, a.span));
    } else if (start > a.span) {
        both = Range::between(a.type, a.first, a.first + std::min<int>(across, a.span));
    }
    both.ones &= a.ones & b.ones;
    both.residues &= a.residues & b.residues;
    return both.empty() ? Range::none(a.type) : trimmed(both);
}

Range widen(const Range& old, const Range& grown, std::span<const std::uint16_t> hints) {
    constexpr std::array<std::uint16_t, 5> tops{0, 0x7F, 0xFF, 0x7FFF, 0xFFFF};
    constexpr std::array<std::uint16_t, 4> bottoms{0, 0xFFFF, 0xFF80, 0x8000};
    const auto distance = [&](std::span<const std::uint16_t> stops, int from, int direction) {
        int nearest = 0xFFFF;
        for (const auto list : {stops, hints}) {
            for (const int stop : list) nearest = std::min<int>(nearest, wrapped(old.type, (stop - from) * direction));
        }
        return nearest;
    };
    int first = grown.first;
    int last = first + grown.span;
    if (wrapped(old.type, last - old.first - old.span) != 0) last += distance(tops, last, 1);
    if (first != old.first) first -= distance(bottoms, first, -1);
    Range wide = Range::between(old.type, first, last);
    // Bits and residues that come from the bounds alone would otherwise creep up after them.
    const Range plain = Range::between(old.type, grown.first, grown.first + grown.span);
    if (grown.ones != plain.ones) wide.ones = grown.ones;
    if (grown.residues != plain.residues) wide.residues = grown.residues;
    return wide;
}

Range evaluate(Op op, const Range& a, const Range& b) {
    const bool gives_byte = ir::is_comparison(op) || op == Op::low || op == Op::high;
    const Type type = gives_byte ? Type::byte : op == Op::pair ? Type::word : a.type;
    if (a.empty() || b.empty()) return Range::none(type);
    if (a.span == 0 && b.span == 0) return Range::exactly(type, ir::evaluate(op, a.type, a.first, b.first));
    if (ir::is_comparison(op)) return compared(op, a, b);
    if (ir::is_shift(op)) return shifted_by(op, a, b);
    switch (op) {
        case Op::add: return Range::between(type, a.first + b.first, a.first + b.first + a.span + b.span);
        case Op::subtract: return Range::between(type, a.first - b.first - b.span, a.first + a.span - b.first);
        case Op::multiply: return multiplied(a, b);
        case Op::divide_unsigned:
        case Op::remainder_unsigned: return divided(op, a, b);
        case Op::bit_and:
            return meet(within_ones(type, a.ones & b.ones),
                        Range::between(type, 0, std::min(a.most(false), b.most(false))));
        case Op::bit_or:
            return meet(within_ones(type, a.ones | b.ones),
                        Range::between(type, std::max(a.least(false), b.least(false)), ir::mask_of(type)));
        case Op::bit_xor: return within_ones(type, a.ones | b.ones);
        default: return converted(op, a, b);
    }
}

Range constrain(const Range& range, Op op, const Range& other, bool is_second) {
    if (other.empty()) return other;
    if (op == Op::equal) return meet(range, other);
    if (op == Op::not_equal) {
        if (other.span != 0) return range;
        Range rest = range;
        if (range.span < modulus && range.contains(other.first)) rest.residues &= ~residue_of(other.first);
        return meet(rest, Range::between(range.type, other.first + 1, other.first + ir::mask_of(range.type)));
    }
    const bool is_signed = ir::is_signed_ordering(op);
    const int gap = ir::is_less(op) ? 1 : 0;
    if (ir::is_less(op) != is_second) {
        return meet(range, Range::between(range.type, lowest_of(range.type, is_signed), other.most(is_signed) - gap));
    }
    return meet(range, Range::between(range.type, other.least(is_signed) + gap, highest_of(range.type, is_signed)));
}

}  // namespace pulo::opt
