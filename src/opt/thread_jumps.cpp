// Sends an edge past a test whose outcome it already decides, by giving it a copy of the testing block. This is what
// turns truth values (`a and b`, the results of inlined functions) into plain branches, and `if n == 1 {} if n == 2 {}`
// into one choice. Only blocks that fold away are copied, and never a loop's header, so loops keep their
// single entries.
#include <algorithm>

#include "ir/edit.hpp"
#include "ir/ops.hpp"
#include "opt/duplicate.hpp"

namespace pulo::opt {
namespace {

constexpr std::size_t most_instructions_copied = 12;
constexpr std::size_t most_facts = 6;

class Threader {
public:
    Threader(Function& function, const Context& context)
        : function_(function), context_(context), duplicator_(function), facts_(function.blocks.size()) {}

    bool run() {
        for (const BlockId block : function_.blocks.ids()) {
            for (const BlockId next : function_.blocks[block].successors) {
                if (next <= block) headers_.insert(next);
            }
        }
        for (const BlockId block : function_.blocks.ids()) {
            const bool is_small =
                function_.blocks[block].code.size() <= ir::phis_of(function_, block).size() + most_instructions_copied;
            if (is_small && function_.blocks[block].successors.size() > 1 && !headers_.contains(block)) thread(block);
            gather_facts(block);
        }
        return duplicator_.finish() || folded_;
    }

private:
    /// What the edge shows, after what its source knew.
    std::vector<Fact> facts_along(BlockId from, BlockId to) const {
        std::vector<Fact> facts = facts_[from];
        const Block& source = function_.blocks[from];
        if (source.successors.size() < 2 || std::count(source.successors.begin(), source.successors.end(), to) > 1)
            return facts;
        const ValueId key = ir::terminator(function_, from).operands[0];
        const auto edge = static_cast<std::size_t>(std::find(source.successors.begin(), source.successors.end(), to) -
                                                   source.successors.begin());
        const Instruction& test = function_.values[key];
        if (!source.cases.empty()) {
            if (edge < source.cases.size()) facts.push_back({key, source.cases[edge]});
        } else if (test.op == (edge == 0 ? Op::equal : Op::not_equal) && ir::constant_of(function_, test.operands[1])) {
            facts.push_back({test.operands[0], function_.values[test.operands[1]].number});
        } else {
            facts.push_back({key, edge == 0 ? std::nullopt : std::optional<std::uint16_t>(0)});
        }
        if (facts.size() > most_facts) facts.erase(facts.begin());
        return facts;
    }

    /// A loop's way back cannot change a value from before the loop, so a header needs only its first way in.
    void gather_facts(BlockId block) {
        std::optional<std::vector<Fact>> common;
        for (const BlockId from : function_.blocks[block].predecessors) {
            if (from >= block && index(from) < first_copy_) continue;
            const std::vector<Fact> facts = facts_along(from, block);
            if (!common) common = facts;
            std::erase_if(*common,
                          [&](Fact fact) { return std::find(facts.begin(), facts.end(), fact) == facts.end(); });
        }
        facts_[block] = common.value_or(std::vector<Fact>());
    }

    void thread(BlockId block) {
        IdSet<BlockId> done;
        for (const BlockId from : std::vector(function_.blocks[block].predecessors)) {
            if (!done.insert(from)) continue;
            std::vector<Fact> facts = facts_along(from, block);
            const Preview entry = preview(function_, block, from, facts);
            const std::vector<BlockId>& sources = function_.blocks[block].predecessors;
            BlockId own = block;
            if (std::count(sources.begin(), sources.end(), from) != std::ssize(sources)) {
                if (context_.copies_left == 0) continue;
                if (entry.edge ? entry.lasting_size > 0 : !brings_comparison(block, from)) continue;
                --context_.copies_left;
                own = duplicator_.copy_for(block, from);
                facts_.add(std::move(facts));
            }
            if (entry.edge) ir::keep_only_edge(function_, own, *entry.edge);
            folded_ |= entry.edge.has_value();
        }
    }

    /// Whether the block only branches on a phi, to which `from` brings a truth value that is fresh in the flags.
    bool brings_comparison(BlockId block, BlockId from) const {
        const Instruction& last = ir::terminator(function_, block);
        const std::span<const ValueId> phis = ir::phis_of(function_, block);
        if (last.op != Op::branch || function_.blocks[block].code.size() != phis.size() + 1) return false;
        if (std::find(phis.begin(), phis.end(), last.operands[0]) == phis.end()) return false;
        const ValueId input = function_.values[last.operands[0]].operands[ir::edge_position(function_, from, block)];
        return ir::is_comparison(function_.values[input].op);
    }

    Function& function_;
    const Context& context_;
    Duplicator duplicator_;
    Table<BlockId, std::vector<Fact>> facts_;  ///< at each block's start
    std::size_t first_copy_ = facts_.size();
    IdSet<BlockId> headers_;
    bool folded_ = false;
};

}  // namespace

bool thread_jumps(Function& function, const Context& context) { return Threader(function, context).run(); }

}  // namespace pulo::opt
