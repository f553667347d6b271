// Writes random Pulo programs that always end, never use a bad index, and leave what they computed in variables.
//
// Each statement has a line of its own, and each operation its own brackets, which is what the shrinker cuts along.
// Variables whose names start with "hidden" may be treated as a library's, which nobody observes.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace pulo::random_programs {

std::string generate_program(std::uint64_t seed);

enum class Type : std::uint8_t { u8, i8, u16, i16, fixed, truth };

std::string_view name_of(Type type);

class Generator {
public:
    explicit Generator(std::uint64_t seed) : engine_(seed) {}

    std::string program();

private:
    /// A variable, or an array whose elements are `name[i]suffix`.
    struct Place {
        std::string name;
        Type type = Type::i16;
        bool is_writable = true;
        int length = 0;
        std::string suffix;
        int below = 0;  ///< for a loop's counter, what it stays under
    };

    struct Callable {
        std::string name;
        std::vector<Type> parameters;
        Type result = Type::i16;
        bool takes_view = false;
        int cost = 0;
    };

    // The standard's distributions differ between libraries, and a seed must not.
    int roll(int sides) { return static_cast<int>(engine_() % static_cast<unsigned>(sides)); }
    bool one_in(int sides) { return roll(sides) == 0; }
    template <class T>
    T any_of(std::initializer_list<T> choices) {
        return choices.begin()[roll(static_cast<int>(choices.size()))];
    }
    template <class T>
    T any_of(const std::vector<T>& choices) {
        return choices[static_cast<std::size_t>(roll(static_cast<int>(choices.size())))];
    }
    std::string fresh(std::string_view stem) { return std::string(stem) + std::to_string(++names_); }
    void line(const std::string& text);
    void open(const std::string& head);
    void close();

    // expressions.cpp
    Type whole_type();
    Type any_type();
    std::string literal(Type type);
    std::string expression(Type type, int depth);
    std::string operand(Type type, int depth);
    std::string arithmetic(Type type, int depth);
    std::string fixed_arithmetic(int depth);
    std::string mixed_arithmetic(Type type, int depth);
    std::string condition(int depth);
    std::string leaf(Type type, int depth);
    std::string element(const Place& place, int depth);
    std::string index_below(int length, int depth);
    std::string call(Type type, int depth);
    std::string view();
    Place any_place(bool to_write);

    // statements.cpp
    void statements(int count, int depth);
    void statement(int depth);
    void block(const std::string& head, int depth, const std::vector<Place>& locals = {});
    void declare_local();
    void assign();
    void note(const std::string& value);
    void keep_in_bounds();
    void choose(int depth);
    void match(int depth);
    void leave_early();
    void copy_record();
    void loop(int depth);
    void counted_loop(int laps, int depth);
    void open_loop(int laps, int depth);
    void wrapping_loop(int laps, int depth);
    void sweep(int depth);
    void loop_body(const std::string& head, int laps, int depth, const std::vector<Place>& locals,
                   const std::string& first = {});
    void use_actors(int depth);

    // generator.cpp
    void declare_variable();
    void declare_array();
    void declare_records();
    void declare_function();
    void declare_cycle();
    void declare_actors();
    void declare_kind(const std::string& name, const std::string& base);
    void declare_family();
    void body(Callable& callable, const std::string& head_end, const std::string& forced_call = {});
    void declare_main();

    std::mt19937_64 engine_;
    std::string text_;
    int indent_ = 0;
    int names_ = 0;
    Type favourite_ = Type::i16;
    bool likes_small_numbers_ = false;

    std::vector<Place> places_;  ///< those in scope
    std::vector<Place> tame_;    ///< only `keep_in_bounds` changes these
    std::vector<Place> viewable_;
    std::vector<Place> records_;
    std::vector<Callable> callables_;
    std::vector<std::string> kinds_;
    bool has_family_ = false;

    const Callable* inside_ = nullptr;
    int loops_ = 0;
    int laps_ = 1;  ///< how often the statement at hand may run, in one call of its function
    int cost_ = 0;  ///< the statements that the function may run so far
};

}  // namespace pulo::random_programs
