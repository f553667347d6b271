#include "ir/calls.hpp"

#include <algorithm>

#include "ir/flow.hpp"

namespace pulo::ir {
namespace {

std::vector<FunctionId> callees_of(const Function& function) {
    IdSet<FunctionId> found;
    for (const Block& block : function.blocks) {
        for (const ValueId value : block.code) {
            if (function.values[value].op == Op::call) found.insert(function.values[value].callee);
        }
    }
    if (function.external) {
        for (const External::Piece& piece : function.external->assembly) {
            if (const auto* named = std::get_if<FunctionId>(&piece)) found.insert(*named);
        }
    }
    return found.members();
}

/// Tarjan's search for strongly connected components. It keeps its own stack, since call chains can be long.
class ComponentSearch {
public:
    explicit ComponentSearch(CallGraph& graph)
        : graph_(graph), number_(graph.callees.size()), lowest_(graph.callees.size()) {}

    void search_from(FunctionId root) {
        if (number_[root] == 0) enter(root);
        while (!path_.empty()) {
            const FunctionId function = path_.back().function;
            if (path_.back().next == graph_.callees[function].size()) {
                leave(function);
                continue;
            }
            const FunctionId callee = graph_.callees[function][path_.back().next++];
            if (callee == function) graph_.recursive.insert(function);
            if (number_[callee] == 0) {
                enter(callee);
            } else if (!placed_.contains(callee)) {
                lowest_[function] = std::min(lowest_[function], number_[callee]);
            }
        }
    }

private:
    struct Visit {
        FunctionId function;
        std::size_t next;
    };

    void enter(FunctionId function) {
        number_[function] = lowest_[function] = ++count_;
        open_.push_back(function);
        path_.push_back({function, 0});
    }

    void leave(FunctionId function) {
        path_.pop_back();
        if (lowest_[function] != number_[function]) {
            const FunctionId caller = path_.back().function;
            lowest_[caller] = std::min(lowest_[caller], lowest_[function]);
            return;
        }
        const bool is_cycle = open_.back() != function;
        while (!placed_.contains(function)) {
            const FunctionId member = open_.back();
            open_.pop_back();
            placed_.insert(member);
            graph_.bottom_up.push_back(member);
            graph_.component[member] = number_[function];
            if (is_cycle) graph_.recursive.insert(member);
        }
    }

    CallGraph& graph_;
    Table<FunctionId, std::uint32_t> number_;
    Table<FunctionId, std::uint32_t> lowest_;
    IdSet<FunctionId> placed_;
    std::vector<FunctionId> open_;
    std::vector<Visit> path_;
    std::uint32_t count_ = 0;
};

bool has_cycle(const Function& function) {
    IdSet<BlockId> passed;
    for (const BlockId block : block_order(function)) {
        passed.insert(block);
        for (const BlockId next : function.blocks[block].successors) {
            if (passed.contains(next)) return true;
        }
    }
    return false;
}

Effects external_effects(const External& external, const ModuleEffects& all) {
    Effects effects{.reads = all.exposed, .waits = external.waits, .acts = true};
    if (external.waits) effects.reads.insert_all(all.observed);
    effects.writes = effects.reads;
    return effects;
}

Effects own_effects(const Module& module, const Function& function, const ModuleEffects& all) {
    if (function.external) return external_effects(*function.external, all);
    Effects effects{.loops = has_cycle(function)};
    for (const Block& block : function.blocks) {
        for (const ValueId value : block.code) {
            const Instruction& instruction = function.values[value];
            if (instruction.op == Op::load || instruction.op == Op::store) {
                const Global& global = module.globals[instruction.global];
                IdSet<GlobalId>& touched = instruction.op == Op::load ? effects.reads : effects.writes;
                if (!global.constant) touched.insert(instruction.global);
                effects.acts |= global.at.has_value();
            }
            if (instruction.op == Op::peek) effects.reads.insert_all(all.exposed);
            if (instruction.op == Op::poke) effects.writes.insert_all(all.exposed);
            effects.acts |= instruction.op == Op::peek || instruction.op == Op::poke || instruction.op == Op::check;
        }
    }
    return effects;
}

void include(Effects& effects, const Effects& more) {
    effects.reads.insert_all(more.reads);
    effects.writes.insert_all(more.writes);
    effects.waits |= more.waits;
    effects.acts |= more.acts;
    effects.loops |= more.loops;
}

}  // namespace

CallGraph find_calls(const Module& module) {
    CallGraph graph;
    graph.callers.resize(module.functions.size());
    graph.component.resize(module.functions.size());
    for (const FunctionId caller : module.functions.ids()) {
        graph.callees.add(callees_of(module.functions[caller]));
        for (const FunctionId callee : graph.callees[caller]) graph.callers[callee].push_back(caller);
    }
    ComponentSearch search(graph);
    for (const FunctionId function : module.functions.ids()) search.search_from(function);
    return graph;
}

ModuleEffects find_effects(const Module& module, const CallGraph& calls) {
    ModuleEffects all;
    for (const GlobalId id : module.globals.ids()) {
        const Global& global = module.globals[id];
        if (global.exposed && !global.constant) all.exposed.insert(id);
        if (global.observed && !global.constant) all.observed.insert(id);
    }
    all.functions.resize(module.functions.size());
    for (auto first = calls.bottom_up.begin(); first != calls.bottom_up.end();) {
        const auto last = std::find_if(first, calls.bottom_up.end(),
                                       [&](FunctionId other) { return !calls.can_reenter(*first, other); });
        Effects shared;
        for (auto member = first; member != last; ++member) {
            include(shared, own_effects(module, module.functions[*member], all));
            for (const FunctionId callee : calls.callees[*member]) include(shared, all[callee]);
        }
        for (; first != last; ++first) all.functions[*first] = shared;
    }
    return all;
}

}  // namespace pulo::ir
