// Sends the calls of functions that have the same body to just one of them, and the reads of constant tables that
// have the same contents likewise. `prune` then drops the others.
#include <map>

#include "ir/ops.hpp"
#include "opt/passes.hpp"

namespace pulo::opt {
namespace {

using Fingerprint = std::vector<std::size_t>;

template <class List>
void add_list(Fingerprint& print, const List& list) {
    print.push_back(list.size());
    for (const auto item : list) print.push_back(index(item));
}

/// Compact functions number their values and blocks alike, so equal code gives equal numbers.
Fingerprint fingerprint(const Function& function) {
    Fingerprint print{index(function.result), index(function.heat)};
    add_list(print, function.parameters);
    for (const Block& block : function.blocks) {
        add_list(print, block.code);
        add_list(print, block.predecessors);
        add_list(print, block.successors);
        add_list(print, block.cases);
    }
    for (const Instruction& it : function.values) {
        print.insert(print.end(),
                     {index(it.op), index(it.type), ir::is_floating(it.op) ? it.number : 0U, ir::target_of(it)});
        add_list(print, it.operands);
    }
    return print;
}

Fingerprint fingerprint(const ir::Global& table) {
    Fingerprint print{index(table.type), table.length};
    for (const ir::Datum& datum : table.initial) {
        print.insert(print.end(), {datum.number, datum.base ? index(*datum.base) + 1 : 0, index(datum.high)});
    }
    return print;
}

}  // namespace

void merge_twins(Context& context) {
    Module& module = context.module;
    std::map<Fingerprint, GlobalId> first_tables;
    Table<GlobalId, GlobalId> tables;
    for (const GlobalId id : module.globals.ids()) {
        const ir::Global& global = module.globals[id];
        const bool can_merge = global.constant && !global.exposed && !global.observed;
        tables.add(can_merge ? first_tables.try_emplace(fingerprint(global), id).first->second : id);
    }
    std::map<Fingerprint, FunctionId> first_functions;
    Table<FunctionId, FunctionId> functions;
    for (const FunctionId id : module.functions.ids()) functions.add(id);
    for (const FunctionId id : context.calls.bottom_up) {
        Function& function = module.functions[id];
        for (Instruction& it : function.values) {
            if (it.op == Op::call) it.callee = functions[it.callee];
            if (it.op == Op::load) it.global = tables[it.global];
        }
        if (function.external || function.exported || context.calls.recursive.contains(id)) continue;
        functions[id] = first_functions.try_emplace(fingerprint(function), id).first->second;
    }
}

}  // namespace pulo::opt
