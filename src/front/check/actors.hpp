// Actors and events as plain code. An actor is a slot, `Actor.kind` says what lives in each, and since every kind is
// known when the game is compiled, `is` becomes a comparison and firing an event a `match`.
#pragma once

#include "front/check/context.hpp"

namespace pulo::front {

/// The length of an array by slot.
std::uint32_t slot_count(Program& program);
/// A member or kind as it is, and an actor's kind.
Expression id_of(Program& program, Expression subject);
Expression is_built_on(Program& program, Expression subject, const Owner& base);
Expression first_living(Program& program, Owner& kind, Span span);
/// Runs the body for each living actor of a kind, which `actor` then holds.
Block for_each_living(Program& program, const Owner& kind, const Local* actor, Block body, Span span);

Expression check_is(Context& context, Expression subject, const syntax::Expression& base);
/// `subject.handles(event)`, or with no subject, whether anything in use does.
Expression check_handles(Context& context, std::optional<Expression> subject, const syntax::Expression& event);

/// Adds the calls of its handlers to the body of an event.
void write_dispatch(Program& program, Function& event);

}  // namespace pulo::front
