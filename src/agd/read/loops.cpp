#include "agd/read/loops.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

namespace pulo::agd {
namespace {

using LoopKind = Statement::Kind;

/// The loops that start within the statement and do not end there. The outermost has the lowest number.
void find_open_loops(const Statement& statement, std::set<int>& open) {
    if (statement.kind == LoopKind::repeat_start) open.insert(statement.loop);
    if (statement.kind == LoopKind::repeat_end) open.erase(statement.loop);
    for (const Statement& inner : statement.body) find_open_loops(inner, open);
    for (const Statement& inner : statement.otherwise) find_open_loops(inner, open);
}

/// One loop of the statements from `first` to `last`, which it takes.
Statement wrap(Script::iterator first, Script::iterator last, int loop) {
    const bool is_plain = first->kind == LoopKind::repeat_start && last->kind == LoopKind::repeat_end;
    Statement result = is_plain ? *first : Statement{.span = first->span, .loop = loop};
    result.kind = is_plain ? LoopKind::repeat : LoopKind::crossed_loop;
    result.body.assign(std::make_move_iterator(is_plain ? first + 1 : first),
                       std::make_move_iterator(is_plain ? last : last + 1));
    return result;
}

/// Takes the next statement or, if a loop starts in it and ends in this script, all of the outermost such loop.
Statement take_next(Script::iterator& next, Script::iterator end, std::set<int>& formed) {
    std::set<int> open;
    find_open_loops(*next, open);
    for (const int loop : open) {
        if (formed.contains(loop)) continue;
        const auto last =
            std::find_if(next, end, [&](const Statement& one) { return holds(one, LoopKind::repeat_end, loop); });
        if (last == end) continue;
        formed.insert(loop);
        return wrap(std::exchange(next, last + 1), last, loop);
    }
    return std::move(*next++);
}

void form_within(Script& script, std::set<int>& formed) {
    auto kept = script.begin();
    for (auto next = script.begin(); next != script.end(); ++kept) {
        *kept = take_next(next, script.end(), formed);
        form_within(kept->body, formed);
        form_within(kept->otherwise, formed);
    }
    script.erase(kept, script.end());
}

void check_ends(const Script& script, int innermost, Diagnostics& diagnostics) {
    for (const Statement& statement : script) {
        const bool is_end = statement.kind == LoopKind::repeat_start || statement.kind == LoopKind::repeat_end;
        if (is_end && statement.loop != innermost) {
            diagnostics.error(statement.span,
                              "this loop is tangled with another; put its REPEAT and ENDREPEAT in the same block");
        }
        const int inner = statement.kind == LoopKind::branch ? innermost : statement.loop;
        check_ends(statement.body, inner, diagnostics);
        check_ends(statement.otherwise, inner, diagnostics);
    }
}

}  // namespace

bool holds(const Statement& statement, Statement::Kind end, int loop) {
    return (statement.kind == end && statement.loop == loop) || holds(statement.body, end, loop) ||
           holds(statement.otherwise, end, loop);
}

bool holds(const Script& script, Statement::Kind end, int loop) {
    return std::any_of(script.begin(), script.end(), [&](const Statement& one) { return holds(one, end, loop); });
}

void form_loops(Script& script, Diagnostics& diagnostics) {
    std::set<int> formed;
    form_within(script, formed);
    check_ends(script, 0, diagnostics);
}

}  // namespace pulo::agd
