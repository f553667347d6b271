// Peepholes: what the search, which sees one step at a time, leaves for pairs of ops.

#include <algorithm>

#include "codegen/finish/passes.hpp"

namespace pulo::codegen {
namespace {

bool loads_constant(const Op& op) {
    return op.mnemonic == Mnemonic::ld && op.to.is_register() && op.from.form == Arg::Form::byte;
}

/// Two constants for the halves of a pair become one load, at the place of the first.
void load_pairs(std::vector<Line>& lines, const Task& task) {
    for (std::size_t first = 0; first < lines.size(); ++first) {
        Op& op = lines[first].op;
        if (!loads_constant(op) || op.to.reg >= A) continue;
        const auto partner = static_cast<Reg>(op.to.reg ^ 1U);
        const auto second =
            std::find_if(lines.begin() + static_cast<std::ptrdiff_t>(first) + 1, lines.end(), [&](const Line& line) {
                const Touches touched = touches(line.op, task);
                return has(touched.reads | touched.writes, partner);
            });
        if (second == lines.end() || !loads_constant(second->op)) continue;
        const Byte own = op.from.value.low;
        const Byte other = second->op.from.value.low;
        op = {Mnemonic::ld, Arg::pair(std::min(partner, op.to.reg)),
              Arg::of(partner > op.to.reg ? Word{other, own} : Word{own, other})};
        lines.erase(second);
    }
}

}  // namespace

void combine_ops(Code& code, const Task& task) {
    for (CodeBlock& block : code.blocks) load_pairs(block.lines, task);
}

}  // namespace pulo::codegen
