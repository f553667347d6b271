// What instructions do to globals, and what is known of their contents on the way through a function.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "ir/flow.hpp"
#include "opt/passes.hpp"

namespace pulo::opt {

bool may_read(const Instruction& instruction, GlobalId global, const Context& context);
bool may_write(const Instruction& instruction, GlobalId global, const Context& context);
/// Whether it matters even if its result does not.
bool has_effect(const Instruction& instruction, const Context& context);

/// What may change while these blocks go round as a loop. That includes all that an interrupt can reach.
IdSet<GlobalId> written_in(const Function& function, std::span<const BlockId> blocks, const Context& context);

/// An element of a global holds a value.
struct Holding {
    GlobalId global{};
    std::optional<ValueId> element;
    ValueId value{};
};

class Contents {
public:
    const std::vector<Holding>& all() const { return holdings_; }
    std::optional<ValueId> find(GlobalId global, std::optional<ValueId> element) const;

    void add(const Holding& holding);
    /// Takes in what an instruction shows and changes.
    void pass(const Function& function, ValueId value, const Context& context);
    template <class Predicate>
    void forget_if(Predicate predicate) {
        std::erase_if(holdings_, predicate);
    }

private:
    std::vector<Holding> holdings_;  ///< oldest first
};

/// Carries contents forward through a function, whose blocks must be visited in order.
class ContentsFlow {
public:
    /// Gives the value for a holding that differs between a join's predecessors, if there is to be one.
    using Merge = std::function<std::optional<ValueId>(const Holding&, const std::vector<ValueId>& inputs)>;

    ContentsFlow(const Function& function, const Context& context);

    Contents on_entry(BlockId block, const Merge& merge) const;
    void set_at_end(BlockId block, Contents contents) { at_end_[block] = std::move(contents); }

private:
    const Function& function_;
    const Context& context_;
    ir::Loops loops_;
    Table<BlockId, Contents> at_end_;
};

}  // namespace pulo::opt
