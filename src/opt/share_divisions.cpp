// Where a block wants both the quotient and the remainder by one constant, as printing a number does, gets the
// remainder from the quotient: multiplying by a constant is far quicker than dividing again.
#include <algorithm>

#include "opt/builder.hpp"

namespace pulo::opt {

bool share_divisions(Function& function, const Context& /*context*/) {
    Builder builder(function);
    return builder.rewrite([&](BlockId block, ValueId value) -> std::optional<ValueId> {
        const Term it = builder.term(value);
        if (it.op != Op::remainder_unsigned || !builder.number(it.b)) return std::nullopt;
        const std::vector<ValueId>& code = function.blocks[block].code;
        const bool is_divided = std::any_of(code.begin(), code.end(), [&](ValueId other) {
            const Term division = builder.term(other);
            return division.op == Op::divide_unsigned && division.a == it.a && division.b == it.b;
        });
        if (!is_divided) return std::nullopt;
        // `number_values` makes one of the two divisions.
        const ValueId quotient = builder.compute(Op::divide_unsigned, it.a, it.b);
        return builder.compute(Op::subtract, it.a, builder.compute(Op::multiply, quotient, it.b));
    });
}

}  // namespace pulo::opt
