// Making new instructions inside a pass.
#pragma once

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <vector>

#include "ir/edit.hpp"
#include "opt/passes.hpp"

namespace pulo::opt {

/// A copy of the gist of an instruction, which stays valid while values are added.
struct Term {
    Op op = Op::constant;
    Type type = Type::none;
    ValueId a{};
    ValueId b{};  ///< `a` again, if it has one operand
};

/// Collects new instructions until they are placed in a block.
class Builder {
public:
    explicit Builder(Function& function) : function_(function) {}

    Function& function() const { return function_; }
    Type type(ValueId value) const { return function_.values[value].type; }
    Term term(ValueId value) const;
    std::optional<std::uint16_t> number(ValueId value) const;

    /// Wraps the number to the type. Equal constants are the same value.
    ValueId constant(Type type, int number);
    ValueId emit(Instruction instruction);
    /// Any arithmetic. `low` and `high` ignore `b`.
    ValueId compute(Op op, ValueId a, ValueId b);
    ValueId low(ValueId word) { return compute(Op::low, word, word); }
    ValueId zero_extend(ValueId byte) { return compute(Op::pair, byte, constant(Type::byte, 0)); }
    ValueId sign_extend(ValueId byte);

    /// Puts what was made so far just before the block's terminator.
    void place_last(BlockId block);

    /// Calls `visit(block, value)` for each instruction. What it makes goes before the instruction, and what it
    /// returns, if anything, stands in for the instruction. Operands are brought up to date only at the end.
    template <class Visit>
    bool rewrite(Visit visit) {
        for (const BlockId block : function_.blocks.ids()) {
            for (std::size_t position = 0; position < function_.blocks[block].code.size(); ++position) {
                const ValueId value = function_.blocks[block].code[position];
                span_ = function_.values[value].span;
                const std::optional<ValueId> replacement = visit(block, value);
                if (replacement) replace(value, *replacement);
                if (!replacement) made_.push_back(value);
            }
            finish_block(block);
        }
        replacements_.apply(function_);
        return changed_;
    }
    /// In `rewrite`: every use of the first value becomes a use of the second.
    void replace(ValueId old_value, ValueId new_value);
    /// In `rewrite`: brings an instruction's operands up to date now.
    void refresh(ValueId value);
    /// For `visit` to return, when an instruction without uses should just go.
    ValueId nothing() { return constant(Type::byte, 0); }

private:
    void finish_block(BlockId block);

    Function& function_;
    std::unordered_map<std::uint32_t, ValueId> constants_;
    std::vector<ValueId> made_;
    ir::Replacements replacements_;
    Span span_;
    bool changed_ = false;
};

}  // namespace pulo::opt
