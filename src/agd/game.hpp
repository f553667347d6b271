// An MPAGD game as it was read, from an .agd or an editor project.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "agd/facts.hpp"
#include "agd/vocabulary.hpp"
#include "base/sources.hpp"

namespace pulo::agd {

struct Comment {
    std::string text;  ///< valid UTF-8, without the semicolon
    Span span;
};
using Comments = std::vector<Comment>;

struct Operand {
    int number = 0;
    const Word* word = nullptr;  ///< the variable, or the name that the author gave the number
    Span span;

    bool is_variable() const { return word != nullptr && word->role == Role::variable; }
    bool is(std::string_view spelling) const { return word != nullptr && word->is(spelling); }
};

struct Statement;
using Script = std::vector<Statement>;

struct Statement {
    enum class Kind {
        comment,
        command,     ///< `word` on `operands`
        store,       ///< to the first operand; `word` is LET, ADD, SUBTRACT, MULTIPLY, DIVIDE or READ
        branch,      ///< `word` is a comparison or a condition on `operands`
        while_loop,  ///< likewise
        repeat,
        // MPAGD lets a REPEAT and its ENDREPEAT stand in different blocks. `loop` numbers each such pair.
        repeat_start,
        repeat_end,
        crossed_loop,  ///< the statements from the one that holds a `repeat_start` to the one that holds its end
    };

    Kind kind = Kind::comment;
    const Word* word = nullptr;
    std::vector<Operand> operands;
    Span span;
    std::string comment;  ///< the one on its line
    Script body;
    Script otherwise;
    int loop = 0;

    bool is(std::string_view spelling) const { return word != nullptr && word->is(spelling); }
};

/// Calls `visit` on every statement, each before those within it.
template <class Visit>
void each_statement(const Script& script, const Visit& visit) {
    for (const Statement& statement : script) {
        visit(statement);
        each_statement(statement.body, visit);
        each_statement(statement.otherwise, visit);
    }
}

/// The script that DEFINEPARTICLE starts is kept as one more event.
inline constexpr int particle_event = event_count;

struct Event {
    Span span;
    Comments comments;  ///< those before it
    Script script;
    Bytes data;
    bool has_gravity = false;
    int loop_count = 0;  ///< of its REPEATs, which are numbered from 1
};

struct Block {
    std::uint8_t type = 0;
    Bytes rows;
    std::uint8_t colour = 0;
    Comments comments;
};

struct SpriteImage {
    std::vector<Shape> frames;
    Span span;
    Comments comments;
};

struct Object {
    std::uint8_t colour = 0;
    std::uint8_t room = nowhere;
    std::uint8_t x = 0;
    std::uint8_t y = 0;
    Shape shape;
    Comments comments;
};

struct Placing {
    std::uint8_t type = 0;
    std::uint8_t image = 0;
    std::uint8_t x = 0;
    std::uint8_t y = 0;
    Span span;
    Comments comments;
};

struct Room {
    Bytes blocks;
    std::vector<Placing> placings;
    Span span;
    Comments comments;
};

struct World {
    int width = 1;
    std::uint8_t start = 0;
    Bytes rooms;
    std::vector<Span> spans;  ///< of each of `rooms`
    Span span;
    Comments comments;
};

struct Message {
    std::string text;  ///< in UTF-8: what fits a font, and '\n'
    Span span;
    Comments comments;
};

struct Game {
    std::string name;
    Span span;
    Comments comments;  ///< those that belong to nothing else
    std::optional<Window> window;
    std::string controls{default_controls};
    int sprite_height = object_height;
    std::optional<Bytes> jump_table;  ///< without its end mark
    Bytes font;
    Comments font_comments;
    Bytes palette;
    std::vector<Message> messages;
    std::vector<Block> blocks;
    std::vector<SpriteImage> images;
    std::vector<Object> objects;
    std::vector<Room> rooms;
    World world;
    std::map<int, Event> events;
};

}  // namespace pulo::agd
