#include "codegen/steps/builder.hpp"

#include <algorithm>
#include <bit>

namespace pulo::codegen {
namespace {

constexpr Byte zero = Byte::of(0);
constexpr int sign_bit = 0x80;

int rotated(int bits, int count) { return std::rotl(static_cast<std::uint8_t>(bits), count); }

/// The bits that a sum may have, given those that its terms may have.
int ones_of_sum(int x, int y) {
    const auto either = static_cast<unsigned>(x | y);
    const int below_highest = (1 << std::bit_width(static_cast<unsigned>(x + y))) - 1;
    return either == 0 ? 0 : below_highest >> std::countr_zero(either) << std::countr_zero(either) & 0xFF;
}

}  // namespace

void Builder::move_to(std::size_t block, std::optional<ir::BlockId> scope) {
    block_ = block;
    scope_ = scope;
}

void Builder::append(Step step) {
    step.span = span_;
    routine_.blocks[block_].steps.push_back(std::move(step));
}

Byte Builder::emit(Action action, Byte x, Byte y, bool gives_carry) {
    const Byte result = routine_.new_variable();
    append({action, result, x, y, gives_carry});
    return result;
}

Byte Builder::truth(bool negated) {
    const Byte result = routine_.new_variable();
    append({.action = Action::truth, .result = result, .negated = negated});
    limit(result, 1);
    return result;
}

void Builder::limit(Byte variable, int ones) {
    origins_.resize(routine_.variables);
    origins_[variable.id()].ones &= ones;
}

const Builder::Origin& Builder::origin(Byte value) const {
    return value.is_variable() && value.id() < origins_.size() ? origins_[value.id()] : unknown_;
}

int Builder::ones(Byte value) const { return value.is_number() ? value.number() : origin(value).ones; }

Byte Builder::shared(Action action, Byte x, Byte y, int ones) {
    if (ones == 0) return zero;
    const std::tuple key{action, x, y};
    if (const std::optional<Byte> known = made_.find(key, scope_)) return *known;
    const Byte result = emit(action, x, y);
    origins_.resize(routine_.variables);
    origins_[result.id()] = {action, x, y, ones};
    made_.add(key, scope_, result);
    return result;
}

Byte Builder::add(Byte x, Byte y) {
    if (x < y) std::swap(x, y);
    if (y.is(0)) return x;
    if (x.is_constant() && y.is_number()) return x.plus(y.number());
    return shared(Action::add, x, y, (ones(x) & ones(y)) == 0 ? ones(x) | ones(y) : ones_of_sum(ones(x), ones(y)));
}

Byte Builder::subtract(Byte x, Byte y) {
    if (y.is_number()) return add(x, Byte::of(-y.number()));
    if (x.is(0xFF)) return bitwise(Action::bit_xor, y, x);
    return x == y ? zero : shared(Action::subtract, x, y, 0xFF);
}

Byte Builder::bitwise(Action action, Byte x, Byte y) {
    if (x < y) std::swap(x, y);
    if (action != Action::bit_and) {
        const bool is_or = action == Action::bit_or;
        if (x.is_number()) return Byte::of(is_or ? x.number() | y.number() : x.number() ^ y.number());
        if (y.is(0)) return x;
        if (x == y) return is_or ? x : zero;
        if (is_or && y.is(0xFF)) return y;
        return shared(action, x, y, ones(x) | ones(y));
    }
    if (x.is_number()) return Byte::of(x.number() & y.number());
    if (x == y || (y.is_number() && (ones(x) & ~y.number()) == 0)) return x;
    const Origin from = origin(x);
    if (y.is_number() && from.action == Action::bit_and && from.y.is_number()) {
        return mask(from.x, from.y.number() & y.number());
    }
    return shared(action, x, y, ones(x) & ones(y));
}

Byte Builder::rotate(Byte x, int count) {
    count &= 7;
    if (count == 0) return x;
    if (x.is_number()) return Byte::of(rotated(x.number(), count));
    const Origin from = origin(x);
    if (from.action == Action::rotate) return rotate(from.x, from.y.number() + count);
    if (from.action == Action::bit_and && from.y.is_number() && origin(from.x).action == Action::rotate) {
        return mask(rotate(from.x, count), rotated(from.y.number(), count));
    }
    return shared(Action::rotate, x, Byte::of(count), rotated(ones(x), count));
}

Byte Builder::shift_left(Byte x, int count) {
    if (count >= 8) return zero;
    const bool undoes_rotation = origin(x).action == Action::bit_and && origin(origin(x).x).action == Action::rotate;
    if (count > 4 || x.is_number() || (undoes_rotation && count > 1)) return mask(rotate(x, count), 0xFF << count);
    for (; count > 0 && !x.is(0); --count) x = shared(Action::add, x, x, ones(x) << 1 & 0xFF);
    return x;
}

Byte Builder::sign_of(Byte x) {
    if (ones(x) < sign_bit) return zero;
    if (x.is_number()) return Byte::of(0xFF);
    emit(Action::add, x, x, true);
    return emit(Action::carry_mask, {});
}

Byte Builder::shift_right(Byte x, int count, bool is_signed) {
    if (is_signed && ones(x) >= sign_bit) {
        if (count >= 7) return sign_of(x);
        for (; count > 0; --count) x = shared(Action::shift_right_signed, x, {}, 0xFF);
        return x;
    }
    if (count >= 8) return zero;
    if (count == 1 && !x.is_number() && (ones(x) & 1) != 0) return shared(Action::shift_right, x, {}, ones(x) >> 1);
    return mask(rotate(x, -count), 0xFF >> count);
}

Word Builder::add(Word x, Word y) {
    if (x.is_constant()) std::swap(x, y);
    if (x.is_number() && y.is_number()) return Word::of(x.number() + y.number());
    if (ones(x.low) + ones(y.low) <= 0xFF) return {add(x.low, y.low), add(x.high, y.high)};
    const Byte low = emit(Action::add, x.low, y.low, true);
    const Byte high = emit(Action::add_carry, x.high, y.high);
    limit(low, ones_of_sum(ones(x.low), ones(y.low)));
    limit(high, ones_of_sum(1, ones(x.high) + ones(y.high)));
    return {low, high};
}

Word Builder::subtract(Word x, Word y) {
    if (y.is_number()) return add(x, Word::of(-y.number()));
    if (x == Word::of(0xFFFF)) return {subtract(x.low, y.low), subtract(x.high, y.high)};
    if (y.low.is(0)) return {x.low, subtract(x.high, y.high)};
    const Byte low = emit(Action::subtract, x.low, y.low, true);
    return {low, x.high == y.high ? emit(Action::carry_mask, {}) : emit(Action::subtract_carry, x.high, y.high)};
}

/// The eight bits from bit `count` up. Merging the halves first leaves just one byte to rotate.
Byte Builder::middle_byte(Word x, int count) {
    const int from_low = 0xFF << count & 0xFF;
    if (x.high.is(0)) return shift_right(x.low, count, false);
    if (x.low.is(0)) return shift_left(x.high, 8 - count);
    if ((ones(x.high) & from_low) == 0) return rotate(bitwise(Action::bit_or, mask(x.low, from_low), x.high), -count);
    const Byte difference = mask(bitwise(Action::bit_xor, x.low, x.high), from_low);
    return rotate(bitwise(Action::bit_xor, difference, x.high), -count);
}

Word Builder::shift_left(Word x, int count) {
    if (count >= 8) return {zero, shift_left(x.low, count - 8)};
    if (x.is_number()) return Word::of(x.number() << count);
    if (ones(x.low) << count <= 0xFF) return {shift_left(x.low, count), shift_left(x.high, count)};
    if (x.high.is(0) && count >= 3) {
        const Byte turned = rotate(x.low, count);
        return {mask(turned, 0xFF << count), mask(turned, (1 << count) - 1)};
    }
    Word result = x;
    if (count >= 6) {
        result = {zero, x.low};
        Byte top = x.high;
        for (int done = count; done < 8; ++done) {
            top = emit(Action::shift_right, top, {}, true);
            result.high = emit(Action::shift_right_carry, result.high, {}, true);
            result.low = emit(Action::shift_right_carry, result.low);
        }
    } else {
        for (int done = 0; done < count; ++done) {
            result.low = emit(Action::add, result.low, result.low, true);
            result.high = emit(Action::add_carry, result.high, result.high);
        }
    }
    if (count > 0) {
        limit(result.low, ones(x.low) << count);
        limit(result.high, ones(x.high) << count | ones(x.low) >> (8 - count));
    }
    return result;
}

/// Shifts left into a third byte, and drops the first.
Word Builder::shift_back(Word x, int count, bool is_signed) {
    const int top_ones = ones(x.high) >> 7;
    Byte top;
    for (int done = 0; done < count; ++done) {
        x.low = emit(Action::add, x.low, x.low, true);
        x.high = emit(Action::add_carry, x.high, x.high, true);
        top = done == 0 ? emit(Action::carry_mask, {}) : emit(Action::add_carry, top, top);
    }
    assert(is_signed || count == 1);
    return {x.high, is_signed ? top : mask(top, top_ones)};
}

Word Builder::shift_right(Word x, int count, bool is_signed, bool wants_high) {
    is_signed = is_signed && ones(x.high) >= sign_bit;
    if (count >= 8) {
        const Byte high = is_signed ? sign_of(x.high) : zero;
        return {is_signed && count >= 15 ? high : shift_right(x.high, count - 8, is_signed), high};
    }
    if (count >= (is_signed ? 6 : 7) && !x.high.is(0) && !x.low.is_number()) return shift_back(x, 8 - count, is_signed);
    // Going bit by bit makes both halves at once. Rotating is quicker for a long way, or for just one half.
    const bool has_high = wants_high && ones(x.high) >> count != 0 && !x.low.is_number();
    const int most_single_bits = !has_high ? 2 : is_signed ? 5 : 4;
    if (count > most_single_bits || x.high.is(0)) return {middle_byte(x, count), shift_right(x.high, count, is_signed)};
    for (; count > 0; --count) {
        const int high_ones = is_signed ? 0xFF : ones(x.high) >> 1;
        x.high = emit(is_signed ? Action::shift_right_signed : Action::shift_right, x.high, {}, true);
        x.low = emit(Action::shift_right_carry, x.low);
        limit(x.high, high_ones);
    }
    return x;
}

Byte Builder::test(Action action, Byte x, Byte y, bool negated) {
    append({.action = action, .x = x, .y = y});
    return truth(negated);
}

Byte Builder::equal(Byte x, Byte y, bool negated) {
    if (x < y) std::swap(x, y);
    if (x == y) return Byte::of(negated ? 0 : 1);
    if (x.is_number() || (y.is_number() && (y.number() & ~ones(x)) != 0)) return Byte::of(negated ? 1 : 0);
    if (!y.is_number()) return test(Action::equal, x, y, negated);
    if (!y.is(0) && y.is(ones(x)) && std::has_single_bit(static_cast<unsigned>(ones(x)))) {
        return equal(x, zero, !negated);
    }
    const Origin from = origin(x);
    if (y.is(0) && from.action == Action::bit_and && from.y.is_number()) {
        const auto bits = static_cast<unsigned>(from.y.number());
        if (std::has_single_bit(bits)) return test(Action::bit_set, from.x, Byte::of(std::countr_zero(bits)), !negated);
    }
    return test(Action::equal, x, y, negated);
}

Byte Builder::equal(Word x, Word y, bool negated) {
    if (x.is_constant()) std::swap(x, y);
    if (x.high == y.high) return equal(x.low, y.low, negated);
    if (x.low == y.low) return equal(x.high, y.high, negated);
    if (y == Word::of(0xFFFF)) return equal(bitwise(Action::bit_and, x.low, x.high), y.low, negated);
    const Byte high = subtract(x.high, y.high);
    return equal(bitwise(Action::bit_or, subtract(x.low, y.low), high), zero, negated);
}

Byte Builder::less(Word x, Word y, bool negated) {
    const auto known = [negated](bool holds) { return Byte::of(holds != negated ? 1 : 0); };
    if (x.is_number() && y.is_number()) return known(x.number() < y.number());
    if (y == Word::of(0) || x == Word::of(0xFFFF)) return known(false);
    if (x.is_number()) return less(y, Word::of(x.number() + 1), !negated);
    if (y.is_number() && (ones(x.high) << 8 | ones(x.low)) < y.number()) return known(true);
    if (y == Word::of(1)) return equal(x, Word::of(0), negated);
    if (x.high == y.high) return test(Action::less, x.low, y.low, negated);
    if (y.low.is(0)) return less({x.high, zero}, {y.high, zero}, negated);
    if (y.is_number() && std::has_single_bit(static_cast<unsigned>(y.number())))
        return equal(bitwise(Action::bit_or, mask(x.low, -y.number()), x.high), zero, negated);
    emit(Action::subtract, x.low, y.low, true);
    return test(Action::less_carry, x.high, y.high, negated);
}

/// Takes the top bytes of x - y, of x and of y. The last step has left the borrow in the carry.
Byte Builder::less_by_signs(Byte difference, Byte x, Byte y, bool negated) {
    const auto sign = [&](Byte value) { return test(Action::bit_set, value, Byte::of(7), negated); };
    // If y's sign is known, either x's sign settles it, or the two are alike and the difference cannot overflow.
    if (ones(y) < sign_bit) return sign(bitwise(Action::bit_or, difference, x));
    if (y.is_number()) return sign(bitwise(Action::bit_and, difference, x));
    // The answer is the borrow, turned round once for each operand that is negative.
    Byte borrow = emit(Action::shift_right_carry, difference);
    if (x.is_number()) negated ^= x.number() >= sign_bit;
    if (!x.is_number() && ones(x) >= sign_bit) borrow = bitwise(Action::bit_xor, borrow, x);
    return sign(bitwise(Action::bit_xor, borrow, y));
}

Byte Builder::less_signed(Word x, Word y, bool is_word, bool negated) {
    if (x.is_number() && y.is_number()) {
        const int flip = is_word ? sign_bit << 8 : sign_bit;
        return less(Word::of(x.number() ^ flip), Word::of(y.number() ^ flip), negated);
    }
    Byte& x_top = is_word ? x.high : x.low;
    Byte& y_top = is_word ? y.high : y.low;
    if (x == Word::of(is_word ? 0xFFFF : 0xFF) && !y.is_number()) return less_signed(y, Word::of(0), is_word, !negated);
    if (ones(x_top) < sign_bit && ones(y_top) < sign_bit) return less(x, y, negated);
    if (y == Word::of(0)) return equal(mask(x_top, sign_bit), zero, !negated);
    if (is_word ? !x.low.is(0) && !y.low.is(0) && x.high != y.high : !x_top.is_number() && !y_top.is_number()) {
        if (x.is_number() && x.number() != 0x7FFF) return less_signed(y, Word::of(x.number() + 1), true, !negated);
        Byte difference = emit(Action::subtract, x.low, y.low, true);
        if (is_word) difference = emit(Action::subtract_carry, x.high, y.high, true);
        return less_by_signs(difference, x_top, y_top, negated);
    }
    y_top = bitwise(Action::bit_xor, y_top, Byte::of(sign_bit));
    x_top = bitwise(Action::bit_xor, x_top, Byte::of(sign_bit));
    return less(x, y, negated);
}

}  // namespace pulo::codegen
