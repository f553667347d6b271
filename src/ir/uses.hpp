// Where a function's values are made, used and alive.
#pragma once

#include <span>
#include <vector>

#include "ir/ir.hpp"

namespace pulo::ir {

/// The block of each value. Floating values count as the entry's.
Table<ValueId, BlockId> find_homes(const Function& function);

/// For each value, the instructions in blocks that use it: one entry for each operand.
class Uses {
public:
    explicit Uses(const Function& function);

    /// Nothing for a value that is newer than this.
    std::span<const ValueId> operator[](ValueId value) const {
        if (index(value) + 1 >= starts_.size()) return {};
        return {users_.data() + starts_[index(value)], users_.data() + starts_[index(value) + 1]};
    }

private:
    std::vector<std::uint32_t> starts_;
    std::vector<ValueId> users_;
};

/// The values alive at each block's ends, in rising order. Parameters count; constants and addresses do not.
/// A phi's operand is alive at the end of its predecessor, and the phi itself is not in its block's `in`.
struct Liveness {
    Table<BlockId, std::vector<ValueId>> in;
    Table<BlockId, std::vector<ValueId>> out;
};

Liveness find_liveness(const Function& function);

}  // namespace pulo::ir
