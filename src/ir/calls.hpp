// Who calls whom, and what each function may read and write.
#pragma once

#include <vector>

#include "ir/id_set.hpp"
#include "ir/ir.hpp"

namespace pulo::ir {

/// An assembly function counts as calling every function that its text names.
struct CallGraph {
    Table<FunctionId, std::vector<FunctionId>> callees;  ///< each once
    Table<FunctionId, std::vector<FunctionId>> callers;  ///< each once
    std::vector<FunctionId> bottom_up;                   ///< callees first; the members of a cycle stand together
    Table<FunctionId, std::uint32_t> component;          ///< equal for functions that can reach each other
    IdSet<FunctionId> recursive;

    /// Whether a call that `caller` makes to `callee` can come back into `caller`.
    bool can_reenter(FunctionId caller, FunctionId callee) const { return component[caller] == component[callee]; }
};

CallGraph find_calls(const Module& module);

/// What running something may do, with all that it calls. Constant globals are left out.
struct Effects {
    IdSet<GlobalId> reads;
    IdSet<GlobalId> writes;  ///< a wait counts as writing the observed globals, since a tool may change them
    bool waits = false;
    bool acts = false;   ///< it has effects beyond `writes`: externals, raw memory, hardware or checks
    bool loops = false;  ///< it may never return
};

struct ModuleEffects {
    Table<FunctionId, Effects> functions;
    IdSet<GlobalId> exposed;   ///< the variables that `peek` reads and `poke` writes
    IdSet<GlobalId> observed;  ///< the variables that are read at a wait, and after an exported function

    const Effects& operator[](FunctionId function) const { return functions[function]; }
};

ModuleEffects find_effects(const Module& module, const CallGraph& calls);

}  // namespace pulo::ir
