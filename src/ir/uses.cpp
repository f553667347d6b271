#include "ir/uses.hpp"

#include <algorithm>
#include <numeric>

#include "ir/edit.hpp"

namespace pulo::ir {

Table<ValueId, BlockId> find_homes(const Function& function) {
    Table<ValueId, BlockId> homes(function.values.size(), BlockId::entry);
    for (const BlockId block : function.blocks.ids()) {
        for (const ValueId value : function.blocks[block].code) homes[value] = block;
    }
    return homes;
}

Uses::Uses(const Function& function) : starts_(function.values.size() + 2) {
    const auto each_use = [&](auto visit) {
        for (const Block& block : function.blocks) {
            for (const ValueId user : block.code) {
                for (const ValueId operand : function.values[user].operands) visit(index(operand), user);
            }
        }
    };
    each_use([&](std::size_t value, ValueId) { ++starts_[value + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    users_.resize(starts_.back());
    each_use([&](std::size_t value, ValueId user) { users_[starts_[value + 1]++] = user; });
    starts_.pop_back();
}

namespace {

/// Walks back from each use to the definition, one value at a time, so the work is the size of the answer.
class LivenessSearch {
public:
    explicit LivenessSearch(const Function& function) : function_(function), homes_(find_homes(function)) {
        found_.in.resize(function.blocks.size());
        found_.out.resize(function.blocks.size());
    }

    Liveness run() {
        const Uses uses(function_);
        const std::vector<Handover> handovers = find_handovers();
        auto handover = handovers.begin();
        for (const ValueId value : function_.values.ids()) {
            if (!needs_keeping(value)) continue;
            for (const ValueId user : uses[value]) {
                if (function_.values[user].op != Op::phi) mark_in(value, homes_[user]);
            }
            for (; handover != handovers.end() && handover->first == value; ++handover)
                mark_out(value, handover->second);
            while (!pending_.empty()) {
                const BlockId block = pending_.back();
                pending_.pop_back();
                for (const BlockId from : function_.blocks[block].predecessors) mark_out(value, from);
            }
        }
        return std::move(found_);
    }

private:
    /// A value, and the block from whose end a phi takes it.
    using Handover = std::pair<ValueId, BlockId>;

    bool needs_keeping(ValueId value) const {
        return function_.values[value].op != Op::constant && function_.values[value].op != Op::address;
    }

    static bool add(std::vector<ValueId>& values, ValueId value) {
        if (!values.empty() && values.back() == value) return false;
        values.push_back(value);
        return true;
    }

    /// By value.
    std::vector<Handover> find_handovers() const {
        std::vector<Handover> found;
        for (const BlockId block : function_.blocks.ids()) {
            const std::vector<BlockId>& sources = function_.blocks[block].predecessors;
            for (const ValueId phi : phis_of(function_, block)) {
                const std::vector<ValueId>& inputs = function_.values[phi].operands;
                for (std::size_t edge = 0; edge < inputs.size(); ++edge) {
                    if (needs_keeping(inputs[edge])) found.emplace_back(inputs[edge], sources[edge]);
                }
            }
        }
        std::sort(found.begin(), found.end());
        return found;
    }

    void mark_out(ValueId value, BlockId block) {
        if (add(found_.out[block], value)) mark_in(value, block);
    }

    void mark_in(ValueId value, BlockId block) {
        const bool is_made_here = homes_[value] == block && function_.values[value].op != Op::parameter;
        if (!is_made_here && add(found_.in[block], value)) pending_.push_back(block);
    }

    const Function& function_;
    Table<ValueId, BlockId> homes_;
    Liveness found_;
    std::vector<BlockId> pending_;
};

}  // namespace

Liveness find_liveness(const Function& function) { return LivenessSearch(function).run(); }

}  // namespace pulo::ir
