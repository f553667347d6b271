#include "support/programs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "opt/optimise.hpp"
#include "support/game_boy.hpp"
#include "support/spectrum.hpp"
#include "targets/gb/cartridge.hpp"
#include "targets/zx/tape.hpp"
#include "vm/machine.hpp"
#include "vm/translate.hpp"

namespace pulo::support {
namespace {

constexpr const char* main_file = "game.pulo";

struct Compilation {
    Sources sources;
    Diagnostics diagnostics;
    FileId main = FileId::none;
    std::optional<front::Compiled> compiled;

    Compilation(Files& files, Target target, const PackerMaker& make_packer)
        : main(sources.add({main_file, main_file, files.read(main_file).value()})) {
        front::Options options{.target = target, .trusted = true};
        if (make_packer) options.packer = make_packer(files, sources, diagnostics);
        compiled = front::compile(main, options, files, sources, diagnostics);
    }

    std::string messages() const { return diagnostics.render(sources); }
};

MemoryFiles only_file(const std::string& source) {
    MemoryFiles files;
    files.contents[main_file] = source;
    return files;
}

bool is_watched(const ir::Global& global) { return global.observed && !global.constant; }

Outcome run_on_vm(const std::string& source, bool optimise) {
    MemoryFiles files = only_file(source);
    Compilation compilation(files, Target::host, {});
    if (!compilation.compiled) return {compilation.messages()};
    ir::Module& module = compilation.compiled->module;
    if (optimise) opt::optimise(module, Target::host);

    Outcome outcome;
    for (const ir::Global& global : module.globals) {
        if (is_watched(global)) outcome.values[global.name].resize(global.length);
    }
    const std::optional<vm::Program> program = vm::translate(std::move(module), compilation.diagnostics);
    if (!program) return {compilation.messages()};

    vm::Machine machine(*program);
    vm::Stop stop = vm::Stop::frame;
    for (unsigned waits = 0; stop != vm::Stop::finished; ++waits) {
        if (waits > Machine::default_patience) return {"main does not return"};
        stop = machine.run();
        if (stop != vm::Stop::fault) continue;
        const vm::Fault& fault = machine.fault();
        compilation.diagnostics.error(fault.trace.empty() ? Span{} : fault.trace.front(), "{}", fault.message);
        return {compilation.messages()};
    }
    for (auto& [name, elements] : outcome.values) {
        const vm::Variable* variable = program->find_variable(name);
        if (variable == nullptr) return {"the VM has lost the variable " + name};
        for (std::size_t at = 0; at < elements.size(); ++at) elements[at] = machine.read(*variable, at);
    }
    return outcome;
}

/// A variable whose name a driver's label has taken gains a number.
std::string symbol_of(const ir::Global& global, const ir::Module& module, const Machine& machine) {
    const std::string renamed = global.name + ".1";
    const auto is_namesake = [&](const ir::Function& function) {
        return function.name == global.name && !function.exported;
    };
    const bool is_another = std::any_of(module.functions.begin(), module.functions.end(), is_namesake);
    return machine.has_symbol(renamed) && !is_another ? renamed : global.name;
}

Built build_as_asked(Files& files, Target target, const PackerMaker& make_packer, targets::Request request) {
    Compilation compilation(files, target, make_packer);
    if (!compilation.compiled) return {target, compilation.messages()};
    ir::Module& module = compilation.compiled->module;
    opt::optimise(module, target);

    const auto build = target == Target::zx ? targets::zx::build_tape : targets::gb::build_cartridge;
    request.title = "Test";
    request.game = {compilation.main};
    targets::Attempt<targets::Product> product = build(module, request, compilation.sources, compilation.diagnostics);
    if (!product) return {target, compilation.messages()};
    return {target, "", std::move(module), std::move(*product)};
}

Outcome run_on_cpu(const std::string& source, Target target, bool with_listing, int effort) {
    MemoryFiles files = only_file(source);
    Built built = build_as_asked(files, target, {}, {.listing = with_listing, .effort = effort});
    if (!built.error.empty()) return {built.error};

    Outcome outcome{.listing = std::move(built.product.listing)};
    const std::unique_ptr<Machine> machine = switch_on(built);
    const bool started = machine->run_to("main");
    const Counters start = machine->counters();
    if (!started || !machine->run_to("finished")) {
        outcome.error = "main does not return: stopped at " + machine->whereabouts();
        return outcome;
    }
    outcome.cycles = (machine->counters() - start).busy;
    for (const ir::Global& global : built.module.globals) {
        if (!is_watched(global)) continue;
        const int width = global.type == ir::Type::word ? 2 : 1;
        outcome.values[global.name] =
            read_global(*machine, symbol_of(global, built.module, *machine), global.length, width);
    }
    return outcome;
}

std::string first_difference(const Values& wanted, const Values& got) {
    for (const auto& [name, elements] : wanted) {
        const auto found = got.find(name);
        if (found == got.end() || found->second.size() != elements.size()) return name + " is lost";
        for (std::size_t at = 0; at < elements.size(); ++at) {
            if (found->second[at] == elements[at]) continue;
            return fmt::format("{}[{}] is {}, not {}", name, at, found->second[at], elements[at]);
        }
    }
    return "";
}

}  // namespace

std::string_view name_of(Runner runner) {
    constexpr std::array<std::string_view, every_runner.size()> names = {"unoptimised VM", "VM", "Z80", "SM83"};
    return names[index(runner)];
}

Outcome run_program(const std::string& source, Runner runner, bool with_listing, int effort) {
    if (runner == Runner::z80) return run_on_cpu(source, Target::zx, with_listing, effort);
    if (runner == Runner::sm83) return run_on_cpu(source, Target::gb, with_listing, effort);
    return run_on_vm(source, runner == Runner::vm);
}

std::string find_disagreement(const std::string& source) {
    Values wanted;
    for (const Runner runner : every_runner) {
        const Outcome outcome = run_program(source, runner);
        if (runner == every_runner.front()) wanted = outcome.values;
        const std::string trouble = outcome.error.empty() ? first_difference(wanted, outcome.values) : outcome.error;
        if (!trouble.empty()) return fmt::format("on the {}: {}", name_of(runner), trouble);
    }
    return "";
}

Built build_program(Files& files, Target target, const PackerMaker& make_packer, bool with_listing) {
    return build_as_asked(files, target, make_packer, {.listing = with_listing});
}

Built build_program(const std::string& source, Target target, bool with_listing) {
    MemoryFiles files = only_file(source);
    return build_program(files, target, {}, with_listing);
}

vm::Program build_for_host(Files& files, const PackerMaker& make_packer) {
    Compilation compilation(files, Target::host, make_packer);
    if (!compilation.compiled) throw std::runtime_error(compilation.messages());
    return vm::translate(std::move(compilation.compiled->module), compilation.diagnostics).value();
}

Symbols all_symbols(const targets::Product& product) {
    Symbols symbols = parse_symbols(product.symbols);
    const assembly::Linked& linked = product.linked.value();
    for (const assembly::SymbolId id : linked.program.symbols.ids()) {
        const assembly::Symbol& symbol = linked.program.symbols[id];
        if (!symbol.name.empty()) symbols.emplace(symbol.name, low_word(linked.values[id]));
    }
    return symbols;
}

std::unique_ptr<Machine> switch_on(const Built& built) {
    Symbols symbols = parse_symbols(built.product.symbols);
    if (built.target == Target::gb) return std::make_unique<GameBoy>(built.product.file, std::move(symbols));
    return std::make_unique<Spectrum>(built.product.file, std::move(symbols), SpectrumOptions{.contention = false});
}

std::vector<std::uint16_t> read_global(const Machine& machine, const std::string& name, std::size_t length, int width) {
    const bool in_planes = machine.has_symbol(name + ".high");
    const std::size_t step = in_planes ? 1 : static_cast<std::size_t>(width);
    const std::size_t low = machine.address_of(name);
    const std::size_t high = in_planes ? machine.address_of(name + ".high") : low + 1;
    std::vector<std::uint16_t> elements;
    for (std::size_t at = 0; at < length * step; at += step) {
        const int upper = width == 2 ? machine.peek(static_cast<std::uint16_t>(high + at)) : 0;
        elements.push_back(low_word(upper << 8 | machine.peek(static_cast<std::uint16_t>(low + at))));
    }
    return elements;
}

}  // namespace pulo::support
