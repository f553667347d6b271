// Copying blocks, and mending SSA form afterwards.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "opt/passes.hpp"

namespace pulo::opt {

/// A variable that some blocks set. It makes the phis that are needed to know its value elsewhere.
class SsaVariable {
public:
    explicit SsaVariable(Type type) : type_(type) {}

    void set_at_end(BlockId block, ValueId value) { at_end_[block] = value; }
    bool is_set_in(BlockId block) const { return at_end_.contains(block); }
    ValueId at_end(Function& function, BlockId block);
    ValueId at_start(Function& function, BlockId block);

private:
    ValueId find_at_start(Function& function, BlockId block);

    Type type_;
    std::unordered_map<BlockId, ValueId> at_end_;
    std::unordered_map<BlockId, ValueId> at_start_;
    std::vector<BlockId> unfilled_;
};

/// Until `finish`, code after a copied block goes on naming the original's values.
class Duplicator {
public:
    explicit Duplicator(Function& function) : function_(function) {}

    /// Gives `from` a copy of `block` for itself.
    BlockId copy_for(BlockId block, BlockId from);
    /// False if nothing was copied.
    bool finish();

private:
    Function& function_;
    std::unordered_map<ValueId, SsaVariable> variables_;
    bool copied_ = false;
};

/// A value is this number; or, if there is none, is not zero.
struct Fact {
    ValueId value{};
    std::optional<std::uint16_t> number;

    bool operator==(const Fact&) const = default;
};

/// What would become of a copy of a block.
struct Preview {
    std::optional<std::size_t> edge;  ///< the one that it is sure to take
    int lasting_size = 0;             ///< of what does not fold away, the terminator aside
};

/// `facts` hold on the way in.
Preview preview(const Function& function, BlockId block, BlockId from, std::vector<Fact> facts = {});

}  // namespace pulo::opt
