#include "codegen/steps/routine.hpp"

#include <algorithm>
#include <iterator>

#include "codegen/blocks.hpp"

namespace pulo::codegen {
namespace {

bool may_overlap(const Cell& a, const Cell& b) {
    if (a.fleeting && b.fleeting) return true;
    if (!a.global || !b.global) return a.exposed && b.exposed;
    if (a.global != b.global || a.part != b.part) return false;
    return a.reach != b.reach || !a.address.is_constant() || !b.address.is_constant() || a.address == b.address;
}

}  // namespace

bool Routine::changes(const Step& step, Byte value) const {
    if (value.is_variable()) return value == step.result || value == step.result_high;
    if (!value.is_cell()) return false;
    const Cell& place = cell(value);
    if (changes(step, place.address.low) || changes(step, place.address.high)) return true;
    if (place.reach == Cell::Reach::from_ix) {
        const bool moves_focus = step.action == Action::store
                                     ? cell(step.y).reach == Cell::Reach::in_ixl
                                     : step.action == Action::call && step.effects->writes.contains(*focus);
        if (moves_focus) return true;
    }
    if (step.action == Action::store) return may_overlap(place, cell(step.y));
    return step.action == Action::call && (place.fleeting || step.effects->writes.contains(*place.global));
}

bool Routine::has_effects(const Step& step) const {
    return step.action == Action::store || step.action >= Action::call || is_fleeting(step.x) || is_fleeting(step.y);
}

std::vector<unsigned> count_uses(const Routine& routine) {
    std::vector<unsigned> uses(routine.variables);
    for (const Block& block : routine.blocks) {
        for (const Step& step : block.steps) for_each_use(routine, step, [&](Byte used) { ++uses[used.id()]; });
    }
    return uses;
}

void rename(Routine& routine, const std::vector<Byte>& names) {
    const auto replace = [&](Byte& value) {
        if (value.is_variable() && value.id() < names.size() && names[value.id()].exists()) value = names[value.id()];
    };
    for (Block& block : routine.blocks) {
        for (Step& step : block.steps) {
            for_each_operand(step, replace);
            for_each_result(step, replace);
        }
    }
    for (Cell& cell : routine.cells) {
        replace(cell.address.low);
        replace(cell.address.high);
    }
    std::ranges::for_each(routine.parameters, replace);
}

bool VariableSet::contains(Byte variable) const { return std::ranges::binary_search(members_, variable); }

bool VariableSet::insert(Byte variable) {
    const auto place = std::ranges::lower_bound(members_, variable);
    if (place != members_.end() && *place == variable) return false;
    members_.insert(place, variable);
    return true;
}

bool VariableSet::insert_all(const VariableSet& other) {
    if (std::ranges::includes(members_, other.members_)) return false;
    std::vector<Byte> both;
    both.reserve(members_.size() + other.members_.size());
    std::ranges::set_union(members_, other.members_, std::back_inserter(both));
    members_ = std::move(both);
    return true;
}

void VariableSet::erase(Byte variable) {
    const auto place = std::ranges::lower_bound(members_, variable);
    if (place != members_.end() && *place == variable) members_.erase(place);
}

void VariableSet::step_back(const Routine& routine, const Step& step) {
    for_each_result(step, [&](Byte result) { erase(result); });
    for_each_use(routine, step, [&](Byte used) { insert(used); });
}

Liveness find_liveness(const Routine& routine) {
    return solve_liveness(routine.blocks, [&](VariableSet& live, const Block& block) {
        for (auto step = block.steps.rbegin(); step != block.steps.rend(); ++step) live.step_back(routine, *step);
    });
}

std::vector<std::vector<std::size_t>> find_loops(const Routine& routine) {
    std::vector<std::vector<std::size_t>> loops;
    std::vector<std::size_t> seen_for(routine.blocks.size());
    for (std::size_t header = 1; header < routine.blocks.size(); ++header) {
        const auto& entries = routine.blocks[header].predecessors;
        if (std::ranges::max(entries) < header) continue;
        std::vector<std::size_t> body{header};
        for (std::size_t next = 0; next < body.size(); ++next) {
            for (const std::size_t before : routine.blocks[body[next]].predecessors) {
                if (before > header && std::exchange(seen_for[before], header) != header) body.push_back(before);
            }
        }
        std::ranges::sort(body);
        loops.push_back(std::move(body));
    }
    return loops;
}

}  // namespace pulo::codegen
