// Both halves of a sum, a difference or a comparison at once, on a pair.

#include <algorithm>

#include "codegen/select/patterns.hpp"

namespace pulo::codegen {
namespace {

constexpr int most_counted = 4;

/// Whether the pair holds half of the value already.
bool is_handy(const Path& path, Reg pair, Word value) {
    return path[pair] == value.high || path[low_of(pair)] == value.low;
}

}  // namespace

void Patterns::calculate_word(Path path) {
    const Step& low = step();
    const Step& high = steps_[1];
    const bool adds = low.action == Action::add && high.action == Action::add_carry;
    const bool compares = low.action == Action::subtract && high.action == Action::less_carry;
    const bool subtracts = low.action == Action::subtract && high.action == Action::subtract_carry;
    if (!adds && !compares && !subtracts) return;
    const Word x{low.x, high.x};
    const Word y{low.y, high.y};
    for (const Byte half : {x.low, x.high, y.low, y.high}) {
        if (task_.routine.is_fleeting(half) || (task_.routine.is_indexed(half) && path.state.find(half) == 0)) return;
    }
    if (task_.routine.changes(low, x.high) || task_.routine.changes(low, y.high)) return;
    path.covers = 2;
    path.answer = Condition::c;
    if (adds) {
        const int amount = y.is_number() && !high.gives_carry ? static_cast<std::int16_t>(y.number()) : 0;
        const std::optional<Recipe> count = counting(amount, most_counted);
        if (count) count_word(path, x, *count);
        if (count && count->count < most_counted) return;
        combine_words(path, Mnemonic::add, x, y);
        if (x != y) combine_words(path, Mnemonic::add, y, x);
    } else if (compares && y.is_number() && y.number() != 0) {
        path.answer = Condition::nc;
        combine_words(path, Mnemonic::add, Word::of(-y.number()), x);
        combine_words(path, Mnemonic::add, x, Word::of(-y.number()));
    } else if (task_.is_z80()) {
        combine_words(path, Mnemonic::sbc, x, y);
    }
}

void Patterns::count_word(const Path& path, Word x, const Recipe& count) {
    for (const Reg pair : {H, D, B}) {
        if (pair != H && !is_handy(path, pair, x)) continue;
        std::array<Op, most_counted> ops;
        ops.fill({count.mnemonic, Arg::pair(pair)});
        mover_.load_pair(path, pair, x, [&](Path ready) {
            finish_word(ready, pair, std::span(ops).first(static_cast<std::size_t>(count.count)));
        });
    }
}

/// `add` or `sbc`, with x in HL.
void Patterns::combine_words(const Path& path, Mnemonic mnemonic, Word x, Word y) {
    mover_.load_pair(path, H, x, [&](Path half) {
        const bool de_is_taken = mover_.is_needed(half, half[D]) || mover_.is_needed(half, half[E]);
        for (const Reg pair : {H, D, B}) {
            if ((pair == H) != (x == y) || (pair == B && !de_is_taken && !is_handy(path, B, y))) continue;
            const std::array ops{Op{Mnemonic::or_, accumulator, accumulator},
                                 Op{mnemonic, Arg::pair(H), Arg::pair(pair)}};
            mover_.load_pair(half, pair, y, [&](Path ready) {
                finish_word(ready, H, std::span(ops).last(mnemonic == Mnemonic::sbc ? 2 : 1));
            });
        }
    });
}

void Patterns::finish_word(Path path, Reg pair, std::span<const Op> ops) {
    const Byte low = step().result;
    const Byte high = steps_[1].result;
    mover_.vacate(for_result(path), low_of(pair), [&](Path half) {
        mover_.vacate(half, pair, [&](Path free) {
            if (!std::ranges::all_of(ops, [&](const Op& op) { return mover_.emit(free, op); })) return;
            commit(free);
            free.state.set(low_of(pair), low == high ? Byte() : low, low.exists());
            free.state.set(pair, high, high.exists());
            (*done_)(free);
        });
    });
}

}  // namespace pulo::codegen
