#include "random/compare.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cctype>
#include <cstdio>

#include "front/compile.hpp"
#include "ir/print.hpp"
#include "ir/verify.hpp"
#include "opt/optimise.hpp"
#include "support/programs.hpp"
#include "vm/machine.hpp"
#include "vm/translate.hpp"

namespace pulo::random_programs {
namespace {

using support::Outcome;

/// Seconds of CPU time, so that a busy computer does not look like a hang.
constexpr rlim_t patience = 30;

std::optional<ir::Module> compile_for(Target target, const std::string& source, std::string& messages) {
    MemoryFiles files;
    Sources sources;
    Diagnostics diagnostics;
    const FileId main = sources.add({.path = "game.pulo", .name = "game.pulo", .text = source});
    std::optional<front::Compiled> compiled =
        front::compile(main, {.target = target, .trusted = true}, files, sources, diagnostics);
    if (!compiled) messages = diagnostics.render(sources);
    return compiled ? std::optional(std::move(compiled->module)) : std::nullopt;
}

/// As a machine would get it: with no checks, and with only some variables observed.
ir::Module as_for_machine(ir::Module module) {
    for (ir::Global& global : module.globals) {
        if (global.name.starts_with("hidden") || global.name.starts_with("lib.") || std::isupper(global.name[0]) != 0) {
            global.observed = false;
        }
    }
    for (ir::Function& function : module.functions) {
        for (ir::Block& block : function.blocks) {
            std::erase_if(block.code, [&](ir::ValueId value) { return function.values[value].op == ir::Op::check; });
        }
    }
    return module;
}

Outcome run_on_vm(ir::Module module, std::optional<opt::Level> level) {
    if (level) opt::optimise(module, *level);
    if (const std::string fault = ir::verify(module); !fault.empty()) return {"bad IR\n" + fault};
    Diagnostics diagnostics;
    const std::optional<vm::Program> translated = vm::translate(module, diagnostics);
    const std::optional<vm::Program> program = translated ? vm::deserialise(vm::serialise(*translated)) : std::nullopt;
    if (!program) return {"no program"};
    vm::Machine machine(*program);
    if (machine.run() != vm::Stop::finished) return {"a fault\n" + machine.fault().message};
    Outcome outcome;
    for (const ir::Global& global : module.globals) {
        const vm::Variable* variable = global.observed ? program->find_variable(global.name) : nullptr;
        for (std::size_t at = 0; variable != nullptr && at < global.length; ++at) {
            outcome.values[global.name].push_back(machine.read(*variable, at));
        }
    }
    return outcome;
}

std::string difference(const Outcome& expected, const Outcome& actual) {
    if (!actual.error.empty()) return "an error\n" + actual.error;
    if (!actual.values.contains("trail") && expected.values.contains("trail")) return "a missing variable";
    for (const auto& [name, values] : actual.values) {
        const auto wanted = expected.values.find(name);
        for (std::size_t at = 0; wanted != expected.values.end() && at < values.size(); ++at) {
            if (values[at] == wanted->second[at]) continue;
            return fmt::format("a wrong value\n{}[{}] is {}, not {}", name, at, values[at], wanted->second[at]);
        }
    }
    return {};
}

/// Names each way on standard output before it is tried, so that a crash can be placed, and stops at a failure.
bool try_every_way(const std::string& source, Reach reach) {
    const auto passes = [](std::string_view way, auto check) {
        fmt::print("\f{}: ", way);
        std::fflush(stdout);
        const std::string failure = check();
        fmt::print("{}", failure);
        return failure.empty();
    };
    std::optional<ir::Module> module;
    Outcome expected;
    const auto compile = [&] {
        std::string messages;
        module = compile_for(Target::host, source, messages);
        return module ? "" : "an error\n" + messages;
    };
    const auto run_plainly = [&] { return (expected = run_on_vm(*module, std::nullopt)).error; };
    const auto run_lightly = [&] { return difference(expected, run_on_vm(*module, opt::Level::light)); };
    const auto run_fully = [&] { return difference(expected, run_on_vm(as_for_machine(*module), opt::Level::full)); };
    if (!passes("front end", compile) || !passes("unoptimised VM", run_plainly) ||
        !passes("lightly optimised VM", run_lightly) || !passes("fully optimised VM", run_fully)) {
        return false;
    }
    const auto passes_on = [&](support::Runner cpu) {
        return passes(support::name_of(cpu), [&] { return difference(expected, support::run_program(source, cpu)); });
    };
    return reach == Reach::vm_only || (passes_on(support::Runner::z80) && passes_on(support::Runner::sm83));
}

}  // namespace

std::string compare(const std::string& source, Reach reach) {
    std::array<int, 2> ends{};
    std::fflush(stdout);
    const pid_t child = pipe(ends.data()) == 0 ? fork() : -1;
    if (child < 0) return "the test cannot start a process";
    if (child == 0) {
        const rlimit limit{patience, patience};
        setrlimit(RLIMIT_CPU, &limit);
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        const bool passed = try_every_way(source, reach);
        std::fflush(stdout);
        _exit(passed ? 0 : 1);
    }
    close(ends[1]);
    std::string said;
    std::array<char, 4096> buffer{};
    for (ssize_t count = 0; (count = read(ends[0], buffer.data(), buffer.size())) > 0;) {
        said.append(buffer.data(), static_cast<std::size_t>(count));
    }
    close(ends[0]);
    int status = 0;
    waitpid(child, &status, 0);
    if (status == 0) return {};
    said.erase(0, said.rfind('\f') + 1);
    return WIFSIGNALED(status) ? fmt::format("signal {} in {}", WTERMSIG(status), said) : said;
}

std::string show_ir(const std::string& source) {
    std::string messages;
    const std::optional<ir::Module> module = compile_for(Target::zx, source, messages);
    if (!module) return messages;
    ir::Module optimised = as_for_machine(*module);
    const std::string before = ir::print(optimised);
    opt::optimise(optimised, opt::Level::full);
    return fmt::format("{}\n// Optimised\n\n{}", before, ir::print(optimised));
}

}  // namespace pulo::random_programs
