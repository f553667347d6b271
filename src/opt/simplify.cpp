// Applies the rules of `Algebra` to each instruction, reads constant tables at known places, turns raw accesses into
// plain ones where the address shows the global, and drops checks that cannot fail. A branch tests a byte directly,
// not its comparison with zero. What becomes unused is left for `remove_dead_code`.
#include "base/bytes.hpp"
#include "ir/ops.hpp"
#include "opt/algebra.hpp"

namespace pulo::opt {
namespace {

class Simplifier {
public:
    Simplifier(Function& function, const Context& context)
        : function_(function), context_(context), builder_(function), algebra_(builder_, context.bytewise) {}

    bool run() {
        const bool replaced = builder_.rewrite([this](BlockId block, ValueId value) {
            builder_.refresh(value);
            const Algebra::Result simpler = visit(block, value);
            if (simpler) algebra_.inherit_uses(value, *simpler);
            return simpler;
        });
        return replaced || changed_;
    }

private:
    Algebra::Result visit(BlockId block, ValueId value) {
        const Term it = builder_.term(value);
        if (ir::is_arithmetic(it.op)) return algebra_.rewrite(it.op, it.a, it.b);
        switch (it.op) {
            case Op::load: return read_table(function_.values[value]);
            case Op::peek:
            case Op::poke: return access_directly(it);
            case Op::check: {
                const bool holds = algebra_.possible_ones(it.a) < builder_.number(it.b).value_or(0);
                return holds ? Algebra::Result(builder_.nothing()) : std::nullopt;
            }
            case Op::branch:
                while (strip_test(block, value)) changed_ = true;
                return std::nullopt;
            default: return std::nullopt;
        }
    }

    Algebra::Result read_table(const Instruction& load) {
        const ir::Global& table = context_.module.globals[load.global];
        const std::optional<std::uint16_t> place = load.operands.empty() ? 0 : builder_.number(load.operands[0]);
        if (!table.constant || table.at || !place || *place >= table.length) return std::nullopt;
        const ir::Datum datum = table.initial.empty() ? ir::Datum() : table.initial[*place];
        if (!datum.base) return builder_.constant(table.type, datum.high ? high_byte(datum.number) : datum.number);
        const ValueId address =
            builder_.emit({.op = Op::address, .type = Type::word, .number = datum.number, .global = *datum.base});
        return table.type == Type::word ? address : builder_.compute(datum.high ? Op::high : Op::low, address, address);
    }

    /// An address that is worked out from a global's own stays inside that global.
    Algebra::Result access_directly(const Term& access) {
        const Term place = builder_.term(access.b);
        const Instruction base = function_.values[place.op == Op::add ? place.b : access.b];
        if (base.op != Op::address || context_.level == Level::light) return std::nullopt;
        const ir::Global& global = context_.module.globals[base.global];
        const bool is_outside = place.op != Op::add && base.number >= global.length;
        if (global.type != Type::byte || global.at || is_outside) return std::nullopt;
        if (access.op == Op::poke && global.constant) return std::nullopt;

        Instruction direct{.op = Op::load, .type = Type::byte, .global = base.global};
        if (access.op == Op::poke) direct = {.op = Op::store, .global = base.global, .operands = {access.a}};
        if (global.length > 1) {
            ValueId element = builder_.constant(Type::word, base.number);
            if (place.op == Op::add) element = algebra_.make(Op::add, place.a, element);
            direct.operands.push_back(global.length > 256 ? element : algebra_.make(Op::low, element, element));
        }
        return builder_.emit(std::move(direct));
    }

    bool strip_test(BlockId block, ValueId branch) {
        const Term test = builder_.term(function_.values[branch].operands[0]);
        const bool is_with_zero =
            ir::is_equality(test.op) && builder_.number(test.b) == 0 && builder_.type(test.a) == Type::byte;
        const bool is_flip =
            test.op == Op::bit_xor && builder_.number(test.b) == 1 && algebra_.possible_ones(test.a) == 1;
        if (!is_with_zero && !is_flip) return false;
        function_.values[branch].operands[0] = test.a;
        std::vector<BlockId>& successors = function_.blocks[block].successors;
        if (test.op != Op::not_equal) std::swap(successors[0], successors[1]);
        return true;
    }

    Function& function_;
    const Context& context_;
    Builder builder_;
    Algebra algebra_;
    bool changed_ = false;
};

}  // namespace

bool simplify(Function& function, const Context& context) { return Simplifier(function, context).run(); }

}  // namespace pulo::opt
