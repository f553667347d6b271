// Peepholes: what the search, which sees one step at a time, leaves for pairs of ops.

#include <algorithm>

#include "codegen/finish/liveness.hpp"
#include "codegen/finish/passes.hpp"

namespace pulo::codegen {
namespace {

bool loads_constant(const Op& op) {
    return op.mnemonic == Mnemonic::ld && op.to.is_register() && op.from.form == Arg::Form::byte;
}

/// Works on one block. An op that it drops is a `nop` until the end of the pass.
class Combiner {
public:
    Combiner(CodeBlock& block, const std::vector<Mask>& live_in, const Task& task)
        : block_(block), lines_(block.lines), live_in_(live_in), task_(task) {}

    void run() {
        while (pass(&Combiner::cancel_push)) continue;
        pass(&Combiner::skip_register, true);
        if (!task_.is_z80()) pass(&Combiner::step_pointer);
        pass(&Combiner::load_pair);
        pass(&Combiner::negate);
        pass(&Combiner::keep_borrow);
    }

private:
    /// Tries a peephole at each line. True if that dropped any.
    bool pass(void (Combiner::*peephole)(std::size_t), bool backwards = false) {
        live_ = live_after_lines(block_, live_in_, task_);
        for (std::size_t done = 0; done < lines_.size(); ++done)
            (this->*peephole)(backwards ? lines_.size() - 1 - done : done);
        return std::erase_if(lines_, [](const Line& line) { return line.op.mnemonic == Mnemonic::nop; }) > 0;
    }

    /// The next op, not far off, that is `wanted` for what it touches.
    template <class Predicate>
    std::optional<std::size_t> find_after(std::size_t first, Predicate wanted) const {
        constexpr std::size_t reach = 64;
        for (std::size_t at = first + 1; at < std::min(lines_.size(), first + reach); ++at) {
            const Op& op = lines_[at].op;
            if (op.mnemonic != Mnemonic::nop && wanted(op, touches(op, task_))) return at;
        }
        return std::nullopt;
    }

    std::optional<std::size_t> next_to_touch(std::size_t first, Mask registers) const {
        return find_after(
            first, [&](const Op&, Touches touched) { return ((touched.reads | touched.writes) & registers) != 0; });
    }

    /// Drops a push that is popped at once, and a pop that is pushed back before anything wants the pair.
    void cancel_push(std::size_t first) {
        Op& op = lines_[first].op;
        const bool pops = op.mnemonic == Mnemonic::pop;
        if (!moves_stack(op.mnemonic)) return;
        const Mask pair = op.to.registers();
        const auto second = find_after(first, [&](const Op& other, Touches touched) {
            return moves_stack(other.mnemonic) || ((touched.writes | (pops ? touched.reads : 0)) & pair) != 0;
        });
        if (!second || lines_[*second].op != Op{pops ? Mnemonic::push : Mnemonic::pop, op.to}) return;
        if (pops && (live_[*second] & pair) != 0) return;
        op = lines_[*second].op = {};
    }

    /// A value that is put in a register only to be read by the next op may be read where it was.
    void skip_register(std::size_t at) {
        if (at == 0) return;
        Op& first = lines_[at - 1].op;
        Op& second = lines_[at].op;
        if (first.mnemonic != Mnemonic::ld || !first.to.is_register() || second.from != first.to || second.guard)
            return;
        const Op direct{second.mnemonic, second.to, first.from};
        const Price price = task_.prices(direct);
        const bool is_still_wanted = has(live_[at] | second.to.registers(), first.to.reg);
        if (is_still_wanted || price.bytes == 0 ||
            price.at(1) >= task_.prices(first).at(1) + task_.prices(second).at(1))
            return;
        second = direct;
        first = {};
    }

    /// On the SM83, an access through HL can step HL as well.
    void step_pointer(std::size_t first) {
        Op& access = lines_[first].op;
        Arg& pointer = access.to.is(A) ? access.from : access.to;
        const bool moves_a = access.mnemonic == Mnemonic::ld && (access.to.is(A) || access.from.is(A));
        if (!moves_a || pointer.form != Arg::Form::at_hl) return;
        const auto second = next_to_touch(first, pair_bits(H));
        if (!second) return;
        Op& count = lines_[*second].op;
        const bool goes_up = count.mnemonic == Mnemonic::inc;
        if ((!goes_up && count.mnemonic != Mnemonic::dec) || count.guard) return;
        const Mask live = live_[*second];
        const bool stays_in_page = !has(live, H) || (goes_up ? pointer.page_goes_on : pointer.page_goes_back);
        if (count.to != Arg::pair(H) && !(count.to.is(L) && (live & zero_flag) == 0 && stays_in_page)) return;
        pointer.form = goes_up ? Arg::Form::at_hl_up : Arg::Form::at_hl_down;
        count = {};
    }

    /// Two constants for the halves of a pair become one load, at the place of the first.
    void load_pair(std::size_t first) {
        Op& op = lines_[first].op;
        if (!loads_constant(op) || op.to.reg >= A) return;
        const Reg partner = partner_of(op.to.reg);
        const auto second = next_to_touch(first, bit(partner));
        if (!second || !loads_constant(lines_[*second].op)) return;
        const Byte own = op.from.value.low;
        const Byte other = std::exchange(lines_[*second].op, {}).from.value.low;
        op = {Mnemonic::ld, Arg::pair(pair_of(partner)),
              Arg::of(partner > op.to.reg ? Word{other, own} : Word{own, other})};
    }

    /// `sbc a, a` makes the borrow a number in fewer bytes than it takes to load a zero to subtract it from.
    void negate(std::size_t at) {
        constexpr Arg a = Arg::of(A);
        if (at == 0 || lines_[at - 1].op != Op{Mnemonic::ld, a, Arg::of(Byte::of(0))}) return;
        Op& op = lines_[at].op;
        if (op.mnemonic != Mnemonic::sbc || op.to != a || op.from == a || (live_[at] & carry_flag) != 0) return;
        lines_[at - 1].op = {Mnemonic::sbc, a, a};
        op.mnemonic = Mnemonic::sub;
    }

    /// The sign of what `sbc a, a` makes is in the carry already.
    void keep_borrow(std::size_t at) {
        constexpr Arg a = Arg::of(A);
        if (at == 0 || lines_[at - 1].op != Op{Mnemonic::sbc, a, a} || lines_[at].op != Op{Mnemonic::rlca, a}) return;
        if ((live_[at] & zero_flag) != 0) return;
        lines_[at].op = {};
        if (!has(live_[at], A)) lines_[at - 1].op = {};
    }

    const CodeBlock& block_;
    std::vector<Line>& lines_;
    const std::vector<Mask>& live_in_;
    const Task& task_;
    std::vector<Mask> live_;  ///< after each line, as the pass found them
};

}  // namespace

void combine_ops(Code& code, const Task& task) {
    const std::vector<Mask> live = live_registers(code, task);
    for (CodeBlock& block : code.blocks) Combiner(block, live, task).run();
}

}  // namespace pulo::codegen
