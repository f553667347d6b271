// A function as steps on bytes: the form between the IR and instructions.
//
// There are no phis. As lowered, a variable is set once, except for those that carry a phi's operands; after
// `coalesce`, any may be set many times. Flags are implicit: a step that reads them follows the step that set them.
#pragma once

#include <optional>
#include <vector>

#include "codegen/byte.hpp"
#include "ir/calls.hpp"

namespace pulo::codegen {

enum class Action : std::uint8_t {
    copy,
    store,  // x into the cell y. If there is a result, it is x under a new name.

    add,
    add_carry,
    subtract,
    subtract_carry,
    bit_and,
    bit_or,
    bit_xor,
    rotate,              // left, by the number y
    shift_right,         // by one
    shift_right_signed,  // by one
    shift_right_carry,   // by one, with the carry coming in at the top
    carry_mask,          // 255 if the carry is set, else 0

    // Tests leave an answer in the flags, for the next step.
    equal,
    less,
    less_carry,  // the high half of a comparison of words
    bit_set,     // bit number y of x

    truth,  // the answer, as 0 or 1
    call,   // of a function that may give an answer in place of a result

    save,     // pushes x, around a call that may come back into this function
    restore,  // pops the result

    jump,
    branch,        // to successor 0 if the answer is yes
    table,         // to successor x
    leave,         // with x, and y as its high byte; or with the number x as its answer
    leave_answer,  // with the answer
};

constexpr bool reads_carry(Action action) {
    return action == Action::add_carry || action == Action::subtract_carry || action == Action::shift_right_carry ||
           action == Action::carry_mask || action == Action::less_carry;
}
constexpr bool reads_answer(Action action) {
    return action == Action::truth || action == Action::branch || action == Action::leave_answer;
}
constexpr bool reads_flags(Action action) { return reads_carry(action) || reads_answer(action); }
constexpr bool is_test(Action action) { return action >= Action::equal && action <= Action::bit_set; }
constexpr bool is_commutative(Action action) {
    return action == Action::add || action == Action::add_carry || action == Action::equal ||
           (action >= Action::bit_and && action <= Action::bit_xor);
}

/// A byte of memory. Its address is made of constants, variables, and cells whose own address is constant.
struct Cell {
    enum class Reach : std::uint8_t {
        by_address,
        from_ix,  // the low half of `address` is its displacement, plus 128
        in_ixl,
    };

    Word address;
    std::optional<ir::GlobalId> global;  ///< none for `peek` and `poke`
    std::uint8_t part = 0;               ///< 1 for the high byte of a word
    bool exposed = false;
    bool fleeting = false;  ///< it may be hardware, so it is read exactly as often as the program says
    // Whether the next byte, and the one before, are sure to be in the same page.
    bool page_goes_on = false;
    bool page_goes_back = false;
    Reach reach = Reach::by_address;

    /// Whether it can be reached together with a neighbour.
    bool is_plain() const { return address.is_constant() && !fleeting && reach == Reach::by_address; }
    auto operator<=>(const Cell&) const = default;
};

struct Step {
    Action action = Action::copy;
    Byte result;  ///< none if only the flags or the effects matter
    Byte x;
    Byte y;
    bool gives_carry = false;  ///< a later step reads the carry as it stands after this one
    bool keeps_carry = false;  ///< it stands between two steps that pass one
    bool negated = false;      ///< it reads the answer the other way round

    std::optional<float> odds;  ///< that a branch goes to successor 0, where that is known

    Byte result_high;
    std::vector<Byte> arguments;
    ir::FunctionId callee{};
    const ir::Effects* effects = nullptr;

    Span span;
};

struct Block {
    std::vector<Step> steps;  ///< the last one jumps, branches or leaves
    std::vector<std::size_t> successors;
    std::vector<std::size_t> predecessors;
    std::vector<float> odds;  ///< of going to each successor
    float weight = 1;         ///< how many bytes it is worth spending to save one cycle here
};

struct Routine {
    std::vector<Block> blocks;  ///< in reverse postorder, once tidied. Nothing jumps to the first.
    std::vector<Byte> parameters;
    std::vector<Cell> cells;
    std::size_t variables = 0;
    std::optional<ir::GlobalId> focus;  ///< the variable in IXL

    Byte new_variable() { return Byte::variable(variables++); }
    const Cell& cell(Byte value) const { return cells[value.id()]; }
    /// Whether it is a cell that only a pointer in registers can reach.
    bool is_indexed(Byte value) const { return value.is_cell() && !cell(value).address.is_constant(); }
    bool is_fleeting(Byte value) const { return value.is_cell() && cell(value).fleeting; }

    /// Whether a variable or cell may hold something else after the step.
    bool changes(const Step& step, Byte value) const;
    /// Whether the step must happen even if nothing uses its result.
    bool has_effects(const Step& step) const;
};

/// Visits x, y and the arguments, where they exist. `AnyStep` is `Step` or `const Step`.
template <class AnyStep, class Visit>
void for_each_operand(AnyStep& step, Visit visit) {
    if (step.x.exists()) visit(step.x);
    if (step.y.exists()) visit(step.y);
    for (auto& argument : step.arguments) visit(argument);
}

template <class AnyStep, class Visit>
void for_each_result(AnyStep& step, Visit visit) {
    if (step.result.exists()) visit(step.result);
    if (step.result_high.exists()) visit(step.result_high);
}

/// Visits the variables that the step reads, those in the addresses of its cells too.
template <class Visit>
void for_each_use(const Routine& routine, const Step& step, Visit visit) {
    for_each_operand(step, [&](Byte operand) {
        if (operand.is_variable()) visit(operand);
        if (!operand.is_cell()) return;
        const Word address = routine.cell(operand).address;
        if (address.low.is_variable()) visit(address.low);
        if (address.high.is_variable()) visit(address.high);
    });
}

/// How often each variable is read.
std::vector<unsigned> count_uses(const Routine& routine);

/// Replaces each variable with what `names` has for it, if anything.
void rename(Routine& routine, const std::vector<Byte>& names);

/// A small set of variables, in rising order.
class VariableSet {
public:
    bool contains(Byte variable) const;
    /// These two tell whether anything was new.
    bool insert(Byte variable);
    bool insert_all(const VariableSet& other);
    void erase(Byte variable);
    /// From what is alive after the step to what is alive before it.
    void step_back(const Routine& routine, const Step& step);

    auto begin() const { return members_.begin(); }
    auto end() const { return members_.end(); }

private:
    std::vector<Byte> members_;
};

/// The variables alive at the ends of each block.
struct Liveness {
    std::vector<VariableSet> in;
    std::vector<VariableSet> out;
};

Liveness find_liveness(const Routine& routine);

/// For each loop, its blocks in rising order, so that the header is first. Outer loops come first.
std::vector<std::vector<std::size_t>> find_loops(const Routine& routine);

}  // namespace pulo::codegen
