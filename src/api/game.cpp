#include "pulo/game.hpp"

#include <algorithm>

#include "api/compiled_game.hpp"
#include "api/messages.hpp"
#include "base/text.hpp"
#include "runtime/saved.hpp"
#include "vm/translate.hpp"

namespace pulo {
namespace api {

CompiledGame::CompiledGame(vm::Program translated, Compilation compilation, Sources read, GameOptions wanted)
    : program(std::move(translated)),
      variables(program, std::move(compilation.compiled.variables), std::move(compilation.compiled.actors)),
      sources(std::move(read)),
      options(std::move(wanted)),
      title(std::move(compilation.title)),
      fingerprint(runtime::stable_hash(as_text(vm::serialise(program)))) {
    for (std::size_t number = 0; number < options.conditions.size(); ++number) {
        conditions.push_back(program.find_entry(front::condition_name(number)));
    }
}

runtime::Session CompiledGame::start(std::string_view saved) const {
    runtime::Session session(program, options.unattended);
    for (const auto& [name, function] : options.functions) {
        if (!function) continue;
        session.machine().bind(name, [call = &function](auto memory, auto arguments) {
            return low_word((*call)({arguments, memory}));
        });
    }
    runtime::load_saved(session.machine(), saved);
    session.start();
    return session;
}

Span CompiledGame::place_in(const std::vector<Span>& trace) const {
    const auto own = std::find_if(trace.begin(), trace.end(), [&](Span span) {
        return !sources[span.file].path.starts_with(front::library_prefix);
    });
    if (own != trace.end()) return *own;
    return trace.empty() ? Span() : trace.front();
}

std::string CompiledGame::describe(const vm::Fault& fault) const {
    return render({Severity::error, place_in(fault.trace), fault.message}, sources);
}

Outcome<std::shared_ptr<const CompiledGame>> compile_game(const Source& source, const GameOptions& options,
                                                          const std::function<void(const ir::Module&)>& study) {
    Workspace workspace(source);
    std::optional<Compilation> compilation = compile_for(Target::host, workspace, options);
    std::optional<vm::Program> program;
    if (compilation) {
        if (study) study(compilation->compiled.module);
        program = vm::translate(std::move(compilation->compiled.module), workspace.diagnostics);
    }
    std::string messages = workspace.diagnostics.render(workspace.sources);
    if (!program || workspace.diagnostics.has_errors()) return Refusal{messages};
    return {std::make_shared<const CompiledGame>(std::move(*program), std::move(*compilation),
                                                 std::move(workspace.sources), options),
            std::move(messages)};
}

}  // namespace api

std::string HostCall::text(std::size_t first) const {
    std::string utf8;
    if (first + 1 >= arguments.size()) return utf8;
    const std::size_t end = std::min(std::size_t{arguments[first]} + arguments[first + 1], memory.size());
    for (std::size_t at = arguments[first]; at < end; ++at) utf8 += to_utf8(memory[at]);
    return utf8;
}

Outcome<Game> Game::compile(const Source& source, const GameOptions& options) {
    auto compiled = api::compile_game(source, options);
    if (!compiled) return api::Refusal{compiled.messages};
    return {Game(std::move(*compiled)), std::move(compiled.messages)};
}

const std::string& Game::title() const { return compiled_->title; }

bool Game::is_classic() const { return targets::host::Canvas::find(compiled_->program).has_value(); }

int Game::frames_per_second() const { return runtime::frames_per_second(compiled_->program); }

Outcome<Done> Game::check_name(std::string_view name) const {
    const std::optional<std::string> reason = compiled_->variables.explain_unknown(name);
    if (reason) return api::refuse("{}", *reason);
    return {Done()};
}

}  // namespace pulo
