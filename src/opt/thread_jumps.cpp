// Sends an edge past a test whose outcome it already decides, by giving it a copy of the testing block. This is what
// turns truth values (`a and b`, the results of inlined functions) into plain branches. Only blocks that are cheap to
// copy are copied, and never a loop's header, so loops keep their single entries.
#include <algorithm>

#include "ir/edit.hpp"
#include "ir/ops.hpp"
#include "opt/duplicate.hpp"
#include "opt/size.hpp"

namespace pulo::opt {
namespace {

/// The bytes that a copy may keep, once its test is gone.
constexpr int most_bytes_copied = 3;
constexpr std::size_t most_instructions_copied = 12;

/// The size of what will not fold away in a copy: all but the arithmetic on phis and constants.
int lasting_size(const Function& function, BlockId block, BlockId from) {
    const std::size_t position = ir::edge_position(function, from, block);
    IdSet<ValueId> folded;
    const auto is_known = [&](ValueId value) { return folded.contains(value) || ir::constant_of(function, value); };
    int size = 0;
    for (const ValueId value : function.blocks[block].code) {
        const Instruction& it = function.values[value];
        if (it.op == Op::phi) {
            if (ir::constant_of(function, it.operands[position])) folded.insert(value);
        } else if (ir::is_arithmetic(it.op) && std::all_of(it.operands.begin(), it.operands.end(), is_known)) {
            folded.insert(value);
        } else if (!ir::is_terminator(it.op)) {
            size += size_of(function, it);
        }
    }
    return size;
}

/// Whether the block only branches on a phi, to which `from` brings a truth value that is fresh in the flags.
bool brings_comparison(const Function& function, BlockId block, BlockId from) {
    const Instruction& last = ir::terminator(function, block);
    const std::span<const ValueId> phis = ir::phis_of(function, block);
    if (last.op != Op::branch || function.blocks[block].code.size() != phis.size() + 1) return false;
    if (std::find(phis.begin(), phis.end(), last.operands[0]) == phis.end()) return false;
    const ValueId input = function.values[last.operands[0]].operands[ir::edge_position(function, from, block)];
    return ir::is_comparison(function.values[input].op);
}

/// The outcome of the block's branch, if `from` has just branched on the same byte.
std::optional<std::uint16_t> key_just_tested(const Function& function, BlockId block, BlockId from) {
    const Instruction& last = ir::terminator(function, block);
    const Instruction& before = ir::terminator(function, from);
    if (last.op != Op::branch || before.op != Op::branch) return std::nullopt;
    ValueId key = last.operands[0];
    const std::span<const ValueId> phis = ir::phis_of(function, block);
    if (std::find(phis.begin(), phis.end(), key) != phis.end()) {
        key = function.values[key].operands[ir::edge_position(function, from, block)];
    }
    const std::vector<BlockId>& exits = function.blocks[from].successors;
    if (before.operands[0] != key || exits[0] == exits[1]) return std::nullopt;
    return exits[0] == block ? 1 : 0;
}

}  // namespace

bool thread_jumps(Function& function, const Context& /*context*/) {
    Duplicator duplicator(function);
    bool folded = false;
    IdSet<BlockId> headers;
    for (const BlockId block : function.blocks.ids()) {
        for (const BlockId next : function.blocks[block].successors) {
            if (next <= block) headers.insert(next);
        }
    }
    for (const BlockId block : function.blocks.ids()) {
        const Block& join = function.blocks[block];
        if (join.successors.size() < 2 || headers.contains(block)) continue;
        if (join.code.size() > ir::phis_of(function, block).size() + most_instructions_copied) continue;
        if (join.predecessors.size() == 1) {
            const auto key = key_just_tested(function, block, join.predecessors[0]);
            if (key) ir::keep_only_edge(function, block, ir::edge_taken(function, block, *key));
            folded |= key.has_value();
        }
        IdSet<BlockId> done;
        for (const BlockId from : std::vector(join.predecessors)) {
            if (!done.insert(from) || function.blocks[block].predecessors.size() < 2) continue;
            std::optional<std::uint16_t> key = key_on_entry(function, block, from);
            if (!key) key = key_just_tested(function, block, from);
            if (key ? lasting_size(function, block, from) > most_bytes_copied
                    : !brings_comparison(function, block, from)) {
                continue;
            }
            const BlockId copy = duplicator.copy_for(block, from);
            if (key) ir::keep_only_edge(function, copy, ir::edge_taken(function, copy, *key));
        }
    }
    return duplicator.finish() || folded;
}

}  // namespace pulo::opt
