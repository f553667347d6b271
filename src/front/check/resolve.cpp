#include "front/check/resolve.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "front/check/conversions.hpp"
#include "front/check/expressions.hpp"
#include "front/check/names.hpp"
#include "front/check/settings.hpp"
#include "syntax/habits.hpp"

namespace pulo::front {
namespace {

constexpr std::int64_t largest_value = 0xFFFF;  // in bytes
constexpr std::size_t most_leaves = 256;
constexpr std::ptrdiff_t deepest_record = 32;
constexpr std::size_t most_enum_values = 256;
constexpr std::size_t most_parameters = 32;

std::vector<std::pair<std::string, const Type*>> builtin_types(const Program& program) {
    const Types& types = program.types;
    return {{"int", types.i16},       {"i16", types.i16},
            {"u16", types.u16},       {"u8", types.u8},
            {"i8", types.i8},         {"fixed", types.fixed},
            {"bool", types.truth},    {"text", types.text},
            {"legend", types.legend}, {"kind", program.actors->member_type}};
}

const Type* with_length(Context& context, const Type* element, const std::optional<syntax::Expression>& length,
                        Span span) {
    if (element->is_error()) return element;
    if (length) {
        const auto most = largest_value / static_cast<std::int64_t>(std::max<std::uint64_t>(size_of(*element), 1));
        return context.types.array_of(element, static_cast<std::uint32_t>(check_count(context, *length, 0, most)));
    }
    if (element->holds_array()) return context.fail(span, "a view cannot hold arrays; give the first length").type;
    return context.types.view_of(element);
}

/// The type with its first `skipped` lengths left out.
const Type* resolve_inner_type(Context& context, const syntax::Type& source, std::size_t skipped) {
    const syntax::Name& name = source.name;
    const Type* type = type_named(context, name);
    if (type == nullptr) {
        if (is_broken(context, name.text)) return context.types.error;
        std::vector<std::string> known = names_of(visible_types(context));
        for (const auto& builtin : builtin_types(context.program)) known.push_back(builtin.first);
        return context.fail(name.span, "there is no type '{}'{}", name.text, syntax::suggest(name.text, known)).type;
    }
    if (type == context.types.legend) {
        return context.fail(name.span, "only a setting can be a legend").type;
    }
    for (std::size_t n = source.lengths.size(); n > skipped; --n) {
        type = with_length(context, type, source.lengths[n - 1], name.span);
    }
    return type;
}

bool is_repeated(Context& context, std::set<std::string>& seen, const syntax::Name& name) {
    if (name.text.empty() || seen.insert(name.text).second) return false;
    context.fail(name.span, "'{}' is in this list twice", name.text);
    return true;
}

bool is_too_deep(const Leaf& leaf) { return std::count(leaf.path.begin(), leaf.path.end(), '.') >= deepest_record; }

void resolve_named_type(Context& context, NamedType& symbol) {
    const bool is_record = symbol.source->kind == syntax::Declaration::Kind::record;
    Type type{is_record ? Type::Kind::record : Type::Kind::enumeration, symbol.name};
    std::set<std::string> seen;
    for (const syntax::Name& value : symbol.source->names) {
        if (!is_repeated(context, seen, value)) type.values.push_back(value.text);
    }
    std::size_t leaves = 0;
    for (const syntax::Binding& field : symbol.source->parameters) {
        if (field.value) context.fail(field.value->span, "a record's field cannot have a starting value");
        const Type* field_type = field.type ? resolve_type(context, *field.type) : context.types.i16;
        if (field_type->is_error() || is_repeated(context, seen, field.name)) return;
        type.fields.push_back({field.name.text, field_type});
        const std::vector<Leaf> inner = leaves_of(*field_type);
        leaves += inner.size();
        if (leaves > most_leaves) break;
        if (std::any_of(inner.begin(), inner.end(), is_too_deep)) {
            context.fail(field.name.span, "records can hold each other at most {} deep", deepest_record);
            return;
        }
    }
    if (seen.empty()) {
        const bool was_unreadable = !symbol.source->names.empty() || !symbol.source->parameters.empty();
        if (!was_unreadable) context.fail(symbol.span, "'{}' is empty; list something in its braces", symbol.name);
    } else if (type.values.size() > most_enum_values) {
        context.fail(symbol.span, "an enum can have at most {} values", most_enum_values);
    } else if (leaves > most_leaves || size_of(type) > largest_value) {
        context.fail(symbol.span, "a record can have at most {} fields and {} bytes", most_leaves, largest_value);
    } else {
        symbol.type = context.types.add(std::move(type));
    }
}

void resolve_placement(Context& context, const syntax::Declaration& source, Global& global) {
    if (source.at) global.at = static_cast<std::uint16_t>(check_count(context, *source.at, 0, 0xFFFF));
    if (source.alignment)
        global.alignment = static_cast<std::uint16_t>(check_count(context, *source.alignment, 1, 0x8000));
    if (!std::has_single_bit(global.alignment)) context.fail(global.span, "'align' takes a power of two");
    if (source.at || source.alignment) context.require_trust(global.span);
}

void refuse_placement(Context& context, const Symbol& symbol) {
    if (!symbol.source->at && !symbol.source->alignment) return;
    context.fail(symbol.span, "'at' and 'align' are only for a table, or a variable at the top level");
}

/// The type that a binding declares, or else that of its value.
const Type* type_of(Context& context, const syntax::Binding& binding) {
    return binding.type ? resolve_type(context, *binding.type) : settle(context, check_initial(context, binding)).type;
}

void resolve_constant(Context& context, Constant& constant) {
    const syntax::Binding& binding = constant.source->binding;
    if (!binding.value) context.fail(constant.span, "a constant needs a value, as in: const {} = 1", constant.name);
    Expression value = binding.value ? check_initial(context, binding) : context.invalid(constant.span);
    const bool is_new_table = value.type->holds_array() && is_constant(value);
    if (constant_at(value) == nullptr) value = require_constant(context, std::move(value));
    constant.value = make::stored(context.program, std::move(value), constant.name);
    constant.type = constant.value.type;
    if (!is_new_table) return refuse_placement(context, constant);
    Global& table = *constant.value.global;
    table.file = constant.file;
    table.span = constant.span;
    table.modifiers = constant.modifiers;
    resolve_placement(context, *constant.source, table);
}

/// An actor's variable is an array by slot. It gets its starting value from `become`.
void resolve_field(Context& context, Global& field) {
    Program& program = context.program;
    const Type* type = program.actors->member_type;
    if (field.source != nullptr) {
        const syntax::Binding& binding = field.source->binding;
        context.self = make::local(program.add_local(field.holder->type), field.span);
        type = type_of(context, binding);
        refuse_placement(context, field);
        if (field.modifiers.saved)
            context.fail(field.span, "an actor's variable cannot be saved; use one at the top level");
    }
    auto& setting = *core_symbol(program, "actor_limit").as<SettingSymbol>();
    const Expression limit = setting_value(program, setting, *program.whole_game, field.span);
    if (limit.is_error() || type->is_error()) return;
    const auto slots = static_cast<std::uint32_t>(limit.number + 1);
    if (size_of(*type) * slots > largest_value) {
        context.fail(field.span, "'{}' is too large for every actor to have one", field.name);
    } else {
        field.type = context.types.array_of(type, slots);
    }
}

void resolve_global(Context& context, Global& variable) {
    if (variable.holder != nullptr) return resolve_field(context, variable);
    const syntax::Binding& binding = variable.source->binding;
    if (binding.value || !binding.type) {
        variable.initial = require_constant(context, settle(context, check_initial(context, binding)));
        variable.type = variable.initial->type;
    } else {
        variable.type = resolve_type(context, *binding.type);
    }

    resolve_placement(context, *variable.source, variable);
}

const Type* passable(Context& context, const Type* type, Span span) {
    if (!type->holds_array()) return type;
    return context.fail(span, "an array is not copied; pass a view of it, such as u8[], or an index into it").type;
}

void resolve_parameter(Context& context, Function& function, const syntax::Binding& binding) {
    std::optional<Expression> fallback;
    const Type* type = binding.type ? resolve_type(context, *binding.type) : nullptr;
    if (binding.value) {
        Expression value = check_expression(context, *binding.value, type);
        fallback = require_constant(context, type != nullptr ? coerce(context, value, type) : settle(context, value));
        type = fallback->type;
    }
    type = passable(context, type != nullptr ? type : context.types.i16, binding.name.span);
    function.parameters.push_back({binding.name.text, context.program.add_local(type, true), fallback});
}

void resolve_signature(Context& context, Function& function) {
    const syntax::Declaration& source = *function.source;
    context.function = &function;
    if (function.holder != nullptr)
        function.parameters.push_back({"self", context.program.add_local(function.holder->type)});
    const std::optional<syntax::Type>& result = source.binding.type;
    function.type =
        result ? passable(context, resolve_type(context, *result), result->name.span) : context.types.nothing;
    if (source.kind == syntax::Declaration::Kind::handler) return;  // its parameters are its event's
    if (source.parameters.size() > most_parameters) {
        return give_up(context.program, function.span,
                       fmt::format("a function can have at most {} parameters", most_parameters));
    }
    std::set<std::string> seen;
    for (const syntax::Binding& parameter : source.parameters) {
        is_repeated(context, seen, parameter.name);
        resolve_parameter(context, function, parameter);
    }

    if (source.depth) function.depth = static_cast<std::uint8_t>(check_count(context, *source.depth, 1, 255));
    if (source.at) function.at = static_cast<std::uint16_t>(check_count(context, *source.at, 0, 0xFFFF));
}

void resolve_setting(Context& context, SettingSymbol& setting) {
    const syntax::Binding& binding = setting.source->binding;
    if (setting.holder != nullptr) context.self = make::member(setting.holder, setting.span);
    const bool is_legend = binding.type && binding.type->lengths.empty() &&
                           type_named(context, binding.type->name) == context.types.legend;
    setting.type = is_legend ? context.types.legend : type_of(context, binding);
    if (setting.type->kind == Type::Kind::array) setting.type = context.types.view_of(setting.type->element);
    if (setting.type->holds_array() || setting.type->kind == Type::Kind::actor) {
        setting.type = context.fail(setting.span, "a setting cannot be {}", describe(*setting.type)).type;
    }
}

}  // namespace

bool resolve(Program& program, Symbol& symbol, Span use) {
    if (symbol.progress == Symbol::Progress::done) return true;
    Context context(program, symbol);
    if (symbol.progress == Symbol::Progress::started) {
        context.fail(use, "'{}' cannot be worked out, because it depends on itself", symbol.name);
        return false;
    }
    const Descent descent(program, use);
    if (!descent.allowed()) return false;
    symbol.progress = Symbol::Progress::started;
    if (auto* type = symbol.as<NamedType>()) resolve_named_type(context, *type);
    if (auto* constant = symbol.as<Constant>()) resolve_constant(context, *constant);
    if (auto* global = symbol.as<Global>()) resolve_global(context, *global);
    if (auto* function = symbol.as<Function>()) resolve_signature(context, *function);
    if (auto* setting = symbol.as<SettingSymbol>()) resolve_setting(context, *setting);
    symbol.progress = Symbol::Progress::done;
    return !has_given_up(program);
}

const Type* type_named(Context& context, const syntax::Name& name) {
    if (Symbol* symbol = find_type(context, name.text)) {
        return resolve(context.program, *symbol, name.span) ? symbol->type : context.types.error;
    }
    for (const auto& [spelling, type] : builtin_types(context.program)) {
        if (spelling == name.text) return type;
    }
    return nullptr;
}

const Type* resolve_type(Context& context, const syntax::Type& type) { return resolve_inner_type(context, type, 0); }

Expression check_initial(Context& context, const syntax::Binding& binding) {
    if (!binding.value) {
        return context.fail(binding.name.span, "'{0}' needs a starting value, as in: {0} = 0", binding.name.text);
    }
    if (!binding.type) return require_value(context, check_expression(context, *binding.value));
    using Form = syntax::Expression::Kind;
    const bool is_list = binding.value->kind == Form::list || binding.value->kind == Form::comprehension;
    if (is_list && !binding.type->lengths.empty() && !binding.type->lengths[0]) {
        const Type* element = resolve_inner_type(context, *binding.type, 1);
        return check_expression(context, *binding.value, context.types.array_of(element, 0));
    }
    return check_as(context, *binding.value, resolve_type(context, *binding.type));
}

std::int64_t check_count(Context& context, const syntax::Expression& source, std::int64_t least, std::int64_t most) {
    const Expression count = check_expression(context, source);
    if (count.is_number() && count.type->is_whole() && count.number >= least && count.number <= most)
        return count.number;
    if (!count.is_error()) {
        context.fail(source.span, "{} must be a constant whole number from {} to {}", context.quote(source.span), least,
                     most);
    }
    return least;
}

Symbol& core_symbol(Program& program, std::string_view name) {
    Symbol& symbol = *program.library_names.values.find(name)->second;
    resolve(program, symbol, symbol.span);
    return symbol;
}

}  // namespace pulo::front
