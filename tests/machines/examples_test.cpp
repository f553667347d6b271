// Each game plays the same on the VM, the tape and the cartridge, keeps time, and looks as its preview does.
#include <gtest/gtest.h>

#include <filesystem>
#include <random>

#include "machines/lockstep.hpp"
#include "pulo/keys.hpp"
#include "support/game_boy.hpp"

namespace pulo::support {
namespace {

struct Case {
    std::string folder;
    Target target = Target::zx;
};

void PrintTo(const Case& one, std::ostream* out) { *out << one.folder; }  // NOLINT: the name is GoogleTest's

std::vector<Case> every_case() {
    std::vector<Case> cases;
    for (const char* folder : {"examples/crates", "examples/runner", "examples/walker", "tests/machines/cellar"}) {
        for (const Target target : {Target::zx, Target::gb}) cases.push_back({folder, target});
    }
    return cases;
}

/// A player who mostly runs right and jumps, and now and then pauses.
Replay random_keys(unsigned seed, std::uint64_t ticks) {
    constexpr std::pair<pulo::Keys, unsigned> chances_in_100[] = {{key::left, 25}, {key::right, 65}, {key::up, 10},
                                                                  {key::down, 10}, {key::jump, 45},  {key::action, 10}};
    std::mt19937 random(seed);
    Replay replay;
    while (replay.length() < ticks) {
        pulo::Keys keys = 0;
        for (const auto& [key, chance] : chances_in_100) keys |= random() % 100 < chance ? key : pulo::Keys{0};
        replay.add(keys, 1 + random() % 12);
        if (random() % 40 != 0) continue;
        for (const pulo::Keys pausing : {key::start, keys, key::start}) replay.add(pausing, 2);
    }
    return replay;
}

void expect_same_play(const TwinBuild& build, const Replay& replay, bool colour) {
    constexpr std::uint64_t ticks_between_pictures = 37;
    const double least_likeness = build.target == Target::zx ? 0.85 : 0.97;
    Lockstep twins(build, colour);
    std::uint64_t late = 0;
    std::uint64_t settled_from = 0;
    for (std::uint64_t number = 0; number < replay.length(); ++number) {
        ASSERT_EQ(twins.difference(), "") << "at tick " << number;
        const Lockstep::Tick tick = twins.play(replay.at(number));
        if (tick.loads_level) settled_from = number + 2;
        late += tick.is_late ? 1 : 0;
        ASSERT_TRUE(!tick.is_late || tick.loads_level)
            << "tick " << number << " took " << tick.took.frames << " frames, and " << tick.took.busy << " cycles";
        if (colour || number < settled_from || (number + 1) % ticks_between_pictures != 0) continue;
        ASSERT_GE(twins.likeness(), least_likeness) << "after tick " << number;
    }
    EXPECT_LT(late * 100, replay.length());
    if (const auto* game_boy = dynamic_cast<GameBoy*>(&twins.machine())) {
        EXPECT_EQ(game_boy->faults().total(), 0);
    }
}

class Example : public testing::TestWithParam<Case> {};

/// PULO_SEEDS asks for more random plays than the one.
TEST_P(Example, PlaysAsOnTheVm) {
    const TwinBuild build(GetParam().folder, GetParam().target);
    const pulo::Outcome<Replay> demo = Replay::load(GetParam().folder + "/demo.keys");
    EXPECT_EQ(demo.messages, "");
    if (demo) {
        SCOPED_TRACE("demo.keys");
        expect_same_play(build, *demo, false);
    }
    const char* seeds = std::getenv("PULO_SEEDS");
    for (unsigned seed = 1; seed <= (seeds == nullptr ? 1 : std::stoul(seeds)) && !HasFatalFailure(); ++seed) {
        SCOPED_TRACE("random keys from seed " + std::to_string(seed));
        expect_same_play(build, random_keys(seed, 1000), build.target == Target::gb && seed % 2 == 1);
    }
}

INSTANTIATE_TEST_SUITE_P(Machines, Example, testing::ValuesIn(every_case()), [](const auto& named) {
    std::string name = std::filesystem::path(named.param.folder).filename().string();
    std::erase_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; });
    return name + "_" + std::string(name_of(named.param.target));
});

}  // namespace
}  // namespace pulo::support
