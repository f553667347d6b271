// Where a costly step is worked out in several blocks, as an index often is on both sides of an `if`, works it out
// once in the block above them all, provided that it should then run no more often.
#include <map>

#include "ir/edit.hpp"
#include "ir/flow.hpp"
#include "ir/ops.hpp"
#include "ir/uses.hpp"
#include "opt/frequency.hpp"
#include "opt/size.hpp"

namespace pulo::opt {
namespace {

/// Anything cheaper is not worth holding a register for.
constexpr int least_size = 4;
constexpr int most_steps = 5;
constexpr double tolerance = 1.1;

/// Conversions are free to move, and `sink_values` takes them back if nothing followed them.
bool is_worth_sharing(const Function& function, const Instruction& it) {
    if (!ir::is_arithmetic(it.op) || ir::is_comparison(it.op)) return false;
    return it.op == Op::pair || size_of(function, it) >= least_size;
}

bool share_first_steps(Function& function) {
    std::map<std::pair<Op, std::vector<ValueId>>, std::vector<ValueId>> alike;
    for (const ValueId value : function.values.ids()) {
        const Instruction& it = function.values[value];
        if (is_worth_sharing(function, it)) alike[{it.op, it.operands}].push_back(value);
    }
    std::erase_if(alike, [](const auto& entry) { return entry.second.size() < 2; });
    if (alike.empty()) return false;

    const ir::Dominators dominators(function);
    const Table<ValueId, BlockId> homes = ir::find_homes(function);
    const Table<BlockId, double> frequencies = guess_frequencies(function);
    ir::Replacements replaced;
    for (const auto& [key, values] : alike) {
        BlockId above = homes[values[0]];
        double runs = 0;
        for (const ValueId value : values) {
            above = dominators.common(above, homes[value]);
            runs += frequencies[homes[value]];
        }
        if (above == homes[values[0]] || frequencies[above] > runs * tolerance) continue;
        const ValueId shared = ir::insert_last(function, above, function.values[values[0]]);
        for (const ValueId value : values) replaced.set(value, shared);
    }
    replaced.apply(function);
    ir::compact(function);
    return !replaced.empty();
}

}  // namespace

// Each step that is shared makes the steps that use it alike.
bool share_work(Function& function, const Context& /*context*/) {
    int steps = 0;
    while (steps < most_steps && share_first_steps(function)) ++steps;
    return steps > 0;
}

}  // namespace pulo::opt
