// The ways to do each step.
#pragma once

#include <cstdlib>

#include "codegen/select/mover.hpp"

namespace pulo::codegen {

/// A few ops that turn a value into a step's result where it lies.
struct Recipe {
    Mnemonic mnemonic = Mnemonic::nop;
    int count = 1;
    Arg from;
    bool sets_zero = false;  ///< the zero flag then tells of the result
    std::optional<Condition> guard;
};

constexpr Arg accumulator = Arg::of(A);

/// Adding a small number by counting.
inline std::optional<Recipe> counting(int amount, int most) {
    if (amount == 0 || std::abs(amount) > most) return std::nullopt;
    return Recipe{amount > 0 ? Mnemonic::inc : Mnemonic::dec, std::abs(amount), {}, true};
}

class Patterns {
public:
    Patterns(const Task& task, Mover& mover) : task_(task), mover_(mover) {}

    /// Hands `done` every way to do the first of `steps`, and perhaps the second with it. They end with a block's last.
    void expand(Path path, std::span<const Step> steps, const Then& done);

private:
    // patterns.cpp
    void commit(Path& path) const;
    void finish(Path path, Reg reg, bool sets_zero);
    Mask targets_for(const Path& path, Byte result, int count) const;
    void copy(Path path);
    void store(Path path);
    void store_from(Path path, const Arg& source);
    void store_word(Path path);
    void truth(Path path);
    void save(const Path& path);
    void restore(const Path& path);
    void jump_by_table(const Path& path);
    void branch(Path path, Mask tried);
    void leave(Path path);
    void leave_with_answer(Path path);

    // arithmetic.cpp
    void calculate(Path path);
    void with_operands(Path path, Byte x, Byte y, ThenWith then);
    void accumulate(Path path, Mnemonic mnemonic, Byte x, Byte y);
    bool follow(Path& path, const Recipe& recipe, const Arg& target);
    void modify(Path path, const Recipe& recipe);
    void modify_memory(Path path, const Recipe& recipe);
    void modify_a(Path path, Byte x, std::initializer_list<Recipe> recipes);
    void rotate(Path path);
    void subtract_from(Path path);

    // words.cpp
    void calculate_word(Path path);
    void count_word(const Path& path, Word x, const Recipe& count);
    void combine_words(const Path& path, Mnemonic mnemonic, Word x, Word y);
    void finish_word(Path path, Reg pair, std::span<const Op> ops);

    // tests.cpp
    void test(Path path);
    void answer(Path path, const Op& op, Condition condition);
    void compare(const Path& path, Byte x, Byte y, Condition condition);
    void test_zero(Path path);
    void test_equal(Path path);
    void test_less(Path path);
    void test_bit(Path path);

    // calls.cpp
    struct Shelter;
    void call(Path path);
    void shelter(Path path, Shelter saved, Mask rest);
    void pass_arguments(Path path, const Shelter& saved);

    const Step& step() const { return steps_[0]; }

    const Task& task_;
    Mover& mover_;
    std::span<const Step> steps_;
    const Then* done_ = nullptr;
};

/// For the op that does the step's own work, once its operands are ready.
inline Path for_result(Path path) {
    path.phase = Path::Phase::after;
    return path;
}

}  // namespace pulo::codegen
