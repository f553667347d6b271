// Each target accepts the files of seeds/TARGET, and survives them when they are cut short or damaged.
#include <gtest/gtest.h>

#include <filesystem>
#include <random>

#include "support/scratch.hpp"
#include "targets.hpp"

namespace pulo::fuzz {
namespace {

constexpr int damages = 20;

TEST(Seeds, AreAcceptedWholeAndHarmlessDamaged) {
    std::mt19937 random(1);
    for (const Target& target : all_targets()) {
        for (const auto& entry : std::filesystem::directory_iterator("tests/fuzz/seeds/" + std::string(target.name))) {
            const std::string seed = support::read_file(entry.path());
            EXPECT_TRUE(target.feed(seed, Depth::read) && target.feed(seed, Depth::play)) << entry.path();
            for (int n = 0; n < damages; ++n) {
                std::string damaged = seed;
                damaged[random() % damaged.size()] = static_cast<char>(random());
                if (n % 2 == 0) damaged.resize(random() % damaged.size());
                for (const Depth depth : {Depth::read, Depth::play}) target.feed(damaged, depth);
            }
        }
    }
}

}  // namespace
}  // namespace pulo::fuzz
