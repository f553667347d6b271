#include "pulo/solve.hpp"

#include <chrono>
#include <thread>

#include "api/compiled_game.hpp"
#include "api/messages.hpp"
#include "search/influence.hpp"
#include "search/search.hpp"

namespace pulo {
namespace {

constexpr Keys button_keys = key::one - 1;
constexpr Keys option_keys = key::one | key::two | key::three | key::four;
/// A longer array is a map or a screen, not a few things to keep track of.
constexpr std::size_t longest_array_of_numbers = 32;

/// Where the engine, or `lib/classic`, keeps the things that have places.
struct Landmarks {
    std::string_view scene;
    std::string_view kind;
    std::string_view x;
    std::string_view y;
    std::string_view hero;
    std::uint16_t free_kind;
};
constexpr Landmarks engine_landmarks{"lib.current_level", "Actor.kind", "Actor.x", "Actor.y", "lib.hero", 0};
constexpr Landmarks classic_landmarks{"lib.screen", "lib.sprites.type", "lib.sprites.x", "lib.sprites.y", "", 255};

void sort_variables(const api::CompiledGame& game, const search::Influences& influences, search::Problem& problem) {
    search::Bodies& bodies = problem.bodies;
    for (const vm::Variable& variable : game.program.variables) {
        if (variable.constant) continue;
        const vm::Variable* place = &variable;
        const bool is_field = bodies.kind != nullptr && variable.length == bodies.kind->length;
        const auto influence = influences.globals.find(variable.name);
        problem.variables.push_back(
            {place, influence == influences.globals.end() ? std::uint16_t{0} : influence->second});
        if (problem.variables.back().bits == 0) continue;
        if (is_field) {
            if (place != bodies.kind && place != bodies.x && place != bodies.y) bodies.fields.push_back(place);
        } else if (variable.length <= longest_array_of_numbers) {
            problem.numbers.push_back(place);
        }
    }
}

search::Problem pose(const api::CompiledGame& game, const runtime::Session& start,
                     const search::Influences& influences) {
    const Landmarks& names = start.canvas() ? classic_landmarks : engine_landmarks;
    const auto find = [&](std::string_view name) { return game.program.find_variable(name); };
    const bool reads_options = influences.globals.contains("lib.canvas_options");
    search::Problem problem{
        .start = &start,
        .condition = game.conditions.front(),
        .all_keys = low_word(button_keys | (start.canvas() ? option_keys : 0)),
        .useful_keys = low_word((influences.keys & button_keys) | (reads_options ? option_keys : 0)),
        .scene = find(names.scene)};
    const search::Bodies bodies{find(names.kind), find(names.x), find(names.y), {}, names.free_kind, find(names.hero)};
    const auto is_column = [&](const vm::Variable* one) {
        return one != nullptr && one->length == bodies.kind->length;
    };
    if (bodies.kind != nullptr && is_column(bodies.x) && is_column(bodies.y)) problem.bodies = bodies;
    sort_variables(game, influences, problem);
    return problem;
}

runtime::Session played(const api::CompiledGame& game, const Replay& keys) {
    runtime::Session session = game.start();
    for (std::uint64_t step = 0; step < keys.length() && !session.has_ended(); ++step) session.step(keys.at(step));
    return session;
}

Replay joined(Replay start, const search::Path& path) {
    for (const Keys keys : path) start.add(keys);
    return start;
}

Solution run_search(const api::CompiledGame& game, const search::Problem& problem, const SolveOptions& options) {
    const auto began = std::chrono::steady_clock::now();
    const auto progress = [&](const search::Effort& effort) {
        const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
        return SolveProgress{taken.count(), effort.steps, effort.states, effort.longest};
    };
    Verdict if_stopped = Verdict::stopped;
    const auto may_go_on = [&](const search::Effort& effort) {
        const SolveProgress now = progress(effort);
        if (now.seconds >= options.seconds) if_stopped = Verdict::out_of_time;
        return now.seconds < options.seconds && (!options.on_progress || options.on_progress(now));
    };
    const unsigned threads = options.threads != 0 ? options.threads : std::thread::hardware_concurrency();
    const search::Answer answer = search::run(problem, {options.bytes, threads, may_go_on});

    constexpr Verdict verdicts[] = {Verdict::solved, Verdict::impossible, Verdict::out_of_memory};
    Solution solution{answer.ending == search::Ending::stopped ? if_stopped : verdicts[index(answer.ending)]};
    solution.effort = progress(answer.effort);
    if (problem.scene != nullptr && answer.effort.newest_scene) {
        const api::Variable& scene = *game.variables.find(problem.scene->name);
        solution.last_level = game.variables.show(problem.start->machine(), scene, *answer.effort.newest_scene);
    }
    if (answer.findings.solution) solution.keys = joined(options.start, *answer.findings.solution);
    if (answer.findings.fault) {
        solution.fault_keys = joined(options.start, *answer.findings.fault);
        solution.fault = game.describe(played(game, solution.fault_keys).machine().fault());
    }
    return solution;
}

}  // namespace

Outcome<Solution> solve(const Source& source, const GameOptions& game_options, const SolveOptions& options) {
    GameOptions wanted = game_options;
    wanted.conditions = {options.until};
    search::Influences influences;
    const auto game = api::compile_game(source, wanted, [&](const ir::Module& module) {
        influences = search::find_influences(module, front::condition_name(0));
    });
    if (!game) return api::Refusal{game.messages};

    const api::CompiledGame& compiled = **game;
    const runtime::Session start = played(compiled, options.start);
    if (start.clock().stop == vm::Stop::fault)
        return api::Refusal{game.messages + compiled.describe(start.machine().fault())};
    search::Problem problem = pose(compiled, start, influences);
    problem.lasting = options.lasting;

    Solution solution = run_search(compiled, problem, options);
    if (solution.verdict == Verdict::solved &&
        played(compiled, solution.keys).machine().call(*problem.condition).value_or(0) == 0) {
        return api::refuse(
            "the keys that were found do not work a second time; a host function must give the same "
            "result for the same arguments");
    }
    return {std::move(solution), game.messages};
}

}  // namespace pulo
