// A setting has one constant value for each member or kind of actor. Reading it gives that constant where all that
// could be meant agree, and otherwise looks it up in a table.
#pragma once

#include "front/check/context.hpp"

namespace pulo::front {

Expression setting_value(Program& program, SettingSymbol& setting, Owner& owner, Span use);

/// The lines that set it for this owner; none if it keeps its default.
std::vector<Assignment> assignments_to(const SettingSymbol& setting, const Owner& owner);

/// The setting of a member, kind or actor that is known to be built on `bound`.
Expression read_setting(Context& context, SettingSymbol& setting, Expression subject, Owner& bound, Span span);

/// Works out every setting of all that is in use, which makes the nameless members, and reports stray lines.
void check_settings(Program& program);

}  // namespace pulo::front
