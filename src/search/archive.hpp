// The states that the explorer can go back to, and its choice among them.
//
// It keeps the shortest known way into each cell. It chooses a scene, then a fact that has seldom been tried from,
// then a state that has that fact. So effort is spread over what can be seen, not over the far more combinations.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "search/facts.hpp"

namespace pulo::search {

/// Repeats exactly, on every system.
class Dice {
public:
    explicit Dice(Hash seed) : state_(seed) {}

    Hash roll() { return mix(++state_, 1); }
    std::size_t below(std::size_t count) { return roll() % count; }
    bool chance(unsigned percent) { return below(100) < percent; }

private:
    Hash state_;
};

/// A point on one of the trails that tries have left.
struct Footprint {
    std::uint32_t trail = 0;
    std::uint32_t along = 0;
};

struct Entry {
    Bytes state;  ///< packed against `base`
    const Bytes* base = nullptr;
    Footprint footprint;
    std::uint32_t steps = 0;  ///< from the start
    std::uint32_t tries = 0;
};

/// A state that a try thinks worth keeping.
struct Discovery {
    Sight sight;
    Hash key = 0;  ///< its cell, or else the busy fact that it is kept for
    Bytes state;   ///< whole
    std::uint32_t along = 0;
    std::uint32_t steps = 0;
};

/// The last scene that the hero got into for the first time, and where it has been seen there.
struct Frontier {
    std::uint16_t scene = 0;
    std::size_t places = 0;
    int left = 0;
    int top = 0;
    int right = 0;
    int bottom = 0;
};

class Archive {
public:
    bool knows(const Fact& fact) const { return groups_.contains(fact.hash); }
    /// Null if there is none.
    const Entry* find(Hash key) const;

    std::uint32_t add_trail(Footprint from, Path keys);
    /// Gives whether its key was new.
    bool add(const Discovery& discovery, std::uint32_t trail);
    const Entry& choose(Dice& dice);
    Path path_to(Footprint footprint) const;

    const std::optional<Frontier>& frontier() const { return frontier_; }
    std::size_t states() const { return entries_.size(); }
    std::size_t bytes() const { return bytes_; }
    std::uint32_t longest() const { return longest_; }
    std::uint64_t longest_streak() const { return longest_streak_; }

private:
    struct Trail {
        Footprint from;
        Path keys;
    };
    /// The entries that have one fact.
    struct Group {
        std::vector<Entry*> entries;
        std::uint32_t tries = 0;
    };
    struct Scene {
        std::uint16_t id = 0;
        Bytes base;
        std::array<std::vector<Group*>, pool_count> pools;  ///< each in the order of discovery
        bool has_hero = false;
    };

    Scene& scene_for(const Discovery& discovery);
    void widen_frontier(const Sight& sight);
    void file_under(const Fact& fact, Scene& scene, Entry& entry);
    const std::vector<Group*>& choose_pool(Dice& dice) const;

    std::vector<Trail> trails_{1};
    std::unordered_map<Hash, Entry> entries_;
    std::unordered_map<Hash, Group> groups_;
    std::unordered_map<std::uint16_t, Scene> scenes_;
    std::vector<Scene*> scenes_in_order_;
    Scene* newest_with_hero_ = nullptr;
    std::vector<Group*> streaks_;  ///< of all scenes
    std::size_t bytes_ = 0;
    std::uint32_t longest_ = 0;
    std::uint64_t longest_streak_ = 0;
    std::optional<Frontier> frontier_;
};

}  // namespace pulo::search
