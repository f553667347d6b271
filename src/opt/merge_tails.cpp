// Where blocks that jump to one place end in the same instruction, does it once, after a phi for an operand that
// differs. All of a function's exits count as one place.
#include <algorithm>
#include <map>
#include <tuple>

#include "ir/build.hpp"
#include "ir/edit.hpp"
#include "ir/ops.hpp"
#include "opt/loops.hpp"
#include "opt/size.hpp"

namespace pulo::opt {
namespace {

bool join_exits(Function& function) {
    std::vector<BlockId> exits;
    for (const BlockId block : function.blocks.ids()) {
        if (ir::terminator(function, block).op == Op::leave) exits.push_back(block);
    }
    if (exits.size() < 2) return false;
    const BlockId exit = function.blocks.add({});
    Instruction leave = ir::terminator(function, exits.back());
    std::vector<ValueId> results;
    for (const BlockId block : exits) {
        Instruction& last = function.values[function.blocks[block].code.back()];
        results.insert(results.end(), last.operands.begin(), last.operands.end());
        last = {.op = Op::jump, .span = last.span};
        ir::add_edge(function, block, exit);
    }
    if (!results.empty()) leave.operands = {ir::add_phi(function, exit, function.result, std::move(results))};
    ir::append(function, exit, std::move(leave));
    return true;
}

class TailMerger {
public:
    explicit TailMerger(Function& function) : function_(function), uses_(function.values.size()) {
        for (const Block& block : function.blocks) {
            for (const ValueId value : block.code) {
                for (const ValueId operand : function.values[value].operands) ++uses_[operand];
            }
        }
    }

    bool run() {
        for (const BlockId block : function_.blocks.ids()) pending_.push_back(block);
        while (!pending_.empty()) {
            const BlockId join = pending_.back();
            pending_.pop_back();
            if (function_.blocks[join].predecessors.size() > 1) merge_into(join);
        }
        return changed_;
    }

private:
    /// Instructions with one key can merge: the operation, what it names, the operands that must agree, the phi that
    /// takes its result, and whether it is on a loop's way back.
    using Key = std::tuple<Op, std::size_t, std::vector<ValueId>, std::optional<ValueId>, bool>;

    ValueId tail_of(BlockId block) const { return *(function_.blocks[block].code.end() - 2); }

    /// `x += 1` and `x -= 1` are single instructions on memory, as long as they stay whole.
    std::optional<ValueId> step_in_place(const Instruction& store) const {
        const Instruction& sum = function_.values[store.operands[0]];
        if (sum.op != Op::add || !ir::constant_of(function_, sum.operands[1])) return std::nullopt;
        const Instruction& load = function_.values[sum.operands[0]];
        return load.op == Op::load && load.global == store.global ? std::optional(sum.operands[1]) : std::nullopt;
    }

    std::optional<Key> key_of(BlockId from, BlockId join) const {
        const Block& block = function_.blocks[from];
        if (block.successors.size() != 1 || block.code.size() < 2) return std::nullopt;
        const ValueId tail = tail_of(from);
        const Instruction& it = function_.values[tail];
        if (it.op == Op::phi || it.op == Op::check || (ir::is_arithmetic(it.op) && size_of(function_, it) < 2))
            return std::nullopt;
        std::optional<ValueId> taker;
        for (const ValueId phi : ir::phis_of(function_, join)) {
            if (function_.values[phi].operands[ir::edge_position(function_, from, join)] == tail) taker = phi;
        }
        if (uses_[tail] != (taker ? 1U : 0U)) return std::nullopt;

        const bool first_may_differ = it.op != Op::load && it.op != Op::peek && !it.operands.empty();
        std::vector<ValueId> fixed(it.operands.begin() + (first_may_differ ? 1 : 0), it.operands.end());
        if (const auto step = it.op == Op::store ? step_in_place(it) : std::nullopt) fixed.push_back(*step);
        return Key{it.op, ir::target_of(it), std::move(fixed), taker, rank(from) >= rank(join)};
    }

    /// A new block stands where the last of its predecessors does.
    BlockId rank(BlockId block) const { return ranks_.contains(block) ? ranks_.at(block) : block; }

    void merge_into(BlockId join) {
        std::map<Key, std::vector<BlockId>> groups;
        for (const BlockId from : function_.blocks[join].predecessors) {
            if (std::optional<Key> key = key_of(from, join)) groups[std::move(*key)].push_back(from);
        }
        for (const auto& [key, sources] : groups) {
            // Unless all merge, it costs some of them a jump.
            const bool is_free = sources.size() == function_.blocks[join].predecessors.size();
            if (sources.size() > 1 && (is_free || function_.heat != ir::Heat::hot))
                merge(join, sources, std::get<3>(key));
        }
    }

    void merge(BlockId join, const std::vector<BlockId>& sources, std::optional<ValueId> taker) {
        Instruction merged = function_.values[tail_of(sources[0])];
        const BlockId shared = gather_edges(function_, join, sources);
        for (const BlockId from : sources) ranks_[shared] = std::max(ranks_[shared], rank(from));
        std::vector<ValueId> firsts;
        for (const BlockId from : sources) {
            const std::vector<ValueId>& operands = function_.values[tail_of(from)].operands;
            if (!operands.empty()) firsts.push_back(operands[0]);
            function_.blocks[from].code.erase(function_.blocks[from].code.end() - 2);
        }
        if (std::adjacent_find(firsts.begin(), firsts.end(), std::not_equal_to()) != firsts.end()) {
            merged.operands[0] = ir::add_phi(function_, shared, function_.values[firsts[0]].type, firsts);
        }
        const ValueId value = ir::insert_last(function_, shared, std::move(merged));
        if (taker) {
            ValueId& input = function_.values[*taker].operands[ir::edge_position(function_, shared, join)];
            std::erase(function_.blocks[shared].code, std::exchange(input, value));
        }
        uses_.resize(function_.values.size(), 1);
        pending_.push_back(shared);
        changed_ = true;
    }

    Function& function_;
    Table<ValueId, std::uint32_t> uses_;  ///< never fewer than there are
    std::map<BlockId, BlockId> ranks_;
    std::vector<BlockId> pending_;
    bool changed_ = false;
};

}  // namespace

bool merge_tails(Function& function, const Context& /*context*/) {
    const bool joined = join_exits(function);
    if (joined) ir::compact(function);
    return TailMerger(function).run() || joined;
}

}  // namespace pulo::opt
