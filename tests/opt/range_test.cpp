// Ranges must never lose a value. These tests build them from random sets of numbers, and try the numbers.
#include "opt/range.hpp"

#include <gtest/gtest.h>

#include <random>

#include "ir/evaluate.hpp"
#include "ir/ops.hpp"
#include "ir/print.hpp"

namespace pulo::opt {
namespace {

using ir::Op;
using ir::Type;

struct Sample {
    Range range;
    std::vector<std::uint16_t> values;
};

Sample random_sample(std::mt19937& engine, Type type) {
    const std::array<std::uint64_t, 6> centres{0, 0, 0x80, 0x100, 0x8000, engine()};
    const std::uint64_t centre = centres[engine() % centres.size()];
    const std::uint64_t spread = std::uint64_t{1} << engine() % 11;
    Sample sample{Range::none(type)};
    for (auto count = 1 + engine() % 4; count > 0; --count) {
        sample.values.push_back(
            static_cast<std::uint16_t>((centre + engine() % spread - spread / 4) & ir::mask_of(type)));
        const Range grown = join(sample.range, Range::exactly(type, sample.values.back()));
        sample.range = engine() % 8 == 0 && !sample.range.empty() ? widen(sample.range, grown, {}) : grown;
    }
    return sample;
}

void try_operation(Op op, const Sample& a, const Sample& b) {
    const Range result = evaluate(op, a.range, b.range);
    for (const std::uint16_t x : a.values) {
        for (const std::uint16_t y : b.values) {
            const std::uint16_t value = ir::evaluate(op, a.range.type, x, y);
            ASSERT_TRUE(result.contains(value)) << ir::name_of(op) << " " << x << ", " << y;
            if (!ir::is_comparison(op) || value == 0) continue;
            ASSERT_TRUE(constrain(a.range, op, b.range, false).contains(x)) << ir::name_of(op) << " " << x << ", " << y;
            ASSERT_TRUE(constrain(b.range, op, a.range, true).contains(y)) << ir::name_of(op) << " " << x << ", " << y;
        }
    }
}

TEST(Range, HoldsEveryResult) {
    std::mt19937 engine;  // NOLINT(cert-msc51-cpp): the same every time
    for (int round = 0; round < 4000 && !HasFailure(); ++round) {
        for (auto code = index(Op::add); code <= index(Op::pair); ++code) {
            const auto op = static_cast<Op>(code);
            const bool is_word = op == Op::low || op == Op::high || (op != Op::pair && round % 2 == 0);
            const Type type = is_word ? Type::word : Type::byte;
            const Sample a = random_sample(engine, type);
            try_operation(op, a, random_sample(engine, ir::is_shift(op) ? Type::byte : type));
        }
    }
}

TEST(Range, KnowsSignsBitsAndGaps) {
    const Range steps = join(Range::exactly(Type::word, 0xFFFE), Range::exactly(Type::word, 2));
    EXPECT_TRUE(steps.fits_signed_byte());
    EXPECT_FALSE(steps.fits_unsigned_byte());
    EXPECT_FALSE(steps.contains(0));
    EXPECT_EQ(evaluate(Op::bit_and, steps, Range::exactly(Type::word, 1)).only_value(), 0);
    EXPECT_EQ(constrain(steps, Op::at_least_signed, Range::exactly(Type::word, 0), false).only_value(), 2);
}

}  // namespace
}  // namespace pulo::opt
