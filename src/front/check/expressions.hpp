#pragma once

#include <span>

#include "front/check/context.hpp"

namespace pulo::front {

/// The hint is the type that is wanted, if one is. It settles bare names and lists, and forces nothing.
Expression check_expression(Context& context, const syntax::Expression& source, const Type* hint = nullptr);
Expression check_as(Context& context, const syntax::Expression& source, const Type* wanted);
Expression check_condition(Context& context, const syntax::Expression& source);

/// Constants as a table of `element`, or if that is null, of the type that suits them all.
Expression finish_list(Context& context, std::vector<Expression> items, const Type* element, Span span);

/// Declares again, as a K, each local that the condition shows to be one by `name is K`.
void narrow_locals(Context& context, const syntax::Expression& condition);

// In references.cpp.
Expression check_name(Context& context, const syntax::Expression& source, const Type* hint);
Expression check_member(Context& context, const syntax::Expression& source, const Type* hint);
Expression check_legend(Context& context, const syntax::Expression& source);
/// Reports a name that means nothing, with what may have been meant, or else with the keyword that would declare it.
Expression unknown_name(Context& context, const syntax::Expression& source, const Type* hint,
                        std::string_view declaration);

/// What stands before the dot of `subject.name`, with the actor or member in which the name is looked for.
struct Subject {
    Expression value;
    Owner* owner = nullptr;
};
Subject check_subject(Context& context, const syntax::Expression& source);
/// The symbol that `subject.name` means. If there is none, that is reported.
Symbol* find_in_subject(Context& context, const Subject& subject, const syntax::Expression& member);

// In calls.cpp.
Expression check_call(Context& context, const syntax::Expression& source, const Type* hint);
/// `subject` is for a function that has a holder; if there is none, it is `self`.
Expression call_function(Context& context, Function& function, std::optional<Expression> subject,
                         std::span<const syntax::Expression> arguments, Span span);

// In builtins.cpp. Each gives nothing if the name is not built in.
std::optional<Expression> check_builtin_call(Context& context, const syntax::Expression& call, const Type* hint);
std::optional<Expression> check_builtin_value(Context& context, const syntax::Expression& name);
std::vector<std::string> builtin_names();

}  // namespace pulo::front
