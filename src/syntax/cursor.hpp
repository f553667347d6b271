#pragma once

#include "syntax/lexer.hpp"
#include "syntax/tree.hpp"

namespace pulo::syntax {

/// The parser's place in a file. After an error it shows only the end of the file, so that every rule unwinds
/// without further messages, until `end_line` finds the next line.
class Cursor {
public:
    Cursor(Span stretch, const Sources& sources, Diagnostics& diagnostics);

    const Token& peek(std::size_t ahead = 0) const;
    const Token& take();
    bool at(Token::Kind kind) const { return peek().kind == kind; }
    /// Whether this symbol or word comes next, or that far ahead.
    bool at(std::string_view text, std::size_t ahead = 0) const;
    /// Whether a name that is no keyword comes next, or that far ahead.
    bool at_name(std::size_t ahead = 0) const;
    bool at_line_end() const;
    /// Whether a { is still to come on this line, or starts the next.
    bool block_follows() const;
    bool accept(std::string_view text);
    /// Accepts this word on this line, or at the start of the next.
    bool accept_continuation(std::string_view text);
    void expect(std::string_view text);
    Name expect_name(std::string_view what);
    void skip_line_ends();
    /// Goes on to the next line, where a value must come, unless that line plainly starts something else.
    void continue_line();
    /// From `start` to the last token taken.
    Span since(Span start) const;

    void fail(Span span, const std::string& message);
    void fail_wanting(std::string_view what);
    bool failed() const { return failed_; }
    /// Whether the lexer gave up, and has said why. There is then nothing to read.
    bool is_unreadable() const { return is_unreadable_; }
    /// Requires the end of a line, and moves past any error. False if the line had one.
    bool end_line();

    /// Calls `read_line` for each line of a block in braces.
    template <class Reader>
    void braced_lines(Reader read_line) {
        if (!accept_continuation("{")) return fail_wanting("'{'");
        Level level(*this);
        while (skip_line_ends(), !at("}") && !at(Token::Kind::end)) read_line();
        expect("}");
    }

    /// One more level of nesting while it lives, and one more for each `deepen`.
    class Level {
    public:
        explicit Level(Cursor& cursor) : cursor_(cursor), outer_(cursor.depth_) { deepen(); }
        Level(const Level&) = delete;
        Level& operator=(const Level&) = delete;
        ~Level() { cursor_.depth_ = outer_; }
        void deepen();

    private:
        Cursor& cursor_;
        int outer_;
    };

    std::size_t token_count() const { return tokens_.size(); }
    const Sources& sources() const { return sources_; }
    Diagnostics& diagnostics() const { return diagnostics_; }

private:
    std::string explain_habit(std::string_view wanted) const;
    std::string_view advise(std::string_view wanted) const;
    void skip_broken_line();

    const Sources& sources_;
    Diagnostics& diagnostics_;
    std::vector<Token> tokens_;
    bool is_unreadable_;
    std::size_t next_ = 0;
    int depth_ = 0;
    bool failed_ = false;
};

}  // namespace pulo::syntax
