// An abstract interpretation of the whole program, which is also its conditional constant propagation.
//
// It is optimistic: nothing has a value, and no block runs, until something shows that it can. Each parameter, result
// and global has one range for all its uses. A global's range is that of its loads, so a value that is stored and
// then always overwritten, as in `n += 1; if n == 4 { n = 0 }`, does not count. Ranges only grow, and those that can
// feed themselves are widened, by way of the constants that they are compared with.
#include "opt/ranges.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/bytes.hpp"
#include "ir/edit.hpp"
#include "ir/ops.hpp"
#include "opt/global_liveness.hpp"
#include "opt/memory.hpp"

namespace pulo::opt {
namespace {

constexpr int growths_before_widening = 3;
constexpr int growths_with_hints = 12;
/// How many branches deep a store is followed, in the hope that it is overwritten.
constexpr int escape_depth = 3;
constexpr auto no_block = static_cast<BlockId>(0xFFFFFFFF);

struct Growth {
    int count = 0;
    std::vector<std::uint16_t> hints;
};

/// A range that many places add to, and the functions that depend on it.
struct Shared {
    Range range;
    Growth growth;
    std::vector<FunctionId> readers;
};

/// A place at which what a store wrote may be read.
struct Escape {
    ValueId store{};
    Place place;
};

bool grow(Range& range, Growth& growth, const Range& more) {
    const Range grown = join(range, more);
    if (grown == range) return false;
    const bool is_longer = !range.empty() && grown.span != range.span && more.span != 0;
    if (is_longer && ++growth.count > growths_before_widening) {
        range = widen(range, grown, growth.count <= growths_with_hints ? growth.hints : std::span<std::uint16_t>());
    } else {
        range = grown;
    }
    return true;
}

Range range_of(const ir::Datum& datum, Type type) {
    if (datum.base) return Range::all(type);
    const std::uint16_t number = datum.high ? high_byte(datum.number) : datum.number;
    return Range::exactly(type, type == Type::word ? number : low_byte(number));
}

Range starting_range(const ir::Global& global) {
    if (global.at || (global.exposed && !global.constant)) return Range::all(global.type);
    Range range = global.initial.empty() ? Range::exactly(global.type, 0) : Range::none(global.type);
    for (const ir::Datum& datum : global.initial) range = join(range, range_of(datum, global.type));
    return range;
}

class RangeSearch {
public:
    explicit RangeSearch(const Context& context) : context_(context), module_(context.module) {
        const GlobalLiveness liveness(context);
        for (const GlobalId id : module_.globals.ids()) {
            const ir::Global& global = module_.globals[id];
            globals_.add({liveness.needs_starting_value(id) ? starting_range(global) : Range::none(global.type)});
        }
        for (const Function& function : module_.functions) declare(function);
        for (const FunctionId id : module_.functions.ids()) connect(id);
    }

    std::vector<FunctionRanges> run() {
        const std::vector<FunctionId>& order = context_.calls.bottom_up;
        while (!stale_.empty()) {
            std::for_each(order.rbegin(), order.rend(), [this](FunctionId id) { update(id); });
            std::for_each(order.begin(), order.end(), [this](FunctionId id) { update(id); });
        }
        return std::move(found_);
    }

private:
    struct State {
        std::vector<Shared> parameters;
        Shared result;
        bool is_called = false;
        std::unordered_map<ValueId, Growth> phis;
        std::vector<Escape> escapes;
    };

    void declare(const Function& function) {
        const auto id = static_cast<FunctionId>(states_.size());
        State state{.result = {function.external ? Range::all(function.result) : Range::none(function.result)}};
        for (const Type type : function.parameters) {
            state.parameters.push_back({function.exported ? Range::all(type) : Range::none(type), {}, {id}});
        }
        state.result.readers = context_.calls.callers[id];
        state.is_called = function.exported;
        if (function.exported) stale_.insert(id);
        states_.add(std::move(state));

        FunctionRanges ranges{Guards(function)};
        for (const Instruction& it : function.values) {
            ranges.values.add(it.op == Op::constant  ? Range::exactly(it.type, it.number)
                              : it.op == Op::address ? Range::all(it.type)
                                                     : Range::none(it.type));
        }
        found_.push_back(std::move(ranges));
    }

    void connect(FunctionId id) {
        const Function& function = module_.functions[id];
        for (const BlockId block : function.blocks.ids()) {
            const std::vector<ValueId>& code = function.blocks[block].code;
            for (std::size_t position = 0; position < code.size(); ++position) {
                const Instruction& it = function.values[code[position]];
                if (it.op == Op::load) {
                    std::vector<FunctionId>& readers = globals_[it.global].readers;
                    if (readers.empty() || readers.back() != id) readers.push_back(id);
                } else if (it.op == Op::store) {
                    find_escapes(function, code[position], {block}, position + 1, escape_depth, states_[id].escapes);
                } else if (ir::is_comparison(it.op)) {
                    if (const auto bound = ir::constant_of(function, it.operands[1]))
                        add_hints(id, it.operands[0], *bound);
                }
            }
        }
    }

    void add_hints(FunctionId id, ValueId compared, std::uint16_t bound) {
        const Function& function = module_.functions[id];
        const Instruction* it = &function.values[compared];
        for (int steps = 0; steps < 3 && (it->op == Op::add || it->op == Op::low || it->op == Op::pair); ++steps) {
            compared = it->operands[0];
            it = &function.values[compared];
        }
        if (it->op != Op::phi && it->op != Op::load) return;
        Growth& growth = it->op == Op::phi ? states_[id].phis[compared] : globals_[it->global].growth;
        growth.hints.insert(growth.hints.end(), {low_word(bound - 1), bound});
    }

    /// Collects the places at which what a store wrote may be read, going on from a position in a block.
    void find_escapes(const Function& function, ValueId value, Place entered, std::size_t position, int depth,
                      std::vector<Escape>& escapes) const {
        const Instruction& store = function.values[value];
        constexpr std::size_t longest_look = 32;
        const BlockId id = entered.towards.value_or(entered.block);
        const Block& block = function.blocks[id];
        if (block.code.size() > position + longest_look) return escapes.push_back({value, entered});
        for (; position < block.code.size(); ++position) {
            const Instruction& it = function.values[block.code[position]];
            if (may_read(it, store.global, context_)) return escapes.push_back({value, entered});
            if (it.op == Op::store && it.global == store.global && ir::index_of(it) == ir::index_of(store)) return;
        }
        if (depth == 0 || block.successors.size() != 2) return escapes.push_back({value, entered});
        for (const BlockId next : block.successors) {
            if (function.blocks[next].predecessors.size() == 1) {
                find_escapes(function, value, {id, next}, 0, depth - 1, escapes);
            } else {
                escapes.push_back({value, {id, next}});
            }
        }
    }

    void add_to(Shared& shared, const Range& more) {
        if (!grow(shared.range, shared.growth, more)) return;
        for (const FunctionId reader : shared.readers) stale_.insert(reader);
    }

    void update(FunctionId id) {
        if (!stale_.contains(id)) return;
        stale_.erase(id);
        const Function& function = module_.functions[id];
        if (function.external || !states_[id].is_called) return;
        FunctionRanges& ranges = found_[index(id)];
        for (const ValueId value : function.values.ids()) {
            const Instruction& it = function.values[value];
            if (it.op == Op::parameter) ranges.values[value] = states_[id].parameters[it.number].range;
        }
        ranges.reached.insert(BlockId::entry);
        // Each sweep starts at the first loop that the last one changed, so a row of loops is not gone over for each.
        for (BlockId start = BlockId::entry; start != no_block;) {
            for (std::size_t number = index(std::exchange(start, no_block)); number < function.blocks.size();
                 ++number) {
                const auto block = static_cast<BlockId>(number);
                if (ranges.reached.contains(block)) start = std::min(start, update_block(id, block));
            }
        }
        // Only now, since a store is judged by tests that come after it.
        for (const Escape& escape : states_[id].escapes) {
            if (!ranges.reached.contains(escape.place.block)) continue;
            const Instruction& store = function.values[escape.store];
            add_to(globals_[store.global], ranges.at(store.operands[0], escape.place));
        }
    }

    /// Gives the first block that it has changed along an edge that goes back, or `no_block`.
    BlockId update_block(FunctionId id, BlockId block) {
        const Function& function = module_.functions[id];
        FunctionRanges& ranges = found_[index(id)];
        for (const ValueId value : function.blocks[block].code) {
            const Instruction& it = function.values[value];
            if (it.op == Op::phi) continue;
            pass_on(id, block, value);
            if (it.type != Type::none) ranges.values[value] = result_of(id, block, it);
        }
        const Instruction& last = ir::terminator(function, block);
        const std::vector<BlockId>& exits = function.blocks[block].successors;
        const Range key = exits.size() > 1 ? ranges.at(last.operands[0], {block}) : Range();
        BlockId changed = no_block;
        for (std::size_t edge = 0; edge < exits.size(); ++edge) {
            if (exits.size() > 1 && !can_take(function, block, edge, key)) continue;
            if (cross(id, block, exits[edge])) changed = std::min(changed, exits[edge]);
        }
        return changed;
    }

    /// True if the edge goes back, and has made a range grow.
    bool cross(FunctionId id, BlockId from, BlockId to) {
        const Function& function = module_.functions[id];
        FunctionRanges& ranges = found_[index(id)];
        ranges.reached.insert(to);
        const std::span<const ValueId> phis = ir::phis_of(function, to);
        const std::size_t position = phis.empty() ? 0 : ir::edge_position(function, from, to);
        // All inputs first, since one phi may be another's input.
        inputs_.clear();
        for (const ValueId phi : phis)
            inputs_.push_back(ranges.at(function.values[phi].operands[position], {from, to}));
        bool changed = false;
        for (std::size_t at = 0; at < phis.size(); ++at) {
            Range& range = ranges.values[phis[at]];
            if (to > from) {
                range = join(range, inputs_[at]);
            } else {
                changed |= grow(range, states_[id].phis[phis[at]], inputs_[at]);
            }
        }
        return changed;
    }

    /// Adds to the ranges that other functions see.
    void pass_on(FunctionId id, BlockId block, ValueId value) {
        const Instruction& it = module_.functions[id].values[value];
        const FunctionRanges& ranges = found_[index(id)];
        if (it.op == Op::leave && !it.operands.empty()) {
            add_to(states_[id].result, ranges.at(it.operands[0], {block}));
        } else if (it.op == Op::call) {
            State& callee = states_[it.callee];
            if (!std::exchange(callee.is_called, true)) stale_.insert(it.callee);
            for (std::size_t at = 0; at < it.operands.size(); ++at) {
                add_to(callee.parameters[at], ranges.at(it.operands[at], {block}));
            }
        }
    }

    Range result_of(FunctionId id, BlockId block, const Instruction& it) const {
        const FunctionRanges& ranges = found_[index(id)];
        if (ir::is_arithmetic(it.op)) {
            const Range a = ranges.at(it.operands[0], {block});
            const Range b = it.operands.size() == 1 ? a : ranges.at(it.operands[1], {block});
            return range_of_arithmetic(module_.functions[id], it, a, b);
        }
        if (it.op == Op::call) return states_[it.callee].result.range;
        if (it.op != Op::load) return Range::all(it.type);
        const ir::Global& table = module_.globals[it.global];
        if (!table.constant || table.at || it.operands.empty() || table.initial.empty())
            return globals_[it.global].range;
        return range_in_table(table, ranges.at(it.operands[0], {block})).value_or(globals_[it.global].range);
    }

    /// Looks at just the entries that an index can reach, if they are few.
    static std::optional<Range> range_in_table(const ir::Global& table, const Range& element) {
        constexpr int most_entries = 64;
        if (element.empty()) return Range::none(table.type);
        const int last = std::min(element.most(false), static_cast<int>(table.length) - 1);
        if (last - element.least(false) >= most_entries) return std::nullopt;
        Range range = Range::none(table.type);
        for (int at = element.least(false); at <= last; ++at) {
            if (element.contains(low_word(at))) range = join(range, range_of(table.initial[low_word(at)], table.type));
        }
        return range.empty() ? std::nullopt : std::optional(range);
    }

    const Context& context_;
    const Module& module_;
    Table<GlobalId, Shared> globals_;
    Table<FunctionId, State> states_;
    std::vector<FunctionRanges> found_;
    IdSet<FunctionId> stale_;
    std::vector<Range> inputs_;
};

}  // namespace

bool can_take(const Function& function, BlockId block, std::size_t edge, const Range& key) {
    if (key.empty()) return false;
    if (ir::terminator(function, block).op == Op::branch) return edge == 0 ? key.only_value() != 0 : key.contains(0);
    const std::vector<std::uint8_t>& cases = function.blocks[block].cases;
    if (edge < cases.size()) return key.contains(cases[edge]);
    for (int offset = 0; offset <= key.span; ++offset) {
        const std::uint8_t value = low_byte(key.first + offset);
        if (key.contains(value) && std::find(cases.begin(), cases.end(), value) == cases.end()) return true;
    }
    return false;
}

std::vector<FunctionRanges> find_ranges(const Context& context) { return RangeSearch(context).run(); }

}  // namespace pulo::opt
