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

/// Drops a push that is popped at once, and a pop that is pushed back before anything wants the pair.
void cancel_pushes(CodeBlock& block, const std::vector<Mask>& live_in, const Task& task) {
    std::vector<Line>& lines = block.lines;
    for (std::size_t first = 0; first < lines.size(); ++first) {
        const Op& op = lines[first].op;
        if (op.mnemonic != Mnemonic::push && op.mnemonic != Mnemonic::pop) continue;
        const Mask pair = op.to.registers();
        const auto start = lines.begin() + static_cast<std::ptrdiff_t>(first);
        const auto second = std::find_if(start + 1, lines.end(), [&](const Line& line) {
            const Touches touched = touches(line.op, task);
            const bool moves_stack = line.op.mnemonic == Mnemonic::push || line.op.mnemonic == Mnemonic::pop;
            return moves_stack || ((touched.writes | (op.mnemonic == Mnemonic::pop ? touched.reads : 0)) & pair) != 0;
        });
        const Mnemonic inverse = op.mnemonic == Mnemonic::push ? Mnemonic::pop : Mnemonic::push;
        if (second == lines.end() || second->op != Op{inverse, op.to}) continue;
        const auto position = static_cast<std::size_t>(second - lines.begin());
        if (inverse == Mnemonic::push && (live_after_lines(block, live_in, task)[position] & pair) != 0) continue;
        lines.erase(second);
        lines.erase(lines.begin() + static_cast<std::ptrdiff_t>(first));
        first = SIZE_MAX;
    }
}

/// A value that is put in a register only to be read by the next op may be read where it was.
void skip_registers(CodeBlock& block, const std::vector<Mask>& live_in, const Task& task) {
    std::vector<Line>& lines = block.lines;
    const std::vector<Mask> live = live_after_lines(block, live_in, task);
    for (std::size_t at = lines.size(); at-- > 1;) {
        const Op& first = lines[at - 1].op;
        Op& second = lines[at].op;
        if (first.mnemonic != Mnemonic::ld || !first.to.is_register() || second.from != first.to || second.guard)
            continue;
        const Op direct{second.mnemonic, second.to, first.from};
        const Price price = task.prices(direct);
        const bool is_still_wanted = has(live[at] | second.to.registers(), first.to.reg);
        if (is_still_wanted || price.bytes == 0 || price.at(1) >= task.prices(first).at(1) + task.prices(second).at(1))
            continue;
        second = direct;
        lines.erase(lines.begin() + static_cast<std::ptrdiff_t>(--at));
    }
}

/// On the SM83, an access through HL can step HL as well.
void step_pointers(CodeBlock& block, const std::vector<Mask>& live_in, const Task& task) {
    std::vector<Line>& lines = block.lines;
    for (std::size_t first = 0; first < lines.size(); ++first) {
        Op& access = lines[first].op;
        Arg& pointer = access.to.is(A) ? access.from : access.to;
        if (access.mnemonic != Mnemonic::ld || pointer.form != Arg::Form::at_hl ||
            !(access.to.is(A) || access.from.is(A)))
            continue;
        const auto second =
            std::find_if(lines.begin() + static_cast<std::ptrdiff_t>(first) + 1, lines.end(), [&](const Line& line) {
                const Touches touched = touches(line.op, task);
                return ((touched.reads | touched.writes) & pair_bits(H)) != 0;
            });
        if (second == lines.end()) continue;
        const Op& count = second->op;
        const bool goes_up = count.mnemonic == Mnemonic::inc;
        if ((!goes_up && count.mnemonic != Mnemonic::dec) || count.guard) continue;
        const Mask live = live_after_lines(block, live_in, task)[static_cast<std::size_t>(second - lines.begin())];
        const bool stays_in_page = !has(live, H) || (goes_up ? pointer.page_goes_on : pointer.page_goes_back);
        if (count.to != Arg::pair(H) && !(count.to.is(L) && (live & zero_flag) == 0 && stays_in_page)) continue;
        pointer.form = goes_up ? Arg::Form::at_hl_up : Arg::Form::at_hl_down;
        lines.erase(second);
    }
}

}  // namespace

void combine_ops(Code& code, const Task& task) {
    const std::vector<Mask> live = live_registers(code, task);
    for (CodeBlock& block : code.blocks) {
        cancel_pushes(block, live, task);
        skip_registers(block, live, task);
        if (!task.is_z80()) step_pointers(block, live, task);
        load_pairs(block.lines, task);
    }
}

}  // namespace pulo::codegen
