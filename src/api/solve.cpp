#include "pulo/solve.hpp"

#include <chrono>
#include <thread>
#include <utility>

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

/// Keeps the time, and asks the caller whether to go on.
class Overseer {
public:
    explicit Overseer(const SolveOptions& options) : options_(options) {}

    bool may_go_on(const search::Effort& effort) {
        const SolveProgress now = progress(effort);
        const Ground ground = effort.frontier ? Ground(effort.frontier->scene, effort.frontier->places) : Ground();
        if (std::exchange(ground_, ground) != ground) ground_gained_at_ = now.seconds;
        if (now.seconds >= options_.seconds) refusal_ = Verdict::out_of_time;
        return now.seconds < options_.seconds && (!options_.on_progress || options_.on_progress(now));
    }

    SolveProgress progress(const search::Effort& effort) const {
        return {seconds(), effort.steps, effort.states, effort.longest};
    }
    double seconds_stuck() const { return seconds() - ground_gained_at_; }
    /// Why `may_go_on` said no.
    Verdict refusal() const { return refusal_; }

private:
    using Clock = std::chrono::steady_clock;
    using Ground = std::pair<std::uint16_t, std::size_t>;  ///< a scene, and a count of the hero's places in it

    double seconds() const { return std::chrono::duration<double>(Clock::now() - began_).count(); }

    const SolveOptions& options_;
    Clock::time_point began_ = Clock::now();
    Ground ground_;
    double ground_gained_at_ = 0;
    Verdict refusal_ = Verdict::stopped;
};

/// Gives nothing if the overseer calls it off.
std::optional<runtime::Session> played(const api::CompiledGame& game, const Replay& keys,
                                       Overseer* overseer = nullptr) {
    runtime::Session session = game.start();
    for (std::uint64_t step = 0; step < keys.length() && !session.has_ended(); ++step) {
        if (overseer != nullptr && !overseer->may_go_on({.steps = step})) return std::nullopt;
        session.step(keys.at(step));
    }
    return session;
}

Replay joined(Replay start, const search::Path& path) {
    for (const Keys keys : path) start.add(keys);
    return start;
}

Solution run_search(const api::CompiledGame& game, const search::Problem& problem, const SolveOptions& options,
                    Overseer& overseer) {
    const unsigned threads = options.threads != 0 ? options.threads : std::thread::hardware_concurrency();
    const auto may_go_on = [&](const search::Effort& effort) { return overseer.may_go_on(effort); };
    const search::Answer answer = search::run(problem, {options.bytes, threads, may_go_on});

    // In the order of `search::Ending`.
    const Verdict verdicts[] = {Verdict::solved, Verdict::impossible, Verdict::out_of_memory, overseer.refusal()};
    Solution solution{.verdict = verdicts[index(answer.ending)],
                      .effort = overseer.progress(answer.effort),
                      .longest_held = answer.effort.longest_streak};
    if (const std::optional<search::Frontier>& seen = answer.effort.frontier; seen && problem.scene != nullptr) {
        const api::Variable& scene = *game.variables.find(problem.scene->name);
        solution.furthest = {game.variables.show(problem.start->machine(), scene, seen->scene),
                             {seen->left, seen->top, seen->right - seen->left + 1, seen->bottom - seen->top + 1},
                             overseer.seconds_stuck()};
    }
    if (answer.findings.solution) solution.keys = joined(options.start, *answer.findings.solution);
    if (answer.findings.fault) {
        solution.fault_keys = joined(options.start, *answer.findings.fault);
        solution.fault = game.describe(played(game, solution.fault_keys)->machine().fault());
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
    Overseer overseer(options);
    const std::optional<runtime::Session> start = played(compiled, options.start, &overseer);
    if (!start) return {Solution{.verdict = overseer.refusal(), .effort = overseer.progress({})}, game.messages};
    if (start->clock().stop == vm::Stop::fault) {
        return api::Refusal{game.messages + compiled.describe(start->machine().fault())};
    }
    search::Problem problem = pose(compiled, *start, influences);
    problem.lasting = options.lasting;

    Solution solution = run_search(compiled, problem, options, overseer);
    if (solution.verdict == Verdict::solved &&
        played(compiled, solution.keys)->machine().call(*problem.condition).value_or(0) == 0) {
        return api::refuse(
            "the keys that were found do not work a second time; a host function must give the same "
            "result for the same arguments");
    }
    return {std::move(solution), game.messages};
}

}  // namespace pulo
