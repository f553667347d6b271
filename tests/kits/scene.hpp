// A small game on the VM, for testing the engine and its kits from outside.
#pragma once

#include <gtest/gtest.h>

#include <random>
#include <string>
#include <vector>

#include "pulo/play.hpp"

namespace pulo::kits {

using key::action, key::down, key::jump, key::left, key::right, key::start, key::up;

inline constexpr Keys nothing = 0;
inline constexpr int tile_size = 16;

/// Rows of characters. `#` is a wall, `-` a ledge, `L` a ladder, `^` spikes and `*` a gem. Any other letter stands for
/// the actor whose declaration starts `actor` and that letter.
using Map = std::vector<std::string>;

inline const std::string jumper = "actor Hero is Jumper { hitbox 10, 16 }\n";
inline const Map flat = {"H.........", "##########"};
inline constexpr int floor_y = 112;   ///< of a map's bottom row
inline constexpr int interlude = 32;  ///< ticks from the end of a level to play in the next

struct Body {
    std::string kind;
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    int feet() const { return y + height; }
    bool overlaps(const Body& other) const;
    bool operator==(const Body&) const = default;
};

std::ostream& operator<<(std::ostream& out, const Body& body);

/// Compiles a game of one file. A game with errors fails the test.
Game compile(const std::string& source, const GameOptions& options = {});

/// The source of a level with this name and map, for the actors that `source` declares.
std::string level_source(const std::string& name, const Map& map, const std::string& source);

/// A mirrored scene turns the map, the keys and every x round, so that one test holds for both.
/// Its source can use the constants `ahead` and `back`, which are right and left unless it is mirrored.
class Scene {
public:
    Scene(const std::string& source, const Map& map, bool mirrored = false, const std::string& kit = "platformer");
    explicit Scene(const Game& game);

    void step(Keys keys, int ticks = 1);
    /// Goes back to the first tick.
    void restart();

    int operator[](const std::string& name) const;
    std::string text(const std::string& name) const;

    /// The living actors of a kind, or of all kinds, in slot order.
    std::vector<Body> all(const std::string& kind = "") const;
    Body one(const std::string& kind) const;
    Body hero() const { return one("Hero"); }

    /// Fails if any actor is in a wall, outside the map's sides, or in an actor of one of these kinds.
    testing::AssertionResult nothing_overlaps(const std::vector<std::string>& solid_kinds = {"Box", "Platform"}) const;

    Play& play() { return play_; }

private:
    Map map_;
    bool mirrored_ = false;
    Play play_;
    Snapshot first_tick_;
};

/// Holds random keys for random lengths of time, as a restless player would.
class RandomKeys {
public:
    RandomKeys(unsigned seed, Keys allowed) : random_(seed), allowed_(allowed) {}

    Keys next();

private:
    std::mt19937 random_;
    Keys allowed_;
    Keys held_ = 0;
    unsigned ticks_left_ = 0;
};

/// For rules that must hold in a mirrored level too.
class BothWays : public testing::TestWithParam<bool> {
protected:
    static Scene scene(const std::string& source, const Map& map) { return {source, map, GetParam()}; }
};

}  // namespace pulo::kits
