#pragma once

#include <optional>
#include <vector>

#include "ir/ir.hpp"

namespace pulo::front {

/// Writes one function in SSA form. Code is structured, so it is enough to carry the current value of each variable
/// along every edge, and to make a phi where edges that meet disagree.
class Emitter {
public:
    using Values = std::vector<ir::ValueId>;

    /// A place that jumps go to. It keeps the variables that existed when it was made.
    struct Label {
        std::size_t variable_count = 0;
        std::optional<ir::BlockId> block;
        std::vector<Values> arrivals;
    };

    explicit Emitter(ir::Function& function);

    ir::ValueId constant(ir::Type type, std::int64_t number);
    ir::ValueId address(ir::GlobalId global, std::uint16_t offset);
    ir::ValueId parameter(ir::Type type);
    ir::ValueId emit(ir::Instruction instruction);
    /// An operation from `add` to `pair`, folded if its operands are constants.
    ir::ValueId apply(ir::Op op, ir::ValueId a, std::optional<ir::ValueId> b = std::nullopt);
    /// The value cut or extended to a type.
    ir::ValueId resize(ir::ValueId value, ir::Type type, bool is_signed = false);
    ir::Type type_of(ir::ValueId value) const { return function_.values[value].type; }

    Label label() const { return {variables.size()}; }
    bool is_reachable() const { return block_.has_value(); }
    void jump(Label& to);
    void branch(ir::ValueId condition, Label& yes, Label& no);
    /// The last label is for all other values.
    void select(ir::ValueId subject, const std::vector<std::uint8_t>& cases, const std::vector<Label*>& targets);
    void leave(Values result);
    /// Goes on at a label, which no later jump may reach. Code is unreachable if none did.
    void enter(Label& label);

    /// Starts a loop in which only these variables change.
    Label begin_loop(const std::vector<std::size_t>& changing);
    void end_loop(Label& head, const std::vector<std::size_t>& changing);

    /// A measure of the work that the function so far will be for the rest of the compiler.
    std::size_t operations() const;
    std::size_t branches() const { return branches_; }

    Values variables;
    Span span;  ///< of what is being emitted

private:
    void arrive(Label& label);

    ir::Function& function_;
    std::optional<ir::BlockId> block_;
    std::size_t branches_ = 0;
    std::size_t carried_ = 0;  ///< the variables at each edge and call, added up
};

}  // namespace pulo::front
