#include "codegen/steps/bias.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "ir/ops.hpp"
#include "ir/uses.hpp"

namespace pulo::codegen {
namespace {

using ir::ValueId;

class BiasChooser {
public:
    BiasChooser(const ir::Function& function, const ir::Dominators& dominators, const Layout& layout)
        : function_(function),
          layout_(layout),
          loops_(ir::find_loops(function, dominators)),
          homes_(ir::find_homes(function)),
          uses_(function) {}

    Biases run() {
        Biases biases(function_.values.size());
        for (const ir::Block& block : function_.blocks) {
            for (const ValueId value : block.code) {
                if (function_.values[value].op != ir::Op::phi || seen_.contains(value)) continue;
                const std::vector<ValueId> web = web_of(value);
                const Row* row = best_row(web);
                for (const ValueId member : web) biases[member] = row;
            }
        }
        return biases;
    }

private:
    static bool is_sum(const ir::Instruction& instruction) {
        return instruction.op == ir::Op::add || instruction.op == ir::Op::subtract;
    }
    float weight_of(ir::BlockId block) const { return std::pow(6.0F, static_cast<float>(loops_.depth(block))); }

    /// Grows from a phi to the phis and sums that use a member, and to the phis that feed one.
    std::vector<ValueId> web_of(ValueId start) {
        std::vector<ValueId> web{start};
        seen_.insert(start);
        const auto join = [&](ValueId value) {
            if (seen_.insert(value)) web.push_back(value);
        };
        for (std::size_t next = 0; next < web.size(); ++next) {
            const ValueId member = web[next];
            for (const ValueId user : uses_[member]) {
                const ir::Instruction& instruction = function_.values[user];
                const auto is_phi = [&](ValueId value) { return function_.values[value].op == ir::Op::phi; };
                const bool steps =
                    is_sum(instruction) && instruction.operands[0] == member &&
                    (ir::constant_of(function_, instruction.operands[1]) || std::ranges::any_of(uses_[user], is_phi));
                if (instruction.op == ir::Op::phi || steps) join(user);
            }
            if (function_.values[member].op != ir::Op::phi) continue;
            for (ValueId input : function_.values[member].operands) {
                while (is_sum(function_.values[input])) input = function_.values[input].operands[0];
                if (function_.values[input].op == ir::Op::phi) join(input);
            }
        }
        return web;
    }

    /// The cost is counted in additions, each as often as it runs.
    const Row* best_row(const std::vector<ValueId>& web) const {
        const std::set<ValueId> members(web.begin(), web.end());
        std::map<Word, std::pair<float, const Row*>> gains;
        float loss = 0;
        for (const ValueId member : web) {
            loss += cost_of_inputs(member, members);
            std::map<Word, float> heaviest;  // one sum serves all the accesses
            for (const ValueId user : uses_[member]) {
                const ir::Instruction& use = function_.values[user];
                const float weight = weight_of(homes_[user]);
                const bool accesses = use.op == ir::Op::load || use.op == ir::Op::store;
                const Row* row =
                    accesses && std::ranges::count(use.operands, member) == 1 && ir::index_of(use) == member
                        ? &layout_.row_of({use.global})
                        : nullptr;
                if (row != nullptr && can_bias(*row, function_.values[member].type)) {
                    const Word bias = bias_of(layout_, *row, 0);
                    heaviest[bias] = std::max(heaviest[bias], weight);
                    gains[bias].second = row;
                } else if (!is_free(use, member, members.contains(user))) {
                    loss += weight;
                }
            }
            for (const auto& [bias, weight] : heaviest) gains[bias].first += weight;
        }
        const auto best = std::ranges::max_element(gains, {}, [](const auto& entry) { return entry.second.first; });
        if (best == gains.end() || best->first == Word::of(0)) return nullptr;
        for (const auto& [bias, gain] : gains) loss += bias == best->first ? 0 : gain.first;
        return best->second.first > loss ? best->second.second : nullptr;
    }

    bool is_free(const ir::Instruction& use, ValueId member, bool is_member) const {
        if (is_member) return use.op == ir::Op::phi || use.operands[1] != member;
        return ir::is_equality(use.op) && ir::constant_of(function_, use.operands[1]);
    }

    float cost_of_inputs(ValueId member, const std::set<ValueId>& members) const {
        const ir::Instruction& phi = function_.values[member];
        float cost = 0;
        for (std::size_t at = 0; phi.op == ir::Op::phi && at < phi.operands.size(); ++at) {
            if (members.contains(phi.operands[at]) || ir::constant_of(function_, phi.operands[at])) continue;
            cost += weight_of(function_.blocks[homes_[member]].predecessors[at]);
        }
        return cost;
    }

    const ir::Function& function_;
    const Layout& layout_;
    ir::Loops loops_;
    Table<ValueId, ir::BlockId> homes_;
    ir::Uses uses_;
    ir::IdSet<ValueId> seen_;
};

}  // namespace

Biases choose_biases(const ir::Function& function, const ir::Dominators& dominators, const Layout& layout) {
    return BiasChooser(function, dominators, layout).run();
}

Word bias_of(const Layout& layout, const Row& row, int offset) {
    if (!row.within_page) return layout.address(row, offset);
    return {layout.address(row, 0).low.plus(offset), Byte::of(0)};
}

bool can_bias(const Row& row, ir::Type type) { return row.stride == 1 && row.within_page == (type == ir::Type::byte); }

}  // namespace pulo::codegen
