// What a function's branches prove about its values, and where.
#pragma once

#include <optional>
#include <vector>

#include "ir/flow.hpp"
#include "opt/passes.hpp"
#include "opt/range.hpp"

namespace pulo::opt {

/// Inside a block, or on one of the edges that leave it.
struct Place {
    BlockId block{};
    std::optional<BlockId> towards;
};

class Guards {
public:
    explicit Guards(const Function& function);

    /// A value's range at a place, given the ranges that values have where they are made.
    Range range_at(ValueId value, Place place, const Table<ValueId, Range>& ranges, int depth = 2) const;

    /// Whether a branch has tested just this, for `a op b` to hold at a place.
    bool proves(Op op, ValueId a, ValueId b, Place place) const;

private:
    /// Along an edge, `value op other` holds, or `other op value`. Without `other`, the value is within `bounds`.
    struct Guard {
        BlockId from{};
        BlockId to{};
        Op op = Op::equal;
        std::optional<ValueId> other;
        bool is_second = false;
        Range bounds;
    };

    void add(ValueId value, const Guard& guard);
    void add_branch(BlockId block);
    void add_select(BlockId block);
    bool holds(const Guard& guard, Place place) const;

    const Function* function_;
    ir::Dominators dominators_;
    Table<ValueId, std::vector<Guard>> guards_;
};

/// The range of arithmetic, given those of its operands. Unlike `evaluate`, it knows a sign extension.
Range range_of_arithmetic(const Function& function, const Instruction& instruction, const Range& a, const Range& b);

}  // namespace pulo::opt
