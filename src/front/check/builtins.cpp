// The functions and values that no library could declare.
#include <algorithm>
#include <array>

#include "front/check/actors.hpp"
#include "front/check/conversions.hpp"
#include "front/check/expressions.hpp"
#include "front/check/operators.hpp"
#include "front/check/resolve.hpp"

namespace pulo::front {
namespace {

struct BuiltinCall {
    Context& context;
    std::span<const syntax::Expression> arguments;
    Span span;
    const Type* hint;

    Expression argument(std::size_t n) const { return check_expression(context, arguments[n], hint); }
    /// Any 16 bits, whatever their sign.
    Expression word(std::size_t n) const {
        Expression value = settle(context, check_expression(context, arguments[n], context.types.u16));
        return value.type->is_number() ? make::convert(std::move(value), context.types.u16)
                                       : coerce(context, std::move(value), context.types.u16);
    }
};

template <Operator keeps_first>
Expression extreme(const BuiltinCall& call) {
    Context& context = call.context;
    Expression first = call.argument(0);
    Expression second = call.argument(1);
    if (!unify(context, first, second, keeps_first)) return context.invalid(call.span);
    if (!first.type->is_number()) return coerce(context, std::move(first), context.types.i16);
    return make::with(context.program, std::move(first), [&](const Expression& a) {
        return make::with(context.program, std::move(second), [&](const Expression& b) {
            return make::choice(make::binary(context.types, keeps_first, a, b), a, b);
        });
    });
}

Expression magnitude(const BuiltinCall& call) {
    Context& context = call.context;
    Expression value = call.argument(0);
    if (!value.type->is_number()) return coerce(context, std::move(value), context.types.i16);
    return make::with(context.program, std::move(value), [&](const Expression& a) {
        const Expression zero = make::number(a.type, 0, call.span);
        return make::choice(make::binary(context.types, Operator::less, a, zero),
                            make::binary(context.types, Operator::subtract, zero, a), a);
    });
}

Expression eight(const BuiltinCall& call) { return make::number(call.context.types.plain, 8, call.span); }

Expression low_half(const BuiltinCall& call) { return make::convert(call.word(0), call.context.types.u8); }

Expression high_half(const BuiltinCall& call) {
    return make::convert(apply_binary(call.context, Operator::shift_right, call.word(0), eight(call)),
                         call.context.types.u8);
}

Expression whole_word(const BuiltinCall& call) {
    Context& context = call.context;
    const auto half = [&](std::size_t n) {
        return make::convert(check_as(context, call.arguments[n], context.types.u8), context.types.u16);
    };
    Expression high = apply_binary(context, Operator::shift_left, half(0), eight(call));
    return apply_binary(context, Operator::bit_or, std::move(high), half(1));
}

Expression peek_byte(const BuiltinCall& call) {
    call.context.require_trust(call.span);
    return make::node(Expression::Kind::memory, call.context.types.u8, call.span, call.word(0));
}

Expression poke_byte(const BuiltinCall& call) {
    Context& context = call.context;
    call.context.require_trust(call.span);
    Expression address = call.word(0);
    return make::node(Expression::Kind::poke, context.types.nothing, call.span, std::move(address),
                      check_as(context, call.arguments[1], context.types.u8));
}

Expression address_of(const BuiltinCall& call) {
    Context& context = call.context;
    context.require_trust(call.span);
    Expression place = make::stored(context.program, check_expression(context, call.arguments[0]));
    if (place.is_error()) return place;
    if (place.type->kind == Type::Kind::view) return make::field(std::move(place), 0);
    if (!has_address(place)) {
        return context.fail(place.span,
                            "{} has no address: it is a local, a constant, or records whose fields lie apart",
                            context.quote(place.span));
    }
    return make::node(Expression::Kind::address, context.types.u16, call.span, std::move(place));
}

Expression become_kind(const BuiltinCall& call) {
    Context& context = call.context;
    Program& program = context.program;
    std::vector<Expression> values;
    values.push_back(check_as(context, call.arguments[0], program.actors->type));
    values.push_back(check_as(context, call.arguments[1], program.actors->member_type));
    if (!values[1].is_number() || values[1].number != 0)
        return make::call(program.become, std::move(values), call.span);
    values.pop_back();
    return make::call(program.vacate, std::move(values), call.span);
}

Expression anything_handles(const BuiltinCall& call) {
    return check_handles(call.context, std::nullopt, call.arguments[0]);
}

Expression game_uses(const BuiltinCall& call) {
    Context& context = call.context;
    const syntax::Expression& name = call.arguments[0];
    if (name.kind != syntax::Expression::Kind::name) return context.fail(name.span, "'uses' takes a name");
    const std::deque<File>& files = context.program.files;
    const bool used = std::any_of(files.begin(), files.end(), [&](const File& file) {
        return file.in_game() && file.module.names.contains(name.text);
    });
    return make::number(context.types.truth, used ? 1 : 0, call.span);
}

struct Builtin {
    std::string_view name;
    std::size_t arguments;
    Expression (*check)(const BuiltinCall&);
};

constexpr std::array<Builtin, 12> builtins = {{
    {"min", 2, extreme<Operator::less>},
    {"max", 2, extreme<Operator::at_least>},
    {"abs", 1, magnitude},
    {"low", 1, low_half},
    {"high", 1, high_half},
    {"word", 2, whole_word},
    {"peek", 1, peek_byte},
    {"poke", 2, poke_byte},
    {"address", 1, address_of},
    {"become", 2, become_kind},
    {"handles", 1, anything_handles},
    {"uses", 1, game_uses},
}};

std::vector<Global*> saved_variables(Program& program, Span use) {
    std::vector<Global*> saved = program.all<Global>();
    std::erase_if(saved, [&](Global* global) { return !global->modifiers.saved || !resolve(program, *global, use); });
    return saved;
}

Expression saved_bytes(Context& context, Span span) {
    const Types& types = context.types;
    Expression list = make::node(Expression::Kind::list, nullptr, span);
    for (Global* variable : saved_variables(context.program, span)) {
        const Expression start = make::node(Expression::Kind::address, types.u16, span, make::global(variable, span));
        for (std::uint64_t n = 0; n < size_of(*variable->type); ++n) {
            list.operands.push_back(
                make::binary(types, Operator::add, start, make::number(types.u16, static_cast<std::int64_t>(n), span)));
        }
    }
    list.type = context.types.array_of(types.u16, static_cast<std::uint32_t>(list.operands.size()));
    return list;
}

Expression saved_signature(Context& context, Span span) {
    std::uint16_t hash = 1;
    for (const Global* variable : saved_variables(context.program, span)) {
        for (const char c : variable->name + ":" + variable->type->name + ";") {
            hash = static_cast<std::uint16_t>(hash * 251U + static_cast<std::uint8_t>(c));
        }
    }
    return make::number(context.types.u16, hash, span);
}

}  // namespace

std::optional<Expression> check_builtin_call(Context& context, const syntax::Expression& call, const Type* hint) {
    for (const Builtin& builtin : builtins) {
        if (builtin.name != call.operands[0].text) continue;
        const auto arguments = std::span(call.operands).subspan(1);
        if (arguments.size() == builtin.arguments) return builtin.check({context, arguments, call.span, hint});
        return context.fail(call.span, "'{}' takes {}", builtin.name,
                            builtin.arguments == 1 ? "one value" : "two values");
    }
    return std::nullopt;
}

std::optional<Expression> check_builtin_value(Context& context, const syntax::Expression& name) {
    if (!context.file.trusted) return std::nullopt;
    if (name.text == "saved_bytes") return saved_bytes(context, name.span);
    if (name.text == "saved_signature") return saved_signature(context, name.span);
    return std::nullopt;
}

std::vector<std::string> builtin_names() {
    std::vector<std::string> names;
    names.reserve(builtins.size());
    for (const Builtin& builtin : builtins) names.emplace_back(builtin.name);
    return names;
}

}  // namespace pulo::front
