#include "search/facts.hpp"

#include <algorithm>

namespace pulo::search {
namespace {

constexpr std::uint32_t no_feature = 0xFFFFFFFF;
/// Places count as one within a square of 8 pixels.
constexpr std::uint32_t coarse_place = 0xFFF8FFF8;
constexpr std::uint64_t streak_grain = 8;
// How often a feature may differ between two readings, and still be calm.
constexpr double calm_place_rate = 0.35;
constexpr double calm_number_rate = 0.03;

}  // namespace

void Tally::count(const Reading& before, const Reading& after) {
    if (before.scene != after.scene) return;
    for (std::size_t at = 0; at < after.items.size(); ++at) {
        const auto [feature, value] = after.items[at];
        if (feature == no_feature || feature != before.items[at].feature) continue;
        if (feature >= counts_.size()) counts_.resize(feature + 1);
        ++counts_[feature].seen;
        if (value != before.items[at].value) ++counts_[feature].changed;
    }
}

void Tally::add(const Tally& other) {
    counts_.resize(std::max(counts_.size(), other.counts_.size()));
    for (std::size_t at = 0; at < other.counts_.size(); ++at) {
        counts_[at].seen += other.counts_[at].seen;
        counts_[at].changed += other.counts_[at].changed;
    }
}

double Tally::change_rate(std::uint32_t feature) const {
    if (feature >= counts_.size() || counts_[feature].seen == 0) return 0;
    return static_cast<double>(counts_[feature].changed) / static_cast<double>(counts_[feature].seen);
}

Observer::Observer(const Problem& problem)
    : problem_(problem),
      slots_(problem.bodies.kind == nullptr ? 0 : problem.bodies.kind->length),
      features_of_a_kind_(static_cast<std::uint32_t>(problem.bodies.fields.size() + 1)) {
    for (const vm::Variable* number : problem.numbers) first_body_feature_ += number->length;
}

std::size_t Observer::hero_slot(const vm::Machine& machine) const {
    const Bodies& bodies = problem_.bodies;
    if (slots_ == 0) return 0;
    std::size_t slot = bodies.hero_slot == nullptr ? 0 : machine.read(*bodies.hero_slot);
    while (bodies.hero_slot == nullptr && slot < slots_ && machine.read(*bodies.kind, slot) != 0) ++slot;
    return slot < slots_ && machine.read(*bodies.kind, slot) != bodies.free_kind ? slot : slots_;
}

std::uint32_t Observer::place_in(const vm::Machine& machine, std::size_t slot) const {
    return std::uint32_t{machine.read(*problem_.bodies.x, slot)} << 16 | machine.read(*problem_.bodies.y, slot);
}

std::uint32_t Observer::hero_place(const vm::Machine& machine) const {
    const std::size_t slot = hero_slot(machine);
    return slot < slots_ ? place_in(machine, slot) : 0;
}

bool Observer::is_place(std::uint32_t feature) const {
    return feature >= first_body_feature_ && (feature - first_body_feature_) % features_of_a_kind_ == 0;
}

void Observer::read(const Probe& probe, Reading& reading) const {
    const vm::Machine& machine = probe.machine();
    const Bodies& bodies = problem_.bodies;
    reading.scene = problem_.scene == nullptr ? 0 : machine.read(*problem_.scene);
    reading.streak = probe.streak();
    reading.hero_place = hero_place(machine);
    reading.hero_item = first_body_feature_ + hero_slot(machine) * features_of_a_kind_;
    reading.items.assign(first_body_feature_ + slots_ * features_of_a_kind_, {no_feature, 0});

    std::uint32_t next = 0;
    for (const vm::Variable* number : problem_.numbers) {
        for (std::size_t at = 0; at < number->length; ++at, ++next)
            reading.items[next] = {next, machine.read(*number, at)};
    }
    for (std::size_t slot = 0; slot < slots_; ++slot) {
        const std::uint16_t kind = machine.read(*bodies.kind, slot);
        if (kind == bodies.free_kind) continue;
        Reading::Item* item = &reading.items[first_body_feature_ + slot * features_of_a_kind_];
        std::uint32_t feature = first_body_feature_ + kind * features_of_a_kind_;
        *item = {feature, place_in(machine, slot)};
        for (const vm::Variable* field : bodies.fields) *++item = {++feature, machine.read(*field, slot)};
    }
}

void Observer::interpret(const Reading& reading, Sight& sight) const {
    sight.scene = reading.scene;
    sight.cell = mix(sight.scene, 0);
    sight.has_hero = reading.hero_item < reading.items.size();
    sight.hero_place = reading.hero_place;
    sight.streak = reading.streak;
    sight.facts.clear();
    const auto add = [&](Pool pool, Hash subject, Hash value) {
        const Hash hash = mix(mix(mix(sight.scene, 0), subject * pool_count + static_cast<Hash>(pool)), value);
        sight.facts.push_back({hash, pool});
        if (pool != Pool::busy) sight.cell += hash;  // a sum, so that it does not matter which slot a thing is in
    };
    if (reading.streak > 0) add(Pool::streak, 0, reading.streak / streak_grain);
    for (std::size_t at = 0; at < reading.items.size(); ++at) {
        const auto [feature, value] = reading.items[at];
        if (feature == no_feature) continue;
        const double rate = tally_.change_rate(feature);
        if (at == reading.hero_item) {
            add(Pool::hero, feature, value & coarse_place);
        } else if (is_place(feature)) {
            // Of something that is always on the move, it only counts that it is there.
            add(rate < calm_place_rate ? Pool::things : Pool::calm, feature,
                rate < calm_place_rate ? value & coarse_place : 0);
        } else if (rate > 0 && rate < calm_number_rate) {
            add(Pool::calm, feature, value);
        } else if (rate > 0 && feature < first_body_feature_) {
            add(Pool::busy, feature, value);
        }
    }
}

}  // namespace pulo::search
