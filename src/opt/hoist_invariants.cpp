// Moves work that is the same in every lap to before its loop, but only if that pays on a CPU with few registers:
// either a register is free for the result, or the work costs clearly more than fetching it from memory.
#include <algorithm>
#include <unordered_map>

#include "ir/ops.hpp"
#include "opt/frequency.hpp"
#include "opt/loops.hpp"
#include "opt/memory.hpp"
#include "opt/size.hpp"

namespace pulo::opt {
namespace {

/// For each byte of a result: the size of work that is worth a free register, and of work that is worth memory.
constexpr int worth_register = 3;
constexpr int worth_memory = 7;
/// How often work must be likely to run, each time that its loop is entered.
constexpr double least_runs = 2;

class Hoister {
public:
    Hoister(Function& function, const Context& context)
        : function_(function),
          context_(context),
          nest_(function),
          frequencies_(guess_frequencies(function)),
          uses_(function),
          liveness_(ir::find_liveness(function)) {}

    void run() {
        for (const Loop& loop : nest_.loops()) hoist_from(loop);
    }

private:
    void hoist_from(const Loop& loop) {
        const IdSet<GlobalId> written = written_in(function_, loop.blocks, context_);
        costs_.clear();
        std::vector<ValueId> found;
        bool has_calls = false;
        for (const BlockId block : loop.blocks) {
            for (const ValueId value : function_.blocks[block].code) {
                has_calls |= function_.values[value].op == Op::call;
                if (frequencies_[block] >= least_runs * frequencies_[loop.preheader] &&
                    note_if_invariant(loop, value, written))
                    found.push_back(value);
            }
        }
        int free_bytes =
            has_calls || !loop.is_innermost ? 0 : spare_registers - pressure_in(function_, liveness_, loop.blocks);
        for (const ValueId value : found) {
            const bool is_end = std::any_of(uses_[value].begin(), uses_[value].end(),
                                            [&](ValueId user) { return !costs_.contains(user); });
            const int bytes = bytes_in(function_.values[value].type);
            const int worth = bytes * (bytes <= free_bytes ? worth_register : worth_memory);
            if (!is_end || (costs_[value] < worth && !starts_stride(loop, value))) continue;
            // A test is redone in the flags for about what it costs to look at its result.
            const bool is_test = ir::is_comparison(function_.values[value].op);
            if (is_test && costs_[value] < 2 * worth_memory) continue;
            hoist(loop, value);
            free_bytes -= bytes;
        }
    }

    /// Whether it is only added to a counter, so that `reduce_strides` can make it that counter's start.
    bool starts_stride(const Loop& loop, ValueId value) const {
        const Instruction& sum = function_.values[uses_[value][0]];
        if (uses_[value].size() != 1 || sum.op != Op::add || !nest_.runs_each_lap(loop, nest_.home(uses_[value][0])))
            return false;
        ValueId other = sum.operands[sum.operands[0] == value ? 1 : 0];
        if (function_.values[other].op == Op::pair) other = function_.values[other].operands[0];
        const std::vector<Counter> counters = nest_.counters(loop);
        return std::any_of(counters.begin(), counters.end(),
                           [&](const Counter& counter) { return counter.phi == other; });
    }

    bool note_if_invariant(const Loop& loop, ValueId value, const IdSet<GlobalId>& written) {
        const Instruction& it = function_.values[value];
        if (!ir::is_arithmetic(it.op) && !(it.op == Op::load && can_load_early(loop, value, written))) return false;
        int cost = size_of(function_, it);
        for (const ValueId operand : it.operands) {
            if (!costs_.contains(operand) && !nest_.is_invariant(loop, operand)) return false;
            if (costs_.contains(operand)) cost = std::min(cost + costs_[operand], 0xFFFF);
        }
        const bool is_slow = it.op == Op::multiply || it.op == Op::divide_unsigned || it.op == Op::remainder_unsigned;
        costs_[value] = cost + (is_slow ? 2 * worth_memory : 0);
        return true;
    }

    /// An index is known to be in range only where the load was sure to run.
    bool can_load_early(const Loop& loop, ValueId value, const IdSet<GlobalId>& written) const {
        const Instruction& load = function_.values[value];
        if (written.contains(load.global)) return false;
        if (load.operands.empty() || ir::constant_of(function_, load.operands[0])) return true;
        if (!nest_.runs_each_lap(loop, nest_.home(value))) return false;
        return std::all_of(loop.blocks.begin(), loop.blocks.end(), [&](BlockId block) {
            const std::vector<BlockId>& exits = function_.blocks[block].successors;
            const bool stays =
                std::all_of(exits.begin(), exits.end(), [&](BlockId next) { return loop.contains(next); });
            return stays || nest_.dominators().dominates(nest_.home(value), block);
        });
    }

    void hoist(const Loop& loop, ValueId value) {
        if (nest_.is_invariant(loop, value)) return;
        for (const ValueId operand : function_.values[value].operands) hoist(loop, operand);
        std::erase(function_.blocks[nest_.home(value)].code, value);
        std::vector<ValueId>& code = function_.blocks[loop.preheader].code;
        code.insert(code.end() - 1, value);
        nest_.move(value, loop.preheader);
    }

    Function& function_;
    const Context& context_;
    LoopNest nest_;
    Table<BlockId, double> frequencies_;
    ir::Uses uses_;
    ir::Liveness liveness_;
    std::unordered_map<ValueId, int> costs_;  ///< of each invariant value in the loop, with all that it needs there
};

}  // namespace

bool hoist_invariants(Function& function, const Context& context) {
    if (!has_loops(function) || function.heat == ir::Heat::cold) return false;
    Hoister(function, context).run();
    return true;
}

}  // namespace pulo::opt
