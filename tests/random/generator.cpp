#include "random/generator.hpp"

#include <fmt/core.h>

namespace pulo::random_programs {

std::string generate_program(std::uint64_t seed) { return Generator(seed).program(); }

void Generator::line(const std::string& text) {
    text_ += std::string(4 * static_cast<std::size_t>(indent_), ' ') + text + "\n";
}

void Generator::open(const std::string& head) {
    line(head + " {");
    ++indent_;
}

void Generator::close() {
    --indent_;
    line("}");
}

std::string Generator::program() {
    favourite_ = any_of({Type::u8, Type::u8, Type::i16, Type::i16, Type::u16, Type::i8});
    likes_small_numbers_ = one_in(2);
    line("var trail: u16 = 1");
    line("function note(seen: u16) { trail = (trail << 1 | trail >> 15) + seen }");
    places_.push_back({"trail", Type::u16, false});
    for (int count = 1 + roll(2); count > 0; --count) {
        tame_.push_back({fresh("hidden"), whole_type(), false});
        line(fmt::format("var {}: {} = {}", tame_.back().name, name_of(tame_.back().type), roll(4)));
        places_.push_back(tame_.back());
    }
    for (int count = 2 + roll(4); count > 0; --count) declare_variable();
    for (int count = roll(4); count > 0; --count) declare_array();
    if (one_in(2)) declare_records();
    if (one_in(4)) declare_family();
    for (int count = roll(4); count > 0; --count) declare_function();
    if (one_in(4)) declare_cycle();
    if (one_in(4)) declare_actors();
    for (int count = roll(3); count > 0; --count) declare_function();
    declare_main();
    return std::move(text_);
}

void Generator::declare_variable() {
    const Place variable{fresh(one_in(2) ? "hidden" : "g"), any_type()};
    line(fmt::format("var {}: {} = {}", variable.name, name_of(variable.type), literal(variable.type)));
    places_.push_back(variable);
}

void Generator::declare_array() {
    Place array{fresh(one_in(2) ? "hidden" : "row"), any_type(), !one_in(3), any_of({2, 3, 4, 8, 8, 16, 20})};
    std::string values;
    if (!array.is_writable || one_in(2)) {
        for (int at = 0; at < array.length; ++at) values += (at == 0 ? " = [" : ", ") + literal(array.type);
        values += "]";
    } else if (one_in(3)) {
        array.length = any_of({128, 256, 300, 512});
    }
    const bool is_grid = values.empty() && array.length <= 128 && one_in(3);
    line(fmt::format("{} {}: {}{}[{}]{}", array.is_writable ? "var" : "const", array.name, name_of(array.type),
                     is_grid ? "[3]" : "", array.length, values));
    if (is_grid) array.name += "[trail % 3]";
    if (!is_grid && array.type == Type::u8) viewable_.push_back(array);
    places_.push_back(array);
}

void Generator::declare_records() {
    const Place array{fresh(one_in(2) ? "hidden" : "things"), Type::u8, true, any_of({1, 4, 5, 16})};
    std::string fields;
    for (int count = 1 + roll(4); count > 0; --count) {
        const Place field{array.name, any_type(), true, array.length, "." + fresh("f")};
        fields += fmt::format("{}{}: {}", fields.empty() ? "" : ", ", field.suffix.substr(1), name_of(field.type));
        places_.push_back(field);
    }
    line(fmt::format("record Thing {{ {} }}", fields));
    line(fmt::format("var {}: Thing[{}]", array.name, array.length));
    records_.push_back(array);
}

void Generator::declare_family() {
    line("family fruit { setting points = 1 }");
    for (int count = 3; count > 0; --count) {
        const std::string name = fresh("fruit");
        line(fmt::format("fruit {} {{ points {} }}", name, one_in(2) ? "1" : literal(Type::i16)));
    }
    has_family_ = true;
}

void Generator::body(Callable& callable, const std::string& head_end, const std::string& forced_call) {
    const std::size_t outer = places_.size();
    std::string parameters = callable.takes_view ? "bytes: u8[]" : "";
    for (const Type type : callable.parameters) {
        places_.push_back({fresh("p"), type, false});
        parameters += fmt::format("{}{}: {}", parameters.empty() ? "" : ", ", places_.back().name, name_of(type));
    }
    const char* manner = head_end.empty() && one_in(4) ? any_of({"inline ", "hot ", "cold "}) : "";
    open(fmt::format("{}function {}({}) -> {}{}", manner, callable.name, parameters, name_of(callable.result),
                     head_end));
    inside_ = &callable;
    cost_ = 1;
    if (callable.takes_view) {
        const Place each{fresh("e"), Type::u8, false};
        loop_body(fmt::format("for {} in bytes", each.name), 8, 1, {each});
        places_.push_back({"bytes.length", Type::i16, false});
    }
    statements(roll(4), 2);
    if (!forced_call.empty()) {
        const Place result{fresh("v"), Type::i16};
        line(fmt::format("var {} = int({}({}))", result.name, forced_call, operand(favourite_, 2)));
        places_.push_back(result);
    }
    statements(roll(3), 1);
    line("return " + expression(callable.result, 3));
    close();
    inside_ = nullptr;
    callable.cost = cost_;
    places_.resize(outer);
}

void Generator::declare_function() {
    Callable callable{.name = fresh("work"), .result = any_type(), .takes_view = one_in(6)};
    for (int count = any_of({0, 1, 1, 2, 2, 3, 6}); count > 0; --count) callable.parameters.push_back(any_type());
    body(callable, "");
    callables_.push_back(callable);
}

void Generator::declare_cycle() {
    const int depth = 1 + roll(3);
    Callable first{fresh("cycle"), {favourite_}, whole_type()};
    Callable second{fresh("cycle"), {favourite_}, whole_type()};
    const bool is_pair = one_in(2);
    body(first, fmt::format(" depth {}", depth), is_pair ? second.name : first.name);
    if (is_pair) body(second, " ", first.name);
    first.cost = (first.cost + second.cost) * depth;
    callables_.push_back(first);
}

void Generator::declare_actors() {
    open("actor Actor");
    for (const char* member : {"var x = 0", "var mood: u8", "event tick", "event touch(other: Actor)"}) line(member);
    close();
    declare_kind("Kit", "");
    declare_kind("Cat", " is Kit");
    declare_kind("Dog", one_in(2) ? " is Kit" : "");
    kinds_ = {"Kit", "Cat", "Dog"};
}

void Generator::declare_kind(const std::string& name, const std::string& base) {
    const std::size_t outer = places_.size();
    open("actor " + name + base);
    const Place own{fresh("own"), any_type()};
    line(fmt::format("var {}: {} = {}", own.name, name_of(own.type), literal(own.type)));
    if (name == "Kit") line("setting speed = 1");
    if (!base.empty() && one_in(2)) line("speed " + literal(Type::i16));
    if (name == "Kit" || !base.empty()) places_.push_back({"speed", Type::i16, false});
    places_.insert(places_.end(), {{"x", Type::i16}, {"mood", Type::u8}, own});
    // Handlers count as running often, which keeps them short.
    laps_ = 30;
    cost_ = 0;
    block("on tick", 1);
    if (one_in(2))
        block(fmt::format("on touch other: {}", any_of({"Actor", "Kit", "Dog"})), 1, {{"other.x", Type::i16}});
    laps_ = 1;
    close();
    places_.resize(outer);
}

void Generator::declare_main() {
    open("function main()");
    cost_ = 0;
    if (!kinds_.empty()) line("actor_slots = 4");
    for (std::size_t slot = 1; slot <= kinds_.size(); ++slot)
        line(fmt::format("become(Actor({}), {})", slot, any_of(kinds_)));
    // Going round several times keeps the variables from being mere constants.
    open("repeat " + std::to_string(2 + roll(7)));
    const std::size_t outer = places_.size();
    statements(2 + roll(6), 3);
    if (!kinds_.empty()) use_actors(1);
    for (std::size_t count = 0; count < callables_.size(); ++count) note(call(Type::u16, 2));
    for (const Place& place : std::vector(places_)) {
        if (one_in(2)) note(element(place, 0));
    }
    places_.resize(outer);
    close();
    close();
}

}  // namespace pulo::random_programs
