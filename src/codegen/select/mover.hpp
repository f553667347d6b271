// The ways to get values into and out of registers.
//
// Each function takes a path, tries every sensible way to do its job, and hands each longer path to `then`. Some way
// always works: a value can be spilled, and A can be borrowed with `push af`.
#pragma once

#include <limits>
#include <span>
#include <type_traits>

#include "codegen/code.hpp"
#include "codegen/select/outlook.hpp"

namespace pulo::codegen {

/// A callable that is only borrowed, so that passing it on allocates nothing.
template <class... Arguments>
class Continuation {
public:
    template <class Callable>
    requires(!std::is_same_v<Callable, Continuation>) Continuation(const Callable& callable)
        : callable_(&callable),
          call_([](const void* self, Arguments... arguments) { (*static_cast<const Callable*>(self))(arguments...); }) {
    }

    void operator()(Arguments... arguments) const { call_(callable_, arguments...); }

private:
    const void* callable_;
    void (*call_)(const void*, Arguments...);
};

/// One way to have got this far.
struct Path {
    /// Which values must not be lost.
    enum class Phase : std::uint8_t {
        before,     // those that the step or later ones read
        after,      // those that later steps read
        arguments,  // just the step's own operands
    };

    State state;
    float cost = 0;
    std::uint32_t last = 0;  ///< its newest op, in the mover's tree of them
    Byte zero_of;            ///< the zero flag says whether this is zero
    Mask locked = 0;         ///< the registers and flags that must stay as they are
    Condition answer = Condition::nz;
    bool carry_is_zero = false;  ///< the zero flag stands in for the carry
    Phase phase = Phase::before;
    std::uint8_t covers = 1;  ///< how many steps it is doing at once
    std::uint8_t detours = 0;

    Byte operator[](Reg reg) const { return state.holds[reg]; }
    bool is_free(Mask registers) const { return (locked & registers) == 0; }
};

/// Carries on with just these locked.
inline Path relocked(Path path, Mask locked) {
    path.locked = locked;
    return path;
}

using Then = Continuation<Path>;
using ThenWith = Continuation<Path, const Arg&>;

/// The cheapest of the paths that `attempt` hands on, if there are any.
template <class Attempt>
std::optional<Path> cheapest_way(Attempt attempt) {
    std::optional<Path> best;
    attempt([&](const Path& done) { best = best && best->cost <= done.cost ? best : done; });
    return best;
}

struct Placing {
    Reg reg;
    Byte value;
};

class Mover {
public:
    static constexpr float no_ceiling = std::numeric_limits<float>::max();

    explicit Mover(const Task& task) : task_(task) {}

    /// Starts afresh, on steps with the outlook before each and after the last.
    void begin(std::span<const Step> steps, std::span<const Outlook> outlooks, float weight);
    void go_to(std::size_t position) { position_ = position; }
    /// Paths that cost more than this are given up.
    void set_ceiling(float cost) { ceiling_ = cost; }
    std::vector<Line> lines_of(const Path& path) const;
    /// How many ops it has tried.
    std::size_t work() const { return work_ + tree_.size(); }

    /// False if the CPU has no such op, it would spoil a locked flag, or the path is too dear.
    [[nodiscard]] bool emit(Path& path, const Op& op);

    const Wish* wish_after(const Path& path, Byte value) const { return outlook_after(path).find(value); }
    const Outlook& outlook_after(const Path& path) const {
        return outlooks_[std::min(position_ + path.covers, steps_.size())];
    }
    bool is_needed(const Path& path, Byte value) const;
    /// The best few of `among` that hold nothing needed, for a value with this wish.
    Mask spare_registers(const Path& path, const Wish* wish, Mask among, int count) const;
    Arg slot_of(Byte variable) const;

    /// Makes it safe to write the register, and locks it.
    void vacate(Path path, Reg reg, Then then);
    /// Makes the variable in a register clean.
    void spill(Path path, Reg reg, Then then);
    /// Makes every needed variable clean, but for those that are dirty in `goal`. Changes no flag, and cannot fail.
    Path spill_all(Path path, const State& goal);
    /// The same path with every variable in its slot, and nothing in any register.
    Path emptied(const Path& path);
    /// Any `ld`, through A if need be. Leaves the state of `to` to the caller.
    void transfer(Path path, const Arg& to, const Arg& from, Byte value, Then then);
    /// Gives a memory argument for a cell or a variable's slot, and locks its registers.
    void reach(Path path, Byte home, bool any_pair, ThenWith then);
    /// Gives an argument that holds the value, and locks its registers.
    void read(Path path, Byte value, bool any_pair, ThenWith then);
    /// Gets a value into a register, and locks that.
    void load(Path path, Reg reg, Byte value, Then then);
    void load_pair(Path path, Reg pair, Word value, Then then);
    void arrange(Path path, std::span<const Placing> placings, Then then);

private:
    struct Node {
        Op op;
        std::uint32_t parent = 0;
        std::uint32_t position = 0;
        Byte in_a;             ///< before the op
        bool earlier = false;  ///< a store of A that belongs where A last held its variable
    };

    bool is_worth_keeping(const Path& path, Byte value) const;
    bool has_passed_through_a(const Path& path, Byte variable) const;
    void move_away(const Path& path, Reg reg, Then then);
    void load_constant(Path path, Reg reg, Byte value, Then then);
    void load_whole_pair(Path path, Reg pair, Word value, const Arg& source, Then then);
    void reach_slot(Path path, Byte variable, ThenWith then);
    std::optional<Word> fixed_home(const Path& path, Byte value) const;
    std::size_t next_to_place(const Path& path, std::span<const Placing> placings) const;

    const Task& task_;
    std::span<const Step> steps_;
    std::span<const Outlook> outlooks_;
    std::size_t position_ = 0;
    float weight_ = 0;
    float ceiling_ = 0;
    std::vector<Node> tree_;
    std::vector<PerRegister> demands_;  ///< for each outlook
    std::size_t work_ = 0;
};

}  // namespace pulo::codegen
