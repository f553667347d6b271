// Gives everything the smallest type that holds its demanded bits. Words become bytes, and what nothing demands goes:
// values, parameters, results, and globals with their stores. Bits that are not demanded may change.
#include "ir/ops.hpp"
#include "opt/builder.hpp"
#include "opt/demand.hpp"
#include "opt/memory.hpp"

namespace pulo::opt {
namespace {

Type type_for(Bits demanded, Type type) { return demanded == 0 ? Type::none : demanded <= 0xFF ? Type::byte : type; }

/// Whether the low byte of its result depends only on the low bytes of its operands.
bool works_on_low_bytes(Op op) {
    return op == Op::add || op == Op::subtract || op == Op::multiply || op == Op::shift_left || ir::is_bitwise(op);
}

/// Rewrites one function, when the module's signatures and globals already have their new types.
class Narrower {
public:
    Narrower(Function& function, const FunctionDemand& own, const Demand& demand, const Context& context)
        : function_(function), own_(own), demand_(demand), context_(context), builder_(function) {}

    void run() {
        for (const ValueId value : function_.values.ids()) {
            if (function_.values[value].op == Op::parameter) builder_.replace(value, new_parameter(value));
        }
        builder_.rewrite([this](BlockId block, ValueId value) { return visit(block, value); });
        for (const auto& [block, phi] : phis_) narrow_inputs(block, phi);
        ir::compact(function_);
    }

private:
    ValueId shrunk(ValueId value, Type type) { return builder_.type(value) == type ? value : builder_.low(value); }

    /// A value of the old type, for the uses that have not changed yet.
    ValueId restored(ValueId value, Type old_type) {
        if (builder_.type(value) == Type::none)
            return builder_.constant(old_type == Type::none ? Type::byte : old_type, 0);
        return builder_.type(value) == old_type ? value : builder_.zero_extend(value);
    }

    ValueId new_parameter(ValueId value) {
        const Instruction old = function_.values[value];
        if (own_.parameters[old.number] == 0) return builder_.constant(old.type, 0);
        const auto earlier = own_.parameters.begin() + old.number;
        const auto number = static_cast<std::uint16_t>(old.number - std::count(own_.parameters.begin(), earlier, 0));
        return restored(builder_.emit({.op = Op::parameter, .type = function_.parameters[number], .number = number}),
                        old.type);
    }

    std::optional<ValueId> visit(BlockId block, ValueId value) {
        const Term it = builder_.term(value);
        const Bits wanted = own_.values[value];
        if (it.op == Op::call) return visit_call(value);
        if (it.op == Op::store) return visit_store(value);
        if (it.op == Op::leave) return visit_leave(value);
        if (has_effect(function_.values[value], context_)) return std::nullopt;
        if (wanted == 0) return builder_.constant(it.type, 0);
        if (const auto mask = ir::is_bitwise(it.op) ? builder_.number(it.b) : std::nullopt) {
            if ((wanted & (it.op == Op::bit_and ? ~*mask : *mask)) == 0) return it.a;
        }
        if (it.type != Type::word || wanted > 0xFF) return std::nullopt;
        if (works_on_low_bytes(it.op)) {
            const ValueId a = builder_.low(it.a);
            return builder_.zero_extend(builder_.compute(it.op, a, shrunk(it.b, Type::byte)));
        }
        Instruction narrowed = function_.values[value];
        narrowed.type = Type::byte;
        if (it.op == Op::phi) return builder_.zero_extend(phis_.emplace_back(block, builder_.emit(narrowed)).second);
        if (it.op != Op::load || context_.module.globals[narrowed.global].type != Type::byte) return std::nullopt;
        return builder_.zero_extend(builder_.emit(std::move(narrowed)));
    }

    ValueId visit_call(ValueId value) {
        Instruction call = function_.values[value];
        const Function& callee = context_.module.functions[call.callee];
        const std::vector<ValueId> arguments = std::exchange(call.operands, {});
        for (std::size_t at = 0; at < arguments.size(); ++at) {
            if (demand_.functions[call.callee].parameters[at] == 0) continue;
            call.operands.push_back(shrunk(arguments[at], callee.parameters[call.operands.size()]));
        }
        const Type old_type = std::exchange(call.type, callee.result);
        return restored(builder_.emit(std::move(call)), old_type);
    }

    std::optional<ValueId> visit_store(ValueId store) {
        const GlobalId global = function_.values[store].global;
        if (demand_.globals[global] == 0) return builder_.nothing();
        const ValueId stored = shrunk(function_.values[store].operands[0], context_.module.globals[global].type);
        function_.values[store].operands[0] = stored;
        return std::nullopt;
    }

    std::optional<ValueId> visit_leave(ValueId leave) {
        std::vector<ValueId> result;
        if (function_.result != Type::none) result = {shrunk(function_.values[leave].operands[0], function_.result)};
        function_.values[leave].operands = std::move(result);
        return std::nullopt;
    }

    void narrow_inputs(BlockId block, ValueId phi) {
        const std::vector<BlockId>& sources = function_.blocks[block].predecessors;
        for (std::size_t edge = 0; edge < sources.size(); ++edge) {
            const std::size_t twin = ir::edge_position(function_, sources[edge], block);
            const ValueId input = shrunk(function_.values[phi].operands[twin], Type::byte);
            function_.values[phi].operands[edge] = input;
            builder_.place_last(sources[edge]);
        }
    }

    Function& function_;
    const FunctionDemand& own_;
    const Demand& demand_;
    const Context& context_;
    Builder builder_;
    std::vector<std::pair<BlockId, ValueId>> phis_;
};

void narrow_global(ir::Global& global, Bits demanded) {
    if (global.type != Type::word || demanded > 0xFF) return;
    global.type = Type::byte;
    for (ir::Datum& datum : global.initial) {
        if (!datum.base) datum.number &= 0xFF;
    }
}

void narrow_signature(Function& function, const FunctionDemand& demand) {
    for (std::size_t at = 0; at < function.parameters.size(); ++at) {
        function.parameters[at] = type_for(demand.parameters[at], function.parameters[at]);
    }
    std::erase(function.parameters, Type::none);
    function.result = type_for(demand.result, function.result);
}

}  // namespace

void narrow(Context& context) {
    Module& module = context.module;
    const Demand demand = find_demand(context);
    for (const GlobalId id : module.globals.ids()) narrow_global(module.globals[id], demand.globals[id]);
    for (const FunctionId id : module.functions.ids()) narrow_signature(module.functions[id], demand.functions[id]);
    for (const FunctionId id : module.functions.ids()) {
        if (!module.functions[id].external) Narrower(module.functions[id], demand.functions[id], demand, context).run();
    }
}

}  // namespace pulo::opt
