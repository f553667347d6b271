#include "front/check/limits.hpp"

namespace pulo::front {
namespace {

constexpr int deepest_descent = 600;
constexpr std::size_t most_steps = 1'500'000;
/// A mistake in an alias or a setting is met at each use, and each time takes a search for what was meant.
constexpr int most_mistakes = 300;

}  // namespace

void give_up(Program& program, Span span, const std::string& message) {
    if (!program.is_past_a_limit) program.diagnostics.error(span, "{}", message);
    program.is_past_a_limit = true;
}

bool has_given_up(const Program& program) {
    return program.is_past_a_limit || program.mistakes > most_mistakes || program.diagnostics.is_full();
}

bool spend(Program& program, std::size_t values, Span span) {
    program.steps += values;
    if (program.steps > most_steps && !program.is_past_a_limit) {
        give_up(program, span, fmt::format("the game is too large: it has more than {} values and names", most_steps));
    }
    return !has_given_up(program);
}

bool spend_on(Program& program, const Expression& constant, Span span) {
    std::size_t values = 0;
    visit_expressions(constant, [&](const Expression& part) { values += 1 + part.text.size() / sizeof(Expression); });
    return spend(program, values, span);
}

Descent::Descent(Program& program, Span span) : program_(program) {
    if (++program.depth > deepest_descent) {
        give_up(program, span, fmt::format("this depends on a chain of more than {} other things", deepest_descent));
    }
    spend(program, 1, span);
}

}  // namespace pulo::front
