// A few lines can ask for any amount of work, by way of aliases, lists and settings. So the checker counts what it
// makes and how deep it goes. Past any limit it gives one message, and checks nothing more.
#pragma once

#include "front/model/program.hpp"

namespace pulo::front {

/// Reports a limit, unless one has been passed already.
void give_up(Program& program, Span span, const std::string& message);
/// True past a limit, or once it is not worth looking for more errors.
bool has_given_up(const Program& program);

/// Counts values that are about to be made. False if the checker has given up.
bool spend(Program& program, std::size_t values, Span span);
/// Counts a copy of a constant, which may be a whole table or a long text.
bool spend_on(Program& program, const Expression& constant, Span span);

/// One level of the checker's recursion, which declarations that depend on each other could make too deep.
class Descent {
public:
    Descent(Program& program, Span span);
    Descent(const Descent&) = delete;
    Descent& operator=(const Descent&) = delete;
    ~Descent() { --program_.depth; }

    bool allowed() const { return !has_given_up(program_); }

private:
    Program& program_;
};

}  // namespace pulo::front
