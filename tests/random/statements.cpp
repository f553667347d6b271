#include <fmt/core.h>

#include <utility>

#include "random/generator.hpp"

namespace pulo::random_programs {
namespace {

/// The most times that one statement may run in a call of its function.
constexpr int most_laps = 300;

}  // namespace

void Generator::statements(int count, int depth) {
    for (int made = 0; made < count; ++made) statement(depth);
}

void Generator::statement(int depth) {
    cost_ += laps_;
    switch (roll(depth > 0 ? 19 : 12)) {
        case 0:
        case 1: return declare_local();
        case 2: return note(expression(whole_type(), 3));
        case 3: return note(call(whole_type(), 2));
        case 4:
        case 7: return keep_in_bounds();
        case 5: return leave_early();
        case 6: return one_in(2) ? copy_record() : assign();
        case 12:
        case 13:
        case 14: return choose(depth - 1);
        case 15: return match(depth - 1);
        case 16:
        case 17: return loop(depth - 1);
        case 18: return use_actors(depth - 1);
        default: return assign();
    }
}

void Generator::block(const std::string& head, int depth, const std::vector<Place>& locals) {
    const std::size_t outer = places_.size();
    places_.insert(places_.end(), locals.begin(), locals.end());
    open(head);
    statements(1 + roll(3), depth);
    close();
    places_.resize(outer);
}

void Generator::declare_local() {
    const Place local{fresh("v"), any_type(), !one_in(4)};
    const std::string value = local.is_writable ? operand(local.type, 3) : expression(local.type, 3);
    line(fmt::format("{} {}: {} = {}", local.is_writable ? "var" : "const", local.name, name_of(local.type), value));
    places_.push_back(local);
}

void Generator::assign() {
    const Place place = any_place(true);
    const std::string target = element(place, 1);
    const char* sign = "";
    if (place.type == Type::fixed) sign = any_of({"", "+", "-"});
    if (place.type < Type::fixed && one_in(2)) sign = any_of({"+", "+", "+", "-", "-", "*", "/", "%", "&", "|", "^"});
    line(fmt::format("{} {}= {}", target, sign, operand(place.type, roll(4))));
    if (place.type < Type::fixed && one_in(3)) note(element(place, 0));
}

void Generator::note(const std::string& value) {
    // A call hides loops from some passes, so sometimes there is none.
    if (one_in(3)) return line(fmt::format("trail = trail * 3 + u16({})", value));
    line(fmt::format("note(u16({}))", value));
}

/// The timers and clamps from which games' small ranges come.
void Generator::keep_in_bounds() {
    const Place place = one_in(3) ? any_place(true) : any_of(tame_);
    if (place.type >= Type::fixed) return assign();
    const std::string target = element(place, -1);
    const bool rises = one_in(2);
    line(fmt::format("{} {}= {}", target, rises ? '+' : '-', any_of({1, 1, 1, 2, 5})));
    if (one_in(4)) note(call(place.type, 1));
    const char* sign = rises ? any_of({">", ">=", "=="}) : any_of({"<", "<=", "=="});
    open(fmt::format("if ({} {} {})", target, sign, literal(place.type)));
    line(fmt::format("{} = {}", target, literal(place.type)));
    close();
    if (one_in(2)) note(target);
}

void Generator::choose(int depth) {
    const std::string key = one_in(4) ? leaf(whole_type(), 0) : "";
    const auto test = [&] { return key.empty() ? condition(2) : fmt::format("({} == {})", key, roll(6)); };
    // "}\n" gives way to "} else".
    const auto reopen = [&] { text_.resize(text_.rfind('\n', text_.size() - 2) + 1); };
    block("if " + test(), depth);
    while (one_in(key.empty() ? 5 : 2)) {
        reopen();
        block("} else if " + test(), depth);
    }
    if (one_in(2)) return;
    reopen();
    block("} else", depth);
}

void Generator::match(int depth) {
    const std::string key = expression(whole_type(), 2);
    open(one_in(3) ? "match " + key : fmt::format("match ({} & 7)", key));
    int value = roll(2);
    for (int arms = 1 + roll(5); arms > 0; --arms) {
        std::string values = std::to_string(value);
        if (one_in(4)) values += ", " + std::to_string(++value);
        block(values, depth - 1);
        value += any_of({1, 1, 1, 2, 20});
    }
    if (one_in(2)) block("else", depth - 1);
    close();
}

void Generator::leave_early() {
    if (loops_ == 0 && inside_ == nullptr) return assign();
    open("if " + condition(2));
    if (loops_ > 0 && (inside_ == nullptr || !one_in(3))) {
        line(any_of({"break", "continue"}));
    } else {
        line("return " + operand(inside_->result, 2));
    }
    close();
}

void Generator::copy_record() {
    if (records_.empty()) return assign();
    const Place array = any_of(records_);
    const std::string target = element(array, 1);
    line(fmt::format("{} = {}", target, element(array, 1)));
}

void Generator::loop(int depth) {
    const int laps = std::min(one_in(10) ? any_of({16, 255, 256, 300}) : 1 + roll(6), most_laps / laps_);
    if (one_in(5)) return sweep(depth);
    if (one_in(4)) return open_loop(std::min(laps, 100), depth);
    if (one_in(3) && 8 * laps_ <= most_laps) return wrapping_loop(8, depth);
    counted_loop(laps, depth);
}

void Generator::counted_loop(int laps, int depth) {
    const Type type = laps > 100 ? any_of({Type::i16, Type::u16}) : whole_type();
    const std::string end = one_in(3) ? fmt::format("({} % {})", expression(type, 1), laps) : std::to_string(laps - 1);
    if (one_in(4)) return loop_body("repeat " + end, laps, depth, {});
    const Place counter{.name = fresh("i"), .type = type, .is_writable = false, .below = laps};
    const std::string start = one_in(5) ? fmt::format("({} & 3)", leaf(type, 0)) : any_of<std::string>({"0", "0", "1"});
    const char* bound = any_of({"until", "to"});
    loop_body(fmt::format("for {}: {} in {} {} {}", counter.name, name_of(type), start, bound, end), laps, depth,
              {counter});
}

void Generator::open_loop(int laps, int depth) {
    const Place counter{fresh("n"), whole_type(), false};
    const bool rises = one_in(2);
    const int step = laps < 20 ? any_of({1, 1, 2, 3}) : 1;
    const int bottom = any_of({0, 0, 1, 7});
    const int top = bottom + laps * step;
    line(fmt::format("var {}: {} = {}", counter.name, name_of(counter.type), rises ? bottom : top));
    places_.push_back(counter);
    const char* sign = one_in(2) ? "!=" : rises ? "<" : ">";
    std::string test = fmt::format("{} {} {}", counter.name, sign, rises ? top : bottom);
    if (one_in(4)) test += " and " + condition(1);
    const std::string advance = fmt::format("{} {}= {}", counter.name, rises ? '+' : '-', step);
    if (one_in(3))
        return loop_body("loop", laps, depth, {}, fmt::format("if not ({}) {{ break }} else {{ {} }}", test, advance));
    loop_body("while " + test, laps, depth, {}, advance);
}

/// A counter that starts anywhere, so it may wrap, or start beyond its bound. `laps` is a power of two.
void Generator::wrapping_loop(int laps, int depth) {
    const Place counter{fresh("n"), whole_type(), false};
    const std::string bound = fresh("v");
    const std::string_view type = name_of(counter.type);
    const bool rises = !one_in(3);
    const bool is_ordered = rises && one_in(2);
    const std::string start = operand(counter.type, 1);
    line(fmt::format("var {}: {} = {}", counter.name, type, is_ordered ? fmt::format("({} & 7)", start) : start));
    const std::string distance = fmt::format("({} & {})", operand(counter.type, 1), laps - 1);
    line(fmt::format(
        "const {}: {} = {}", bound, type,
        is_ordered ? distance : fmt::format("{0} {1} {2} {1} 1", counter.name, rises ? '+' : '-', distance)));
    const std::string test = fmt::format("{} {} {}", counter.name, is_ordered ? "<" : "!=", bound);
    const bool tests_first = one_in(2);
    const std::string fixed = leaf(Type::i16, -1);
    const int outer_loops = std::exchange(loops_, 0);  // `continue` would skip the step
    laps_ *= laps;
    open(tests_first ? "while " + test : "loop");
    note(one_in(3) ? "1" : fmt::format("(int({}) * {} + {})", counter.name, any_of({1, 3, 32, -5}), fixed));
    if (one_in(2)) block("if " + condition(1), std::min(depth, 1));
    line(fmt::format("{} {}= 1", counter.name, rises ? '+' : '-'));
    if (!tests_first) line(fmt::format("if not ({}) {{ break }}", test));
    close();
    laps_ /= laps;
    loops_ = outer_loops;
}

void Generator::sweep(int depth) {
    const Place array = any_place(false);
    const bool is_plain = array.length > 0 && array.suffix.empty() && array.name.find('[') == std::string::npos;
    if (!is_plain || array.length * laps_ > most_laps) return assign();
    const Place each{fresh("e"), array.type, array.is_writable};
    loop_body(fmt::format("for {} in {}", each.name, array.name), array.length, depth, {each});
}

void Generator::loop_body(const std::string& head, int laps, int depth, const std::vector<Place>& locals,
                          const std::string& first) {
    ++loops_;
    laps_ *= laps;
    const std::size_t start = text_.size();
    block(head, laps_ > most_laps / 4 ? 0 : depth, locals);
    if (!first.empty())
        text_.insert(text_.find('\n', start) + 1,
                     std::string(4 * static_cast<std::size_t>(indent_ + 1), ' ') + first + "\n");
    laps_ /= laps;
    --loops_;
}

void Generator::use_actors(int depth) {
    if (kinds_.empty() || laps_ > 4) return choose(depth);
    const std::string kind = any_of(kinds_);
    if (one_in(4)) return line(fmt::format("become(Actor({}), {})", 1 + roll(4), kind));
    const std::string actor = fresh("a");
    const std::vector<Place> fields{{actor + ".x", Type::i16}, {actor + ".mood", Type::u8}};
    std::string first =
        any_of<std::string>({"{0}.tick()", "{0}.tick()", "{0}.touch({1})", "if {0} is {1} {{ {0}.kind = none }}"});
    first = fmt::format(fmt::runtime(first), actor, any_of(kinds_));
    cost_ += 200 * laps_;
    loop_body(fmt::format("for {} in {}", actor, one_in(2) ? kind : "Actor"), 4, depth, fields, first);
}

}  // namespace pulo::random_programs
