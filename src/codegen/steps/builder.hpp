// Arithmetic on bytes and words, written out as steps. It folds what it can from the bits known to be zero, and
// shares a step with an equal one that dominates it.
#pragma once

#include <map>
#include <tuple>

#include "codegen/steps/routine.hpp"
#include "ir/flow.hpp"

namespace pulo::codegen {

class Builder {
public:
    Builder(Routine& routine, const ir::Dominators& dominators) : routine_(routine), dominators_(dominators) {}

    /// Steps go to `block`. They may be shared by whatever `scope` dominates, if there is one.
    void move_to(std::size_t block, std::optional<ir::BlockId> scope);
    void set_span(Span span) { span_ = span; }
    std::size_t block() const { return block_; }
    std::optional<ir::BlockId> scope() const { return scope_; }
    /// Whether what was made in that scope can be used here.
    bool is_within(ir::BlockId scope) const { return scope_ && dominators_.dominates(scope, *scope_); }

    void append(Step step);
    /// A step with a new variable as its result, just as it is asked for.
    Byte emit(Action action, Byte x, Byte y = {}, bool gives_carry = false);
    /// The answer that the last step left, as 0 or 1.
    Byte truth(bool negated);
    /// Promises that a variable has no bits but these.
    void limit(Byte variable, int ones);

    Byte add(Byte x, Byte y);
    Byte subtract(Byte x, Byte y);
    Byte bitwise(Action action, Byte x, Byte y);
    Byte shift_left(Byte x, int count);
    Byte shift_right(Byte x, int count, bool is_signed);

    Word add(Word x, Word y);
    Word subtract(Word x, Word y);
    Word shift_left(Word x, int count);
    Word shift_right(Word x, int count, bool is_signed);

    /// These give truth values.
    Byte equal(Word x, Word y, bool negated);
    Byte less(Word x, Word y, bool negated);
    Byte less_signed(Word x, Word y, bool is_word, bool negated);

private:
    struct Origin {
        Action action = Action::copy;
        Byte x;
        Byte y;
        int ones = 0xFF;  ///< the bits that may be set
    };

    const Origin& origin(Byte value) const;
    int ones(Byte value) const;
    Byte shared(Action action, Byte x, Byte y, int ones);
    Byte mask(Byte x, int bits) { return bitwise(Action::bit_and, x, Byte::of(bits)); }
    Byte rotate(Byte x, int count);
    Byte middle_byte(Word x, int count);
    Word shift_back(Word x, int count, bool is_signed);
    Byte sign_of(Byte x);
    Byte test(Action action, Byte x, Byte y, bool negated);
    Byte equal(Byte x, Byte y, bool negated);

    Routine& routine_;
    const ir::Dominators& dominators_;
    std::size_t block_ = 0;
    std::optional<ir::BlockId> scope_;
    Span span_;
    std::vector<Origin> origins_;
    Origin unknown_;
    std::multimap<std::tuple<Action, Byte, Byte>, std::pair<ir::BlockId, Byte>> made_;
};

}  // namespace pulo::codegen
