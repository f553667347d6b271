#include "front/lower/lower.hpp"

#include <algorithm>

#include "front/check/limits.hpp"
#include "front/lower/lowering.hpp"

namespace pulo::front {
namespace {

ir::Heat heat_of(const syntax::Modifiers& modifiers) {
    if (modifiers.hot) return ir::Heat::hot;
    return modifiers.cold ? ir::Heat::cold : ir::Heat::normal;
}

std::string full_name(const Function& function) {
    const std::string name = (function.event != nullptr ? "on_" : "") + function.name;
    return function.holder != nullptr ? function.holder->name + "." + name : name;
}

}  // namespace

void lower_program(Program& program, Compiled& compiled) { ModuleBuilder(program, compiled).lower_all(); }

ModuleBuilder::ModuleBuilder(Program& whole, Compiled& compiled)
    : program(whole), module(compiled.module), storage(whole, compiled) {}

ir::FunctionId ModuleBuilder::id_of(const Function& function) {
    const auto [entry, is_new] = ids_.try_emplace(&function, static_cast<ir::FunctionId>(queue_.size()));
    if (is_new) queue_.push_back(&function);
    return entry->second;
}

ir::GlobalId ModuleBuilder::result_row(const Function& function, std::size_t n) {
    const auto [entry, is_new] = result_rows_.try_emplace({id_of(function), n});
    if (is_new) {
        const Leaf leaf = leaves_of(*function.type)[n];
        entry->second = storage.scratch(names_.at(&function) + leaf.path, ir_type(*leaf.type), function.span);
    }
    return entry->second;
}

void ModuleBuilder::lower_all() {
    Function* main = find_main(program);
    main->modifiers.exported = true;
    // What is found by name from outside chooses its name first.
    std::vector<Function*> functions = program.all<Function>();
    std::stable_partition(functions.begin(), functions.end(),
                          [](const Function* one) { return one->modifiers.exported || one->is_external(); });
    UniqueNames unique;
    for (const Function* function : functions) {
        names_[function] = unique.claim(full_name(*function));
        if (function->modifiers.exported || function->at) id_of(*function);
    }
    while (module.functions.size() < queue_.size() && !has_given_up(program)) {
        module.functions.add(lower(*queue_[module.functions.size()]));
    }
    storage.describe_actors();
}

ir::Function ModuleBuilder::lower(const Function& function) {
    const syntax::Modifiers& modifiers = function.modifiers;
    const std::vector<Leaf> result = leaves_of(*function.type);
    ir::Function lowered{.name = names_.at(&function),
                         .span = function.span,
                         .result = result.empty() ? ir::Type::none : ir_type(*result[0].type),
                         .heat = heat_of(modifiers),
                         .always_inline = modifiers.inlined,
                         .exported = modifiers.exported,
                         .depth = function.depth};
    if (!function.is_external()) {
        Lowering(*this, function, lowered).run();
        return lowered;
    }
    if (result.size() > 1)
        program.diagnostics.error(function.span, "a function of the host program can give only a number");
    for (const Parameter& parameter : function.parameters) {
        for (const Leaf& leaf : leaves_of(*parameter.local->type)) lowered.parameters.push_back(ir_type(*leaf.type));
    }
    lowered.external = lower_external(function);
    return lowered;
}

ir::External ModuleBuilder::lower_external(const Function& function) {
    const syntax::Declaration& source = *function.source;
    if (function.modifiers.host != (program.options.target == Target::host)) {
        program.diagnostics.error(function.span, "'{}' is {}, so the game cannot be built for the target {}",
                                  function.name, function.modifiers.host ? "supplied by a host program" : "assembly",
                                  name_of(program.options.target));
    }
    ir::External external{.result_register = source.binding.place, .waits = source.waits, .at = function.at};
    if (function.modifiers.host) return external;
    external.assembly_span = source.values.front().span.to(source.values.back().span);
    for (const syntax::Binding& parameter : source.parameters) external.registers.push_back(parameter.place);
    for (const syntax::Name& kept : source.names) external.keeps.push_back(kept.text);
    for (const Expression& piece : function.assembly) {
        if (piece.kind == Expression::Kind::text) {
            external.assembly.emplace_back(piece.text);
        } else if (piece.kind == Expression::Kind::call) {
            external.assembly.emplace_back(id_of(*piece.function));
        } else if (piece.is_number()) {
            external.assembly.emplace_back(std::to_string(piece.number));
        } else {
            const ir::Datum datum = storage.datum(piece);
            if (!piece.type->is_word())
                program.diagnostics.error(piece.span, "take the byte of an address in the assembly itself");
            if (datum.base) external.assembly.emplace_back(*datum.base);
            if (!datum.base || datum.number != 0)
                external.assembly.emplace_back(fmt::format("{}{}", datum.base ? "+" : "", datum.number));
        }
    }
    return external;
}

}  // namespace pulo::front
