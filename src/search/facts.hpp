// How the explorer sees a state: as a few dozen facts, such as "a thing of kind 3 is near 80, 96" or "keys is 2".
//
// Nothing says which facts are important. What changes all the time (a timer, a patrol) is told from what seldom does
// (a crate, a switch) by counting, as the search goes.
#pragma once

#include <cstdint>
#include <vector>

#include "search/probe.hpp"

namespace pulo::search {

using Hash = std::uint64_t;

constexpr Hash mix(Hash a, Hash b) {
    Hash mixed = (a ^ (a >> 31) ^ (b * 0x9E3779B97F4A7C15)) * 0xBF58476D1CE4E5B9 + 1;
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EB;
    return mixed ^ (mixed >> 31);
}

enum class Pool : std::uint8_t {
    hero,    ///< where the hero is
    things,  ///< where something is that mostly stands still
    calm,    ///< a number that seldom changes
    busy,    ///< a number that often does
    streak,  ///< how long the condition has held
};
inline constexpr std::size_t pool_count = 5;

struct Fact {
    Hash hash;  ///< of its scene too
    Pool pool;
};

struct Sight {
    std::uint16_t scene = 0;
    Hash cell = 0;  ///< of all its facts but the busy ones: states with one cell are much alike
    std::vector<Fact> facts;
    bool has_hero = false;
    std::uint32_t hero_place = 0;
    std::uint64_t streak = 0;
};

/// The raw values of all features at one moment. A feature is a number, or one field of one kind of body.
struct Reading {
    struct Item {
        std::uint32_t feature;
        std::uint32_t value;
    };
    std::uint16_t scene = 0;
    std::uint64_t streak = 0;
    std::uint32_t hero_place = 0;
    std::size_t hero_item = 0;  ///< past the end, if there is no hero
    std::vector<Item> items;    ///< always as many, in one order
};

/// How often each feature was seen, and seen to change.
class Tally {
public:
    void count(const Reading& before, const Reading& after);
    void add(const Tally& other);

    /// From 0 to 1.
    double change_rate(std::uint32_t feature) const;

private:
    struct Count {
        std::uint64_t seen = 0;
        std::uint64_t changed = 0;
    };
    std::vector<Count> counts_;
};

class Observer {
public:
    explicit Observer(const Problem& problem);

    void read(const Probe& probe, Reading& reading) const;
    /// Its x in the high half and its y in the low, or 0.
    std::uint32_t hero_place(const vm::Machine& machine) const;
    void interpret(const Reading& reading, Sight& sight) const;

    void learn(const Tally& tally) { tally_.add(tally); }

private:
    std::size_t hero_slot(const vm::Machine& machine) const;
    std::uint32_t place_in(const vm::Machine& machine, std::size_t slot) const;
    bool is_place(std::uint32_t feature) const;

    const Problem& problem_;
    std::size_t slots_ = 0;
    std::uint32_t first_body_feature_ = 0;
    std::uint32_t features_of_a_kind_ = 0;  ///< its place, and then its fields
    Tally tally_;
};

}  // namespace pulo::search
