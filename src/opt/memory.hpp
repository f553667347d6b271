// What instructions do to globals, and what is known of their contents on the way through a function.
#pragma once

#include <optional>
#include <span>
#include <vector>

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

}  // namespace pulo::opt
