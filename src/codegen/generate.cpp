#include "codegen/generate.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "asm/assembler.hpp"
#include "codegen/compiler.hpp"
#include "codegen/finish/shrink.hpp"
#include "codegen/finish/stack.hpp"
#include "codegen/legalise.hpp"
#include "codegen/limits.hpp"

namespace pulo::codegen {
namespace {

constexpr int stack_for_assembly = 48;  // bytes, interrupts included

using FunctionSymbols = Table<ir::FunctionId, assembly::SymbolId>;

assembly::Section section_for(const ir::Function& function, std::vector<assembly::Instruction> code) {
    assembly::Section section{.name = function.name, .span = function.span, .code = std::move(code)};
    section.heat = static_cast<assembly::Heat>(function.heat);
    if (function.external) section.address = function.external->at;
    return section;
}

/// The linker gives the fastest memory to the hottest code.
assembly::Heat heat_of(const Listing& listing) {
    constexpr float least_hot = 0.3F;
    constexpr float most_cold = 0.03F;
    const float weight =
        std::reduce(listing.weights.begin(), listing.weights.end()) / static_cast<float>(listing.weights.size());
    return weight >= least_hot   ? assembly::Heat::hot
           : weight <= most_cold ? assembly::Heat::cold
                                 : assembly::Heat::normal;
}

std::vector<assembly::Piece> text_of(const ir::External& external, const Layout& layout,
                                     const FunctionSymbols& symbols) {
    std::vector<assembly::Piece> text;
    for (const ir::External::Piece& piece : external.assembly) {
        if (const auto* global = std::get_if<ir::GlobalId>(&piece)) {
            text.emplace_back(layout.row_of({*global}).symbol);
        } else if (const auto* function = std::get_if<ir::FunctionId>(&piece)) {
            text.emplace_back(symbols[*function]);
        } else {
            text.emplace_back(std::get<std::string>(piece));
        }
    }
    return text;
}

/// The drivers' labels keep their names, then the variables, then the functions. The others gain a number.
void settle_names(assembly::Program& program) {
    std::set<std::string> taken;
    std::map<std::string, int> clashes;
    for (const assembly::SymbolId id : program.symbols.ids()) {
        assembly::Symbol& symbol = program.symbols[id];
        if (!symbol.exported || program.find_global(symbol.name) == id) continue;
        std::ranges::replace(symbol.name, ' ', '_');
        const std::string wanted = symbol.name;
        while (program.find_global(symbol.name) || !taken.insert(symbol.name).second) {
            symbol.name = fmt::format("{}.{}", wanted, ++clashes[wanted]);
        }
    }
}

assembly::Program generate_legal(const ir::Module& module, const Options& options, const Sources& sources,
                                 Diagnostics& diagnostics) {
    const ir::CallGraph calls = ir::find_calls(module);
    const ir::ModuleEffects effects = ir::find_effects(module, calls);
    Conventions conventions = first_conventions(module, calls);
    Layout layout = sketch_layout(module, options);
    const Surroundings surroundings{module, calls, effects, layout, conventions, options.is_short_of_room};
    // The steps show how the data is used, and the layout that follows from that changes the steps.
    layout = plan_layout(module, measure_traffic(prepare(surroundings), layout), options);
    const Routines routines = prepare(surroundings);

    assembly::Program program(options.cpu);
    add_symbols(layout, module, program);
    FunctionSymbols symbols;
    for (const ir::Function& function : module.functions) {
        const assembly::SymbolId symbol =
            function.exported ? program.global(function.name) : program.local(function.name);
        program.symbols[symbol].exported = true;
        symbols.add(symbol);
    }

    Compiler compiler(surroundings, conventions, routines, options.effort);
    std::vector<Listing> listings;
    for (const ir::FunctionId id : calls.bottom_up) {
        if (const std::optional<ir::External>& external = module.functions[id].external) {
            auto code = assembly::assemble(text_of(*external, layout, symbols), external->assembly_span, program,
                                           sources, diagnostics);
            code.insert(code.begin(), assembly::label(symbols[id]));
            program.sections.push_back(section_for(module.functions[id], std::move(code)));
        } else {
            listings.push_back(compiler.compile(id, {program, symbols}));
        }
    }

    shorten_jumps(listings, program);
    outline(listings, program);
    const int stack = measure_stack(listings, surroundings, {program, symbols}) + stack_for_assembly;
    split_for_gaps(listings, layout.gap_bytes, options.is_short_of_room, program);
    for (Listing& listing : listings) {
        if (listing.code.empty()) continue;
        program.sections.push_back(section_for(module.functions[listing.function], std::move(listing.code)));
        program.sections.back().heat = heat_of(listing);
    }
    add_data(module, layout, compiler.frames(), stack > options.stack_bytes ? stack : 0, program);
    settle_names(program);
    return program;
}

}  // namespace

assembly::Program generate(const ir::Module& module, const Options& options, const Sources& sources,
                           Diagnostics& diagnostics) {
    ir::Module legal = module;
    legalise(legal);
    if (!is_within_limits(legal, diagnostics)) return assembly::Program(options.cpu);
    return generate_legal(legal, options, sources, diagnostics);
}

}  // namespace pulo::codegen
