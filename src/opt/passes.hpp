// The optimiser's passes. Each is described at the top of the file that has its name.
//
// A pass over a function takes it compact, so blocks are numbered in block order, an edge goes back exactly if it
// does not go to a higher number, and equal constants are one value. It says whether it changed anything, and then
// `run` compacts the function again. A pass over a module takes and leaves all functions compact.
#pragma once

#include "ir/calls.hpp"
#include "ir/ir.hpp"
#include "opt/optimise.hpp"

namespace pulo::opt {

using ir::Block;
using ir::BlockId;
using ir::Function;
using ir::FunctionId;
using ir::GlobalId;
using ir::IdSet;
using ir::Instruction;
using ir::Module;
using ir::Op;
using ir::Type;
using ir::ValueId;

struct Context {
    Module& module;
    Level level;
    /// Words are taken apart wherever their bytes are independent. That hides ranges, so it starts late.
    bool bytewise = false;
    ir::CallGraph calls;
    ir::ModuleEffects effects;  ///< may overstate, since passes only take effects away

    /// The blocks that `thread_jumps` may still copy, since a row of n tests of one value would take n * n of them.
    mutable std::size_t copies_left = 20'000;

    /// Brings `calls` and `effects` up to date.
    void analyse();
};

using FunctionPass = bool (*)(Function&, const Context&);

bool run(FunctionPass pass, Function& function, const Context& context);
/// Runs the cheap passes until they find little more.
void clean_up(Function& function, const Context& context);

bool simplify(Function& function, const Context& context);
bool tidy_blocks(Function& function, const Context& context);
bool thread_jumps(Function& function, const Context& context);
bool flatten_choices(Function& function, const Context& context);
bool number_values(Function& function, const Context& context);
bool forward_memory(Function& function, const Context& context);
bool remove_dead_code(Function& function, const Context& context);

bool rotate_loops(Function& function, const Context& context);
bool remove_idle_loops(Function& function, const Context& context);
bool hoist_invariants(Function& function, const Context& context);
bool promote_variables(Function& function, const Context& context);

bool count_down(Function& function, const Context& context);

bool form_selects(Function& function, const Context& context);
bool fuse_bounds(Function& function, const Context& context);
bool share_divisions(Function& function, const Context& context);
bool share_work(Function& function, const Context& context);
bool merge_heads(Function& function, const Context& context);
bool merge_tails(Function& function, const Context& context);
bool sink_values(Function& function, const Context& context);
bool spread_exits(Function& function, const Context& context);

void prune(Context& context);
void inline_calls(Context& context);
void inline_hot_calls(Context& context);
void apply_ranges(Context& context);
void narrow(Context& context);
void remove_dead_stores(Context& context);
void tighten_loops(Context& context);
void merge_twins(Context& context);

}  // namespace pulo::opt
