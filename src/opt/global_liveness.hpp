// Which globals hold a value that something may yet read.
#pragma once

#include "opt/passes.hpp"

namespace pulo::opt {

using Globals = IdSet<GlobalId>;

/// A store ends the life of a single variable, but never that of an array. Reads by address are not counted.
class GlobalLiveness {
public:
    explicit GlobalLiveness(const Context& context);

    /// What the outside may read, directly or by calling an exported function other than `main`.
    const Globals& for_outside() const { return for_outside_; }
    /// Whether the value with which a global starts can be seen.
    bool needs_starting_value(GlobalId global) const;
    const Globals& everything() const { return everything_; }

    /// What is alive at the start of each block, given what is alive on leaving the function.
    Table<BlockId, Globals> live_in(const Function& function, const Globals& at_exit) const;
    static Globals live_out(const Block& block, const Table<BlockId, Globals>& in, const Globals& at_exit);
    /// From what is alive after an instruction to what is alive before it.
    void step_back(const Instruction& instruction, Globals& live) const;

private:
    const Module& module_;
    Globals everything_;
    Globals for_outside_;
    Globals at_start_;
    Table<FunctionId, Globals> needs_;   ///< what it may read before writing it
    Table<FunctionId, Globals> passes_;  ///< what it may leave as it was, or needs
};

}  // namespace pulo::opt
