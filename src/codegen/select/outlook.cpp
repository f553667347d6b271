// The factors here were tuned on the kernels and on real games. They only steer the search: any others would give
// correct code too, as long as exactly the living variables have wishes.

#include "codegen/select/outlook.hpp"

#include <algorithm>

namespace pulo::codegen {
namespace {

/// A wish for a constant or a cell that has faded below this is dropped.
constexpr float faintest = 0.08F;

PerRegister only(Reg reg, float strength = 1) {
    PerRegister in{};
    in[reg] = strength;
    return in;
}

/// For one half of a word that would best be in HL, or else in DE or BC.
PerRegister half_of_pair(bool is_low, float in_hl, float in_others) {
    PerRegister in{};
    in[is_low ? L : H] = in_hl;
    in[is_low ? E : D] = in_others;
    in[is_low ? C : B] = in_others * 0.8F;
    return in;
}

bool is_small_step(const Step& step) {
    return step.action == Action::add && !step.gives_carry &&
           (step.y.is(1) || step.y.is(-1) || step.y.is(2) || step.y.is(-2));
}

/// Whether it can work on any register, so that its operand may as well be where its result is wanted.
bool works_in_place(const Step& step) {
    return step.action == Action::copy || is_small_step(step) ||
           (step.action >= Action::shift_right && step.action <= Action::shift_right_carry);
}

bool is_wide_sum(const Step& low, const Step& high) {
    return low.action == Action::add && low.gives_carry && high.action == Action::add_carry && !high.gives_carry;
}

}  // namespace

Outlook::Outlook(const VariableSet& live) {
    for (const Byte variable : live) wishes_.push_back({variable});
}

const Wish* Outlook::find(Byte value) const {
    std::size_t first = 0;
    for (std::size_t count = wishes_.size(); count > 1; count -= count / 2) {
        first += wishes_[first + count / 2].value.bits() <= value.bits() ? count / 2 : 0;
    }
    return !wishes_.empty() && wishes_[first].value == value ? &wishes_[first] : nullptr;
}

float Outlook::demand(Reg reg) const {
    float total = pressure_[reg];
    for (const Wish& wish : wishes_) total += wish.in[reg];
    return total;
}

Wish& Outlook::wish_for(Byte value) {
    const auto place = std::ranges::lower_bound(wishes_, value, {}, &Wish::value);
    return place != wishes_.end() && place->value == value ? *place : *wishes_.insert(place, {value});
}

Wish Outlook::take(Byte value) {
    const Wish* found = find(value);
    if (found == nullptr) return {};
    const Wish wish = *found;
    wishes_.erase(wishes_.begin() + (found - wishes_.data()));
    for (const Reg reg : all_registers) pressure_[reg] = std::max(pressure_[reg], std::min(wish.in[reg], 1.0F));
    return wish;
}

void Outlook::blend(const Outlook& next, float odds) {
    for (const Wish& theirs : next.wishes_) {
        if (!theirs.value.is_variable() && theirs.need * odds < faintest / 2) continue;
        Wish& ours = wish_for(theirs.value);
        ours.need += theirs.need * odds;
        for (const Reg reg : all_registers) ours.in[reg] += theirs.in[reg] * odds;
    }
    for (const Reg reg : all_registers) pressure_[reg] += next.pressure_[reg] * odds;
}

void Outlook::insist(const State& state) {
    for (Wish& wish : wishes_) wish = {wish.value, wish.need * 0.2F};
    for (const Reg reg : all_registers) {
        if (!state.holds[reg].exists()) continue;
        Wish& wish = wish_for(state.holds[reg]);
        wish.need = 1.2F;
        wish.in[reg] = 1.2F;
    }
}

/// Wishes grow weaker with distance, and quickly for the registers that the step itself is likely to take.
void Outlook::fade(const Task& task, const Step& step) {
    constexpr float slowly = 0.98F;
    PerRegister kept;
    kept.fill(slowly);
    if (step.action >= Action::jump) return;
    if (!works_in_place(step)) kept[A] = step.action == Action::store || is_test(step.action) ? 0.5F : 0.1F;
    if (task.routine.is_indexed(step.x) || task.routine.is_indexed(step.y)) kept[H] = kept[L] = 0.4F;
    for (Wish& wish : wishes_) {
        wish.need *= wish.value.is_variable() ? slowly : 0.95F;
        for (const Reg reg : all_registers) wish.in[reg] *= kept[reg];
    }
    for (float& pressure : pressure_) pressure *= 0.9F;
    std::erase_if(wishes_, [&](const Wish& wish) {
        return !wish.value.is_variable() && (wish.need < faintest || task.routine.changes(step, wish.value));
    });
}

void Outlook::cross_call(const Convention& callee) {
    const bool spares_some = (callee.clobbers & main_registers) != main_registers;
    for (Wish& wish : wishes_) {
        wish.need *= spares_some ? 0.7F : wish.value.is_variable() ? 0.4F : 0;
        for (const Reg reg : all_registers) {
            const float shelter = wish.value.is_variable() ? 0.5F : 0;
            wish.in[reg] = has(callee.clobbers, reg) ? 0 : std::max(wish.in[reg], shelter);
        }
    }
}

void Outlook::use(const Task& task, Byte value, const PerRegister& in) {
    if (!value.exists()) return;
    if (value.is_cell()) use_address(task, value);
    if (task.routine.is_fleeting(value)) return;
    Wish& wish = wish_for(value);
    wish.need = 1 + wish.need * 0.4F;
    for (const Reg reg : all_registers) wish.in[reg] = std::max(wish.in[reg], in[reg]);
}

void Outlook::use_address(const Task& task, Byte cell) {
    const Word address = task.routine.cell(cell).address;
    if (task.routine.cell(cell).reach != Cell::Reach::by_address) return;
    if (!address.is_constant()) {
        use(task, address.low, half_of_pair(true, 1, 0.3F));
        use(task, address.high, half_of_pair(false, 1, 0.3F));
        return;
    }
    // It can be reached without HL, so it is only a little use if HL happens to point near it.
    constexpr float handy = 0.25F;
    for (const auto& [half, reg] : {std::pair(address.low, L), std::pair(address.high, H)}) {
        Wish& wish = wish_for(half);
        wish.need = std::max(wish.need, handy);
        wish.in[reg] = std::max(wish.in[reg], handy);
    }
}

void Outlook::use_arithmetic(const Task& task, const Block& block, std::size_t position, const Wish& result) {
    const Step& step = block.steps[position];
    const Step& next = block.steps[position + 1];
    const bool is_low = is_wide_sum(step, next);
    if (is_low || (position > 0 && is_wide_sum(block.steps[position - 1], step))) {
        const Step& low = is_low ? step : block.steps[position - 1];
        const bool counts = low.y.is(1) || low.y.is(-1);
        use(task, step.x, half_of_pair(is_low, 0.8F, counts ? 0.8F : 0.4F));
        if (!counts) use(task, step.y, half_of_pair(is_low, 0.3F, 0.6F));
    } else if (works_in_place(step)) {
        PerRegister in = result.in;
        const bool counts_down = step.y.is(-1) && next.action == Action::equal && next.y.is(0) && next.x == step.result;
        if (counts_down && task.is_z80() && step.x == step.result) in[B] = std::max(in[B], 0.7F);
        use(task, step.x, in);
    } else {
        const bool swaps = is_commutative(step.action) && !step.y.is_constant();
        use(task, step.x, only(A, step.action == Action::bit_set ? 0.3F : 1));
        const bool is_implied = step.action == Action::rotate || step.action == Action::bit_set ||
                                (step.action == Action::equal && step.y.is(0));
        if (!is_implied) use(task, step.y, only(A, swaps ? 1 : 0));
    }
    if (!works_in_place(step)) pressure_[A] = 1;
}

void Outlook::step_back(const Task& task, const Block& block, std::size_t position) {
    const Step& step = block.steps[position];
    take(step.result_high);
    const Wish result = take(step.result);
    fade(task, step);
    for_each_use(task.routine, step, [&](Byte variable) { wish_for(variable); });
    if (step.action == Action::call) {
        const Convention& callee = task.surroundings.conventions[step.callee];
        cross_call(callee);
        for (std::size_t at = 0; at < step.arguments.size(); ++at) {
            use(task, step.arguments[at], callee.parameters[at] ? only(*callee.parameters[at]) : PerRegister{});
        }
    } else if (step.action == Action::store) {
        use_address(task, step.y);
        use(task, step.x, task.routine.is_indexed(step.y) ? result.in : only(A, 0.8F));
    } else if (step.action == Action::leave) {
        if (task.convention.answer) return;
        use(task, step.x, only(step.y.exists() ? L : A));
        use(task, step.y, only(H));
    } else if (step.action > Action::call) {
        use(task, step.x, only(A));
    } else {
        use_arithmetic(task, block, position, result);
    }
}

/// A constant that is one away from a wanted one needs only `inc` or `dec`.
float Outlook::worth_of_neighbour(Byte constant, Reg reg) const {
    float worth = 0;
    for (const int distance : {-1, 1}) {
        if (const Wish* wish = find(constant.plus(distance))) worth = std::max(worth, std::min(wish->in[reg], 1.0F));
    }
    return worth;
}

float Outlook::judge(State& state, const Rates& rates) const {
    float worth = 0;
    Mask counted = 0;
    for (const Reg reg : all_registers) {
        const Byte value = state.holds[reg];
        if (!value.exists()) continue;
        const Wish* wish = find(value);
        if (wish == nullptr) {
            const float nearly = value.is_constant() ? worth_of_neighbour(value, reg) : 0;
            const bool points_at_slot =
                value.kind() == Byte::Kind::slot_address && find(Byte::variable(value.id())) != nullptr;
            if (nearly < faintest && !points_at_slot) state.clear(reg);
            worth += nearly * rates.constant;
            continue;
        }
        worth += wish->in[reg] * rates.move;
        if (has(counted, reg)) continue;
        counted |= state.find(value);
        const float stays = 1 - std::min(pressure_[reg], 1.0F) * std::max(0.0F, 1 - wish->in[reg]);
        if (value.is_constant()) {
            worth += std::min(wish->need, 1.3F) * rates.constant * stays * 0.7F;
        } else {
            worth += std::min(wish->need, 1.0F) * rates.load * (value.is_cell() ? 0.8F : 1) -
                     (1 - stays) * rates.move * 0.8F;
            if (reg >= IXH) worth -= wish->need * rates.move;
            if (has(state.dirty, reg)) worth -= rates.store * 0.1F;
        }
    }
    return worth * 0.9F;
}

}  // namespace pulo::codegen
