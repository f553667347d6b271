#include "front/check/flow.hpp"

#include <algorithm>
#include <unordered_set>

namespace pulo::front {
namespace {

using Functions = std::vector<Function*>;
using FunctionSet = std::unordered_set<const Function*>;

/// The ways in which control can get out of a piece of code.
struct Exits {
    bool at_end = false;
    bool by_stop = false;
    bool by_next = false;
    bool by_leave = false;

    void include(const Exits& other) {
        at_end |= other.at_end;
        by_stop |= other.by_stop;
        by_next |= other.by_next;
        by_leave |= other.by_leave;
    }
};

bool can_skip_every_arm(const Statement& statement) {
    if (statement.arms.empty()) return true;
    const std::vector<Expression>& tests = statement.arms.back().tests;
    if (statement.kind == Statement::Kind::match) return !tests.empty();
    return std::any_of(tests.begin(), tests.end(),
                       [](const Expression& test) { return !test.is_number() || test.number == 0; });
}

Exits exits_of(const Block& block);

Exits exits_of(const Statement& statement) {
    Exits exits;
    for (const Arm& arm : statement.arms) exits.include(exits_of(arm.body));
    switch (statement.kind) {
        case Statement::Kind::stop: return {.by_stop = true};
        case Statement::Kind::next: return {.by_next = true};
        case Statement::Kind::invalid:  // it may have been a `return`
        case Statement::Kind::leave: return {.by_leave = true};
        case Statement::Kind::loop: return {.at_end = exits.by_stop, .by_leave = exits.by_leave};
        default: break;
    }
    exits.at_end |= can_skip_every_arm(statement);
    return exits;
}

Exits exits_of(const Block& block) {
    Exits exits{.at_end = true};
    for (auto statement = block.begin(); statement != block.end() && exits.at_end; ++statement) {
        exits.at_end = false;
        exits.include(exits_of(*statement));
    }
    return exits;
}

class CallGraph {
public:
    explicit CallGraph(const Functions& functions) {
        for (Function* caller : functions) {
            FunctionSet seen;
            callees_[caller];
            callers_[caller];
            visit_expressions(caller->body, [&](const Expression& expression) {
                if (expression.function == nullptr || !seen.insert(expression.function).second) return;
                callees_[caller].push_back(expression.function);
                callers_[expression.function].push_back(caller);
            });
        }
    }

    /// Adds to `found` all that call one of these, directly or not, by way of none that it held already. Gives them
    /// too.
    Functions add_callers(Functions goals, FunctionSet& found) const {
        Functions added;
        while (!goals.empty()) {
            const Functions& callers = callers_.at(goals.back());
            goals.pop_back();
            for (Function* caller : callers) {
                if (!found.insert(caller).second) continue;
                goals.push_back(caller);
                added.push_back(caller);
            }
        }
        return added;
    }

    /// All that can come back to themselves, by Kosaraju's method.
    FunctionSet recursive(const Functions& functions) const {
        const Functions order = callees_first(functions);
        FunctionSet placed;
        FunctionSet found;
        for (auto function = order.rbegin(); function != order.rend(); ++function) {
            if (placed.contains(*function)) continue;
            for (const Function* member : add_callers({*function}, placed)) found.insert(member);
            placed.insert(*function);
        }
        return found;
    }

    /// A cycle on which no function declares a depth, or nothing.
    Functions unbounded_cycle(const Functions& functions) const {
        // What calls only functions that are safe is safe too. What is left has a callee that is left.
        std::unordered_map<const Function*, std::size_t> unsafe_callees;
        Functions safe;
        for (Function* function : functions) {
            unsafe_callees[function] = function->depth > 0 ? 0 : callees_.at(function).size();
            if (unsafe_callees[function] == 0) safe.push_back(function);
        }
        for (std::size_t n = 0; n < safe.size(); ++n) {
            for (Function* caller : callers_.at(safe[n])) {
                if (unsafe_callees[caller] > 0 && --unsafe_callees[caller] == 0) safe.push_back(caller);
            }
        }
        const auto first_unsafe = [&](const Functions& list) {
            return *std::find_if(list.begin(), list.end(),
                                 [&](const Function* one) { return unsafe_callees[one] > 0; });
        };
        if (safe.size() == functions.size()) return {};
        Functions path{first_unsafe(functions)};
        for (FunctionSet seen; seen.insert(path.back()).second;) path.push_back(first_unsafe(callees_.at(path.back())));
        return {std::find(path.begin(), path.end(), path.back()), path.end() - 1};
    }

private:
    Functions callees_first(const Functions& functions) const {
        Functions order;
        FunctionSet seen;
        std::vector<std::pair<Function*, std::size_t>> path;  // with the next callee to try
        for (Function* start : functions) {
            if (seen.insert(start).second) path.emplace_back(start, 0);
            while (!path.empty()) {
                auto& [function, next] = path.back();
                const Functions& callees = callees_.at(function);
                if (next == callees.size()) {
                    order.push_back(function);
                    path.pop_back();
                } else if (Function* callee = callees[next++]; seen.insert(callee).second) {
                    path.emplace_back(callee, 0);
                }
            }
        }
        return order;
    }

    std::unordered_map<const Function*, Functions> callees_;
    std::unordered_map<const Function*, Functions> callers_;
};

void report_cycle(Program& program, Functions cycle) {
    const auto is_games = [](const Function* function) {
        return function->source != nullptr && function->file->in_game();
    };
    std::rotate(cycle.begin(), std::find_if(cycle.begin(), cycle.end(), is_games), cycle.end());
    std::string path;
    for (const Function* function : cycle) path += (function->event != nullptr ? "on " : "") + function->name + " -> ";
    const Function& first = *cycle[0];
    const std::string advice = first.event != nullptr || first.is_event
                                   ? "do this a tick later, by way of a variable"
                                   : fmt::format("give it a limit, as in: function {}(...) depth 4", first.name);
    program.diagnostics.error(first.span, "'{0}' can call itself without end ({1}{0}); {2}", first.name, path, advice);
}

void check_loops_end(Program& program, const Function& function, const FunctionSet& may_wait) {
    visit_statements(function.body, [&](const Statement& statement) {
        if (statement.kind != Statement::Kind::loop) return;
        const Exits exits = exits_of(statement);
        if (exits.at_end || exits.by_leave) return;
        bool waits = false;
        visit_expressions(statement.arms[0].body,
                          [&](const Expression& one) { waits |= may_wait.contains(one.function) || one.is_error(); });
        if (waits) return;
        program.diagnostics.error(
            statement.span,
            "this loop never ends, so the game would freeze; leave it with 'break', or remove it, as "
            "'on tick' already runs again and again");
    });
}

}  // namespace

void check_flow(Program& program) {
    const Functions functions = program.all<Function>();
    const CallGraph graph(functions);
    Functions externals = functions;
    std::erase_if(externals, [](const Function* function) { return !function->is_external(); });
    FunctionSet may_wait(externals.begin(), externals.end());
    graph.add_callers(externals, may_wait);
    const FunctionSet recursive = graph.recursive(functions);

    for (Function* function : functions) {
        if (function->is_external() || function->source == nullptr) continue;
        if (function->type != program.types.nothing && !function->type->is_error() && exits_of(function->body).at_end) {
            program.diagnostics.error(function->span, "'{}' can end without giving {}; end it with 'return'",
                                      function->name, describe(*function->type));
        }
        if (!function->file->trusted) check_loops_end(program, *function, may_wait);
        if (!recursive.contains(function)) {
            function->depth = 0;
        } else if (function->local_array) {
            program.diagnostics.error(*function->local_array,
                                      "a function that can call itself cannot have an array of its own");
        }
    }
    const Functions cycle = graph.unbounded_cycle(functions);
    if (!cycle.empty()) report_cycle(program, cycle);
}

}  // namespace pulo::front
