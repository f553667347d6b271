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
    const bool can_skip_all =
        statement.arms.empty() || std::any_of(statement.arms.back().tests.begin(), statement.arms.back().tests.end(),
                                              [&](const Expression& test) {
                                                  return statement.kind == Statement::Kind::match ||
                                                         !test.is_number() || test.number == 0;
                                              });
    exits.at_end |= can_skip_all;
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

    /// All that call one of these, directly or not.
    FunctionSet reaching(Functions goals) const {
        FunctionSet found;
        while (!goals.empty()) {
            const Functions& callers = callers_.at(goals.back());
            goals.pop_back();
            for (Function* caller : callers) {
                if (found.insert(caller).second) goals.push_back(caller);
            }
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
    const std::string advice = first.event != nullptr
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
    FunctionSet may_wait = graph.reaching(externals);
    may_wait.insert(externals.begin(), externals.end());

    for (Function* function : functions) {
        if (function->is_external() || function->source == nullptr) continue;
        if (function->type != program.types.nothing && !function->type->is_error() && exits_of(function->body).at_end) {
            program.diagnostics.error(function->span, "'{}' can end without giving {}; end it with 'return'",
                                      function->name, describe(*function->type));
        }
        if (!function->file->trusted) check_loops_end(program, *function, may_wait);
        if (function->depth == 0 && !function->local_array) continue;
        if (!graph.reaching({function}).contains(function)) {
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
