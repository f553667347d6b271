// The parts of lowering. A value is the list of its leaves, so records and views never reach the IR.
#pragma once

#include "front/lower/emitter.hpp"
#include "front/lower/storage.hpp"

namespace pulo::front {

/// The module's functions, each lowered some time after it is first named.
class ModuleBuilder {
public:
    ModuleBuilder(Program& whole, Compiled& compiled);

    ir::FunctionId id_of(const Function& function);
    /// A function gives its result's first leaf. This is the variable that holds leaf `n`, from 1.
    ir::GlobalId result_row(const Function& function, std::size_t n);
    void lower_all();

    Program& program;
    ir::Module& module;
    Storage storage;
    std::size_t operations = 0;  ///< of the functions that are done

private:
    ir::Function lower(const Function& function);
    ir::External lower_external(const Function& function);

    std::unordered_map<const Function*, std::string> names_;
    std::unordered_map<const Function*, ir::FunctionId> ids_;
    std::map<std::pair<ir::FunctionId, std::size_t>, ir::GlobalId> result_rows_;
    std::vector<const Function*> queue_;
};

/// Where the leaves of a value are.
struct Place {
    enum class Kind : std::uint8_t { variables, rows, memory, values };

    Kind kind = Kind::values;
    std::size_t first = 0;                ///< of the emitter's variables, of the module's globals, or of `values`
    std::optional<ir::ValueId> position;  ///< the index into the rows, or the address
    std::uint32_t positions = 1;          ///< how many values that index can have
    Emitter::Values values;
};

class Lowering {
public:
    using Values = Emitter::Values;
    using Label = Emitter::Label;

    Lowering(ModuleBuilder& builder, const Function& function, ir::Function& out);
    void run();

private:
    struct LoopLabels {
        Label* step;
        Label* after;
    };

    // statements.cpp
    /// Past a limit, that is reported, and the rest of the function is left out.
    bool is_within_limits();
    void lower(const Block& block);
    void lower(const Statement& statement);
    void lower_choose(const Statement& statement);
    void lower_match(const Statement& statement);
    void lower_loop(const Statement& statement);
    std::vector<std::size_t> variables_changed_in(const Statement& loop) const;
    void declare(const Local* local, const Values& values);
    void enter_depth();
    void leave(const Values& result);
    void leave_with_zero();
    void count_depth(ir::Op op);

    // expressions.cpp
    Values values_of(const Expression& expression);
    ir::ValueId value_of(const Expression& expression) { return values_of(expression)[0]; }
    ir::ValueId word_of(const Expression& expression);
    ir::ValueId value_of(const ir::Datum& datum, ir::Type type);
    ir::ValueId lower_binary(const Expression& expression);
    Values lower_choice(const Expression& condition, const Expression& yes, const Expression& no);
    Values lower_call(const Expression& call);
    Values lower_slice(const Expression& slice);
    void branch_on(const Expression& condition, Label& yes, Label& no);
    void check(ir::ValueId index, ir::ValueId length, Span span, bool is_bound = false);

    // places.cpp
    Place place_of(const Expression& expression);
    Place place_of_element(const Expression& element);
    ir::ValueId address_of(const Expression& place);
    ir::ValueId offset_by(ir::ValueId address, ir::ValueId count, std::uint64_t size);
    Values load(const Place& place, const Type& type);
    void store(const Place& place, const Values& values);
    ir::Instruction access(ir::Op op, ir::GlobalId row, const Place& place);

    ModuleBuilder& builder_;
    const Types& types_;
    const Function& function_;
    Emitter out_;
    std::unordered_map<const Local*, Place> locals_;
    std::vector<LoopLabels> loops_;
    std::optional<ir::GlobalId> depth_;
};

}  // namespace pulo::front
