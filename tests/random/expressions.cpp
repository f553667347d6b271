// Each expression has exactly the type that was asked for. Random choices are made one to a statement, since C++
// does not order a call's arguments.
#include <fmt/core.h>

#include <array>

#include "random/generator.hpp"

namespace pulo::random_programs {
namespace {

/// The most statements that one call of a function may run.
constexpr int most_cost = 1500;

std::string converted(Type to, Type from, const std::string& text) {
    if (to == from) return text;
    if (to == Type::truth) return fmt::format("({} != 0)", text);
    if (to == Type::fixed && from == Type::truth) return fmt::format("fixed(int({}))", text);
    return fmt::format("{}({})", name_of(to), text);
}

}  // namespace

std::string_view name_of(Type type) {
    constexpr std::array<std::string_view, 6> names{"u8", "i8", "u16", "int", "fixed", "bool"};
    return names[static_cast<std::size_t>(type)];
}

Type Generator::whole_type() { return one_in(2) ? favourite_ : any_of({Type::u8, Type::i8, Type::u16, Type::i16}); }

Type Generator::any_type() { return one_in(8) ? any_of({Type::fixed, Type::truth}) : whole_type(); }

std::string Generator::literal(Type type) {
    if (type == Type::truth) return one_in(2) ? "true" : "false";
    if (type == Type::fixed) return any_of<std::string>({"0.5", "1.0", "-0.25", "3.75", "-17.125", "100.0", "0.0"});
    int number = roll(10);
    if (one_in(likes_small_numbers_ ? 6 : 2)) {
        const int round = any_of({0, 16, 32, 64, 128, 256, 512, 0x4000, 0x8000, 0xFF00, 0xFF80});
        number = one_in(3) ? roll(0x10000) : round + any_of({0, 0, -1, 1});
    }
    switch (type) {
        case Type::u8: return std::to_string(static_cast<std::uint8_t>(number));
        case Type::i8: return std::to_string(static_cast<std::int8_t>(number));
        case Type::u16: return std::to_string(static_cast<std::uint16_t>(number));
        default: return std::to_string(static_cast<std::int16_t>(number));
    }
}

std::string Generator::expression(Type type, int depth) {
    if (depth <= 0 || one_in(5)) return leaf(type, depth);
    if (one_in(8)) return call(type, depth);
    if (type == Type::truth) return condition(depth);
    if (one_in(12)) {
        const std::string test = condition(depth - 1);
        const std::string if_true = expression(type, depth - 1);
        return fmt::format("(if {} then {} else {})", test, if_true, operand(type, depth - 1));
    }
    if (one_in(8)) {
        const Type from = any_type();
        return converted(type, from, expression(from, depth - 1));
    }
    if (type == Type::fixed) return fixed_arithmetic(depth);
    return one_in(8) ? mixed_arithmetic(type, depth) : arithmetic(type, depth);
}

std::string Generator::operand(Type type, int depth) { return one_in(2) ? literal(type) : expression(type, depth); }

std::string Generator::arithmetic(Type type, int depth) {
    const std::string left = expression(type, depth - 1);
    const std::string_view name = name_of(type);
    switch (roll(14)) {
        case 0: return fmt::format("({}{})", type == Type::i16 || type == Type::i8 ? "-" : "~", left);
        case 1: return fmt::format("({} - {})", literal(type), left);
        case 2: {
            const char* function = any_of({"min", "max"});
            return fmt::format("{}({}, {})", function, left, operand(type, depth - 1));
        }
        case 3: return fmt::format("{}(abs({}))", name, left);
        case 4: return fmt::format("{}({}(u16({})))", name, any_of({"low", "high"}), left);
        case 5: return fmt::format("{}(word(u8({}), {}))", name, left, operand(Type::u8, depth - 1));
        case 6:
        case 7: {
            const char* shift = any_of({"<<", ">>"});
            const int widest = type == Type::u8 || type == Type::i8 ? 9 : 17;
            const std::string count =
                one_in(5) ? fmt::format("({} & 31)", leaf(Type::u8, 0)) : std::to_string(roll(widest));
            return fmt::format("({} {} {})", left, shift, count);
        }
        case 8: return fmt::format("({} & {})", left, any_of({1, 3, 7, 15, 63, 127}));
        default: {
            const char* sign = any_of({"+", "+", "+", "-", "-", "*", "/", "%", "&", "|", "^"});
            return fmt::format("({} {} {})", left, sign, operand(type, depth - 1));
        }
    }
}

std::string Generator::fixed_arithmetic(int depth) {
    const std::string left = expression(Type::fixed, depth - 1);
    const char* sign = any_of({"+", "+", "-", "-", "*", "/"});
    return fmt::format("({} {} {})", left, sign, operand(Type::fixed, depth - 1));
}

std::string Generator::mixed_arithmetic(Type type, int depth) {
    const std::string left = expression(whole_type(), depth - 1);
    const char* sign = any_of({"+", "-", "*", "&", "|"});
    return fmt::format("{}(({} {} {}))", name_of(type), left, sign, expression(whole_type(), depth - 1));
}

std::string Generator::condition(int depth) {
    if (depth > 0 && one_in(3)) {
        const std::string left = one_in(4) ? expression(Type::truth, depth - 1) : condition(depth - 1);
        if (one_in(4)) return fmt::format("(not {})", left);
        const char* link = any_of({"and", "or"});
        return fmt::format("({} {} {})", left, link, condition(depth - 1));
    }
    const Type type = one_in(12) ? Type::fixed : whole_type();
    const std::string left = expression(type, depth - 1);
    const char* sign = any_of({"==", "!=", "<", "<=", ">", ">="});
    return fmt::format("({} {} {})", left, sign, operand(type, depth - 1));
}

Generator::Place Generator::any_place(bool to_write) {
    for (;;) {
        // Recent places are likelier, so that values flow from one statement to the next.
        const int count = static_cast<int>(places_.size());
        const int back = roll(one_in(2) ? count : std::min(count, 4));
        const Place& place = places_[static_cast<std::size_t>(count - 1 - back)];
        if (place.is_writable || !to_write) return place;
    }
}

std::string Generator::leaf(Type type, int depth) {
    if (has_family_ && one_in(40)) {
        return converted(type, Type::i16, fmt::format("fruit(({} & 3)).points", leaf(Type::u8, 0)));
    }
    Place place = any_place(false);
    for (int tries = 0; tries < 2 && place.type != type; ++tries) place = any_place(false);
    return converted(type, place.type, element(place, depth));
}

std::string Generator::element(const Place& place, int depth) {
    if (place.length == 0) return place.name;
    return fmt::format("{}[{}]{}", place.name, index_below(place.length, depth), place.suffix);
}

std::string Generator::index_below(int length, int depth) {
    for (auto place = places_.rbegin(); place != places_.rend(); ++place) {
        if (place->below == 0 || place->below > length || one_in(4)) continue;
        const int stride = place->type == Type::i8 ? 1 : 1 + roll(length / place->below);
        const int spare = length - (place->below - 1) * stride;
        if (stride == 1 && one_in(2)) return place->name;
        const std::string offset = depth >= 0 ? index_below(spare, -1) : std::to_string(roll(spare));
        return fmt::format("int({}) * {} + int({})", place->name, stride, offset);
    }
    if (depth < 0 || one_in(3)) return std::to_string(roll(length));
    const bool is_power_of_two = (length & (length - 1)) == 0;
    const std::string free = expression(length < 128 ? whole_type() : Type::u16, depth - 1);
    return is_power_of_two ? fmt::format("({} & {})", free, length - 1) : fmt::format("({} % {})", free, length);
}

std::string Generator::view() {
    if (viewable_.empty() || one_in(4)) return any_of<std::string>({"\"Pulo\"", "\"\"", "\"ol\\xE1\""});
    const Place array = any_of(viewable_);
    const int end = 1 + roll(std::min(array.length, 8));
    return array.length <= 8 && one_in(2) ? array.name : fmt::format("{}[{} until {}]", array.name, roll(end), end);
}

std::string Generator::call(Type type, int depth) {
    if (callables_.empty()) return leaf(type, depth);
    const Callable callee = any_of(callables_);
    if (cost_ + laps_ * callee.cost > most_cost) return leaf(type, depth);
    cost_ += laps_ * callee.cost;
    std::string arguments = callee.takes_view ? view() : "";
    for (const Type parameter : callee.parameters) {
        arguments += (arguments.empty() ? "" : ", ") + operand(parameter, depth - 1);
    }
    return converted(type, callee.result, fmt::format("{}({})", callee.name, arguments));
}

}  // namespace pulo::random_programs
