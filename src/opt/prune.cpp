// Drops the functions that nothing reaches and the globals that nothing names, and renumbers the rest. At the full
// level, a global whose address is no longer used stops being exposed, and one that nothing writes becomes constant.
#include "ir/ops.hpp"
#include "opt/passes.hpp"

namespace pulo::opt {
namespace {

class Reach {
public:
    IdSet<FunctionId> functions;
    IdSet<GlobalId> globals;
    IdSet<GlobalId> addressed;
    IdSet<GlobalId> stored;

    explicit Reach(const Module& module) {
        for (const FunctionId id : module.functions.ids()) {
            const Function& function = module.functions[id];
            if (function.exported || (function.external && function.external->at)) reach(id);
        }
        for (const GlobalId id : module.globals.ids()) {
            if (module.globals[id].observed) reach(id);
        }
        while (!pending_functions_.empty()) {
            const FunctionId id = pending_functions_.back();
            pending_functions_.pop_back();
            scan(module.functions[id]);
        }
        while (!pending_globals_.empty()) {
            const GlobalId id = pending_globals_.back();
            pending_globals_.pop_back();
            for (const ir::Datum& datum : module.globals[id].initial) {
                if (datum.base) reach_address(*datum.base);
            }
        }
    }

private:
    void reach(FunctionId id) {
        if (functions.insert(id)) pending_functions_.push_back(id);
    }
    void reach(GlobalId id) {
        if (globals.insert(id)) pending_globals_.push_back(id);
    }
    void reach_address(GlobalId id) {
        reach(id);
        addressed.insert(id);
    }

    void scan(const Function& function) {
        for (const Instruction& instruction : function.values) {
            if (instruction.op == Op::call) reach(instruction.callee);
            if (ir::names_global(instruction.op)) reach(instruction.global);
            if (instruction.op == Op::address) addressed.insert(instruction.global);
            if (instruction.op == Op::store) stored.insert(instruction.global);
        }
        if (!function.external) return;
        for (const ir::External::Piece& piece : function.external->assembly) {
            if (const auto* named = std::get_if<FunctionId>(&piece)) reach(*named);
            if (const auto* named = std::get_if<GlobalId>(&piece)) reach_address(*named);
        }
    }

    std::vector<FunctionId> pending_functions_;
    std::vector<GlobalId> pending_globals_;
};

/// Keeps some of a table's entries, and gives their new ids.
template <class Id, class T>
Table<Id, Id> keep_only(Table<Id, T>& table, const IdSet<Id>& wanted) {
    Table<Id, Id> renamed(table.size());
    Table<Id, T> kept;
    for (const Id id : wanted.members()) renamed[id] = kept.add(std::move(table[id]));
    table = std::move(kept);
    return renamed;
}

void loosen(ir::Global& global, bool is_addressed, bool is_stored) {
    if (!is_addressed && !global.at && !global.saved && !global.observed) global.exposed = false;
    if (!is_stored && !global.exposed && !global.observed) global.constant = true;
}

}  // namespace

void prune(Context& context) {
    Module& module = context.module;
    const Reach reach(module);
    for (const GlobalId id : module.globals.ids()) {
        if (context.level == Level::full)
            loosen(module.globals[id], reach.addressed.contains(id), reach.stored.contains(id));
    }
    const Table<FunctionId, FunctionId> functions = keep_only(module.functions, reach.functions);
    const Table<GlobalId, GlobalId> globals = keep_only(module.globals, reach.globals);
    for (ir::Global& global : module.globals) {
        for (ir::Datum& datum : global.initial) {
            if (datum.base) datum.base = globals[*datum.base];
        }
    }
    for (Function& function : module.functions) {
        for (Instruction& instruction : function.values) {
            if (instruction.op == Op::call) instruction.callee = functions[instruction.callee];
            if (ir::names_global(instruction.op)) instruction.global = globals[instruction.global];
        }
        if (!function.external) continue;
        for (ir::External::Piece& piece : function.external->assembly) {
            if (auto* named = std::get_if<FunctionId>(&piece)) *named = functions[*named];
            if (auto* named = std::get_if<GlobalId>(&piece)) *named = globals[*named];
        }
    }
    context.analyse();
}

}  // namespace pulo::opt
