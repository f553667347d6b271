// Turns a chain of tests of one byte against constants into a single `select`, for the code generator to dispatch as
// it thinks best.
#include <algorithm>

#include "base/bytes.hpp"
#include "ir/build.hpp"
#include "ir/edit.hpp"
#include "ir/ops.hpp"
#include "ir/uses.hpp"
#include "opt/passes.hpp"

namespace pulo::opt {
namespace {

constexpr std::size_t fewest_cases = 3;

/// A block's terminator, seen as a select.
struct Link {
    BlockId block{};
    ValueId key{};
    std::vector<std::uint8_t> cases;
    std::vector<BlockId> targets;  ///< one more than the cases
};

std::optional<Link> link_of(const Function& function, BlockId id) {
    const Block& block = function.blocks[id];
    const Instruction& last = ir::terminator(function, id);
    if (last.op == Op::select) return Link{id, last.operands[0], block.cases, block.successors};
    if (last.op != Op::branch) return std::nullopt;
    Link link{id, last.operands[0], {0}, {block.successors[1], block.successors[0]}};
    const Instruction& test = function.values[link.key];
    const auto number = ir::is_equality(test.op) ? ir::constant_of(function, test.operands[1]) : std::nullopt;
    if (number && function.values[test.operands[0]].type == Type::byte) {
        link.key = test.operands[0];
        link.cases = {low_byte(*number)};
        if (test.op == Op::equal) link.targets = block.successors;
    }
    return link;
}

bool only_tests(const Function& function, BlockId id, const ir::Uses& uses) {
    const Block& block = function.blocks[id];
    if (block.predecessors.size() != 1 || block.code.size() > 2) return false;
    const Instruction& first = function.values[block.code[0]];
    return block.code.size() == 1 ||
           (ir::is_equality(first.op) && uses[block.code[0]].size() == 1 && uses[block.code[0]][0] == block.code[1]);
}

/// Each edge gets a block of its own, since phis must agree on twin edges.
void join_links(Function& function, const std::vector<Link>& chain) {
    const BlockId head = chain[0].block;
    std::vector<std::uint8_t> cases;
    std::vector<BlockId> arms;
    const auto add_arm = [&](BlockId from, BlockId to) {
        arms.push_back(function.blocks.add({.predecessors = {head}, .successors = {to}}));
        ir::append(function, arms.back(), {.op = Op::jump});
        ir::add_predecessor(function, arms.back(), to, ir::phi_inputs(function, from, to));
    };
    for (const Link& link : chain) {
        for (std::size_t edge = 0; edge < link.cases.size(); ++edge) {
            if (std::find(cases.begin(), cases.end(), link.cases[edge]) != cases.end()) continue;
            cases.push_back(link.cases[edge]);
            add_arm(link.block, link.targets[edge]);
        }
    }
    add_arm(chain.back().block, chain.back().targets.back());
    Block& block = function.blocks[head];
    for (const BlockId old : block.successors) ir::remove_predecessor(function, head, old);
    block.successors = std::move(arms);
    block.cases = std::move(cases);
    function.values[block.code.back()].op = Op::select;
    function.values[block.code.back()].operands = {chain[0].key};
}

}  // namespace

bool form_selects(Function& function, const Context& /*context*/) {
    const ir::Uses uses(function);
    IdSet<BlockId> absorbed;
    for (const BlockId head : function.blocks.ids()) {
        std::vector<Link> chain;
        std::size_t cases = 0;
        std::optional<Link> link = absorbed.contains(head) ? std::nullopt : link_of(function, head);
        while (link && (chain.empty() || link->key == chain[0].key)) {
            cases += link->cases.size();
            const BlockId next = link->targets.back();
            chain.push_back(std::move(*link));
            link = only_tests(function, next, uses) ? link_of(function, next) : std::nullopt;
        }
        if (chain.size() < 2 || cases < fewest_cases) continue;
        join_links(function, chain);
        for (const Link& joined : chain) absorbed.insert(joined.block);
    }
    return !absorbed.empty();
}

}  // namespace pulo::opt
