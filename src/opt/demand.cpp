// Works back from what the outside world sees: tests, externals, raw memory, and observed or exposed globals.
// Demand crosses calls, results and globals, so a counter that only counts itself is demanded by nothing.
#include "opt/demand.hpp"

#include <bit>
#include <span>

#include "ir/evaluate.hpp"
#include "ir/ops.hpp"

namespace pulo::opt {
namespace {

constexpr Bits every_bit = 0xFFFF;

/// A carry moves only upwards.
Bits up_to_highest(Bits bits) { return static_cast<Bits>((1U << std::bit_width(bits)) - 1); }

Bits demand_through_shift(const Function& function, const Instruction& shift, Bits wanted) {
    const std::optional<std::uint16_t> count = ir::constant_of(function, shift.operands[1]);
    if (!count) return shift.op == Op::shift_left ? up_to_highest(wanted) : every_bit;
    if (shift.op == Op::shift_left) return ir::evaluate(Op::shift_right_unsigned, shift.type, wanted, *count);
    const Bits moved = ir::evaluate(Op::shift_left, shift.type, wanted, *count);
    const bool copies_sign = shift.op == Op::shift_right_signed &&
                             ir::evaluate(Op::shift_right_unsigned, shift.type, moved, *count) != wanted;
    return copies_sign ? static_cast<Bits>(moved | (ir::mask_of(shift.type) / 2 + 1)) : moved;
}

/// The bits of an operand that the wanted bits of a result depend on.
Bits demand_on(const Function& function, const Instruction& it, std::size_t operand, Bits wanted) {
    if (wanted == 0) return 0;
    if (ir::is_shift(it.op)) return operand == 0 ? demand_through_shift(function, it, wanted) : every_bit;
    switch (it.op) {
        case Op::add:
        case Op::subtract:
        case Op::multiply: return up_to_highest(wanted);
        case Op::bit_and:
            return wanted & (operand == 0 ? ir::constant_of(function, it.operands[1]).value_or(wanted) : wanted);
        case Op::phi:
        case Op::bit_or:
        case Op::bit_xor:
        case Op::low:
        case Op::leave: return wanted;
        case Op::high: return static_cast<Bits>(wanted << 8);
        case Op::pair: return operand == 0 ? wanted & 0xFF : wanted >> 8;
        case Op::store: return operand == 0 ? wanted : every_bit;
        default: return every_bit;
    }
}

class DemandSearch {
public:
    explicit DemandSearch(const Context& context)
        : module_(context.module),
          stores_(module_.globals.size()),
          calls_(module_.functions.size()),
          leaves_(module_.functions.size()) {
        for (const ir::Global& global : module_.globals) {
            found_.globals.add(global.observed || global.exposed ? ir::mask_of(global.type) : 0);
        }
        for (const FunctionId id : module_.functions.ids()) declare(id);
    }

    Demand run() {
        while (!pending_.empty()) {
            const Spot spot = pending_.back();
            pending_.pop_back();
            visit(spot);
        }
        return std::move(found_);
    }

private:
    struct Spot {
        FunctionId function;
        ValueId value;
    };

    void declare(FunctionId id) {
        const Function& function = module_.functions[id];
        const Bits fixed = function.exported || function.external ? every_bit : 0;
        found_.functions.add(
            {Table<ValueId, Bits>(function.values.size()), std::vector(function.parameters.size(), fixed), fixed});
        for (const ValueId value : function.values.ids()) {
            const Instruction& it = function.values[value];
            if (it.op == Op::store) stores_[it.global].push_back({id, value});
            if (it.op == Op::call) calls_[it.callee].push_back({id, value});
            if (it.op == Op::leave) leaves_[id].push_back({id, value});
            if (it.type == Type::none || it.op == Op::call || it.op == Op::load) pending_.push_back({id, value});
        }
    }

    void raise(Bits& bits, Bits more, std::span<const Spot> dependants) {
        if ((more & ~bits) == 0) return;
        bits |= more;
        pending_.insert(pending_.end(), dependants.begin(), dependants.end());
    }

    Bits wanted_of(Spot spot, const Instruction& it) const {
        if (it.op == Op::store) return found_.globals[it.global];
        if (it.op == Op::leave) return found_.functions[spot.function].result;
        if (it.type == Type::none || (it.op == Op::load && module_.globals[it.global].at)) return every_bit;
        return found_.functions[spot.function].values[spot.value];
    }

    void visit(Spot spot) {
        const Function& function = module_.functions[spot.function];
        FunctionDemand& demand = found_.functions[spot.function];
        const Instruction& it = function.values[spot.value];
        const Bits own = demand.values[spot.value];
        if (it.op == Op::parameter) raise(demand.parameters[it.number], own, calls_[spot.function]);
        if (it.op == Op::load) raise(found_.globals[it.global], own, stores_[it.global]);
        if (it.op == Op::call) raise(found_.functions[it.callee].result, own, leaves_[it.callee]);
        for (std::size_t at = 0; at < it.operands.size(); ++at) {
            const Spot operand{spot.function, it.operands[at]};
            const Bits bits = it.op == Op::call ? found_.functions[it.callee].parameters[at]
                                                : demand_on(function, it, at, wanted_of(spot, it));
            raise(demand.values[operand.value], bits & ir::mask_of(function.values[operand.value].type), {&operand, 1});
        }
    }

    const Module& module_;
    Table<GlobalId, std::vector<Spot>> stores_;
    Table<FunctionId, std::vector<Spot>> calls_;
    Table<FunctionId, std::vector<Spot>> leaves_;
    Demand found_;
    std::vector<Spot> pending_;
};

}  // namespace

Demand find_demand(const Context& context) { return DemandSearch(context).run(); }

}  // namespace pulo::opt
