// Arithmetic on bytes and words, written out as steps. It folds what it can from the bits known to be zero, and
// shares a step with an equal one that dominates it.
#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <tuple>

#include "codegen/steps/routine.hpp"
#include "ir/flow.hpp"

namespace pulo::codegen {

/// What has been worked out, for use wherever the block that did so dominates.
template <class Key, class Value>
class Memo {
public:
    explicit Memo(const ir::Dominators& dominators) : dominators_(dominators) {}

    /// It looks only at the latest few, since one key may turn up in thousands of arms.
    std::optional<Value> find(const Key& key, std::optional<ir::BlockId> scope) const {
        constexpr std::size_t most_tried = 32;
        const auto found = made_.find(key);
        if (!scope || found == made_.end()) return std::nullopt;
        for (const auto& [block, value] : std::span(found->second).last(std::min(most_tried, found->second.size()))) {
            if (dominators_.dominates(block, *scope)) return value;
        }
        return std::nullopt;
    }
    void add(const Key& key, std::optional<ir::BlockId> scope, Value value) {
        if (scope) made_[key].emplace_back(*scope, value);
    }

private:
    const ir::Dominators& dominators_;
    std::map<Key, std::vector<std::pair<ir::BlockId, Value>>> made_;
};

class Builder {
public:
    Builder(Routine& routine, const ir::Dominators& dominators) : routine_(routine), made_(dominators) {}

    /// Steps go to `block`. They may be shared by whatever `scope` dominates, if there is one.
    void move_to(std::size_t block, std::optional<ir::BlockId> scope);
    void set_span(Span span) { span_ = span; }
    std::size_t block() const { return block_; }
    std::optional<ir::BlockId> scope() const { return scope_; }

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
    /// `wants_high` is only a hint, that the result's high half will be used.
    Word shift_right(Word x, int count, bool is_signed, bool wants_high);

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
    Byte less_by_signs(Byte difference, Byte x, Byte y, bool negated);

    Routine& routine_;
    std::size_t block_ = 0;
    std::optional<ir::BlockId> scope_;
    Span span_;
    std::vector<Origin> origins_;
    Origin unknown_;
    Memo<std::tuple<Action, Byte, Byte>, Byte> made_;
};

}  // namespace pulo::codegen
