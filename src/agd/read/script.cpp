#include "agd/read/script.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "agd/read/loops.hpp"
#include "base/text.hpp"

namespace pulo::agd {
namespace {

using Kind = Statement::Kind;

constexpr std::size_t deepest_nesting = 60;
constexpr std::size_t longest_data = 30'000;
constexpr std::array<std::string_view, 4> gravity_words{"JUMP", "FALL", "TABLEJUMP", "TABLEFALL"};

class ScriptReader {
public:
    ScriptReader(int event, Tokens& tokens, Game& game, Diagnostics& diagnostics)
        : tokens_(tokens), game_(game), diagnostics_(diagnostics), event_(&game.events[event]) {}

    void run() {
        while (!diagnostics_.is_full()) {
            for (Comment& comment : tokens_.take_comments()) {
                script().push_back({.span = comment.span, .comment = std::move(comment.text)});
            }
            if (at_event_end()) break;
            read_statement();
        }
        finish_event();
    }

private:
    /// An IF or WHILE whose end has yet to come. Each ELSE changes the arm that statements join.
    struct OpenBlock {
        Statement statement;
        bool in_else = false;
    };
    using Reader = void (ScriptReader::*)(const Token&);

    static Reader reader_of(const Word& which) {
        static const std::map<std::string_view, Reader> readers{
            {"IF", &ScriptReader::start_test},         {"WHILE", &ScriptReader::start_test},
            {"ELSE", &ScriptReader::read_else},        {"ENDIF", &ScriptReader::end_block},
            {"ENDWHILE", &ScriptReader::end_block},    {"REPEAT", &ScriptReader::start_repeat},
            {"ENDREPEAT", &ScriptReader::end_repeat},  {"LET", &ScriptReader::start_assignment},
            {"ADD", &ScriptReader::read_sum},          {"SUBTRACT", &ScriptReader::read_sum},
            {"MULTIPLY", &ScriptReader::read_sum},     {"DIVIDE", &ScriptReader::read_sum},
            {"DISPLAY", &ScriptReader::read_display},  {"TICKER", &ScriptReader::read_ticker},
            {"DATA", &ScriptReader::read_data},        {"READ", &ScriptReader::read_read},
            {"RESTORE", &ScriptReader::read_command},  {"DEFINEPARTICLE", &ScriptReader::start_particle},
            {"ASM", &ScriptReader::skip_machine_code}, {"CALL", &ScriptReader::skip_machine_code}};
        switch (which.role) {
            case Role::command: return &ScriptReader::read_command;
            case Role::condition: return &ScriptReader::read_condition;
            case Role::comparison: return &ScriptReader::read_comparison;
            case Role::foreign: return &ScriptReader::skip_foreign;
            default: break;
        }
        const auto found = readers.find(which.spelling);
        return found == readers.end() ? &ScriptReader::skip_stray : found->second;
    }

    bool at_event_end() const { return tokens_.at_end() || tokens_.peek().has_role(Role::directive); }

    void read_statement() {
        if (tokens_.peek().is_value()) return read_loose_operand();
        const Token token = tokens_.take();
        if (token.word == nullptr) return report_unknown(token, tokens_, diagnostics_);
        (this->*reader_of(*token.word))(token);
    }

    Script& script() {
        if (open_.empty()) return script_;
        return open_.back().in_else ? open_.back().statement.otherwise : open_.back().statement.body;
    }

    void add(Statement statement) {
        statement.comment = tokens_.take_line_comment();
        script().push_back(std::move(statement));
    }

    /// Keeps what cannot be run as a comment.
    void add_note(Span span) {
        script().push_back({.span = span, .comment = " Left out: " + printable(tokens_.text(span))});
    }

    Operand take_operand(int limit = 255) {
        const Token token = tokens_.peek();
        if (token.is_number()) return {tokens_.take_number(limit), token.word, token.span};
        tokens_.take();
        return {token.number, token.word, token.span};
    }

    /// Gives nothing, with a warning, if an argument is missing.
    std::optional<Statement> take_arguments(Kind kind, const Token& token) {
        Statement statement{kind, token.word, {}, token.span};
        for (const char letter : token.word->arguments) {
            const auto meaning = static_cast<Meaning>(letter);
            const bool present =
                meaning == Meaning::optional_number ? tokens_.peek().is_number() : tokens_.peek().is_value();
            if (present) {
                statement.operands.push_back(take_operand(meaning == Meaning::points ? 0xFFFF : 0xFF));
                statement.span = statement.span.to(statement.operands.back().span);
            } else if (meaning != Meaning::optional_number && meaning != Meaning::optional_value) {
                diagnostics_.warning(token.span, "{} is short of a number or variable, so it is left out; add one",
                                     token.word->spelling);
                add_note(statement.span);
                return std::nullopt;
            }
        }
        return statement;
    }

    void read_command(const Token& written) {
        Token token = written;
        if (token.is("JUMP") && !tokens_.peek().is_value()) {
            diagnostics_.warning(token.span, "JUMP has no speed, so it is taken as the older TABLEJUMP; write that");
            token.word = &word("TABLEJUMP");
        }
        auto statement = take_arguments(Kind::command, token);
        if (!statement) return;
        event_->has_gravity |= std::count(gravity_words.begin(), gravity_words.end(), token.word->spelling) > 0;
        if (token.word->spelling.starts_with("SHOW")) check_digit_count(*statement);
        add(std::move(*statement));
    }

    void check_digit_count(Statement& statement) {
        constexpr int most = 6;
        if (statement.operands.empty()) return;
        const Operand count = statement.operands[0];
        if (count.number >= 1 && count.number <= most) return;
        diagnostics_.warning(count.span, "a score has 1 to {} digits, so all are shown; change this number", most);
        statement.operands.clear();
    }

    void report_spare(Span span) {
        diagnostics_.warning(span, "this is spare, and does nothing; remove it, or use ADD and its kin for a sum");
    }

    void drop_unfinished() {
        if (test_) {
            diagnostics_.warning(test_->span, "this {} has no whole condition, so it is left out; write one like A = 1",
                                 test_->word->spelling);
        } else if (waiting_) {
            report_spare(waiting_->span);
        }
        waiting_.reset();
        test_.reset();
    }

    void start_assignment(const Token& /*token*/) { drop_unfinished(); }

    void start_test(const Token& token) {
        drop_unfinished();
        test_ = token;
        comparison_ = &word("=");
    }

    void read_comparison(const Token& token) {
        comparison_ = token.word;
        if (!test_ || !tokens_.peek().has_role(Role::comparison)) return;
        diagnostics_.warning(token.span.to(tokens_.peek().span),
                             "only the last of two signs counts, so this means '{}'; write one of = <> < <= > >=",
                             tokens_.peek().word->spelling);
    }

    /// Two loose operands make a comparison after IF or WHILE, and otherwise an assignment.
    void read_loose_operand() {
        if (tokens_.peek().kind == Token::Kind::text) {
            diagnostics_.warning(tokens_.take().span, "this text is not printed; put PRINT before it");
            return;
        }
        const Operand operand = take_operand();
        if (!waiting_) {
            waiting_ = operand;
            return;
        }
        const Operand first = *std::exchange(waiting_, std::nullopt);
        const Span span = first.span.to(operand.span);
        if (test_) {
            open_block({Kind::branch, comparison_, {first, operand}, span});
        } else if (first.is_variable()) {
            add({Kind::store, &word("LET"), {first, operand}, span});
        } else {
            report_spare(first.span);
        }
    }

    void read_condition(const Token& token) {
        if (!token.word->arguments.empty() && !tokens_.peek().is_value()) {
            diagnostics_.error(token.span, "{} needs a number or variable after it; add one", token.word->spelling);
            return open_block({Kind::branch, token.word, {Operand()}, token.span});
        }
        open_block(take_arguments(Kind::branch, token).value());
    }

    void open_block(Statement statement) {
        if (test_) statement.span = test_->span.to(statement.span);
        if (test_ && test_->is("WHILE")) statement.kind = Kind::while_loop;
        test_.reset();
        drop_unfinished();
        if (open_.size() == deepest_nesting) return refuse_nesting(statement.span, "blocks", "ENDIF");
        statement.comment = tokens_.take_line_comment();
        open_.push_back({std::move(statement)});
    }

    /// Drops the whole event, in which every later end would seem to be a mistake.
    void refuse_nesting(Span span, std::string_view things, std::string_view end) {
        diagnostics_.error(span, "this lies within {} other {}; close some with {}", deepest_nesting, things, end);
        while (!at_event_end()) tokens_.take();
        open_.clear();
        repeats_.clear();
        script_.clear();
    }

    /// Whether the innermost block is of this kind. If it is not, says why.
    bool is_within(Kind kind, const Token& token) {
        if (!open_.empty() && open_.back().statement.kind == kind) return true;
        const std::string_view opener = kind == Kind::branch ? "IF" : "WHILE";
        if (std::any_of(open_.begin(), open_.end(), [&](const OpenBlock& one) { return one.statement.kind == kind; })) {
            diagnostics_.error(token.span, "this {} comes while a later block than its {} is open; end that one first",
                               token.word->spelling, opener);
        } else {
            diagnostics_.warning(token.span, "this {} has no {}, so it does nothing; remove it", token.word->spelling,
                                 opener);
        }
        return false;
    }

    void read_else(const Token& token) {
        if (!is_within(Kind::branch, token)) return;
        open_.back().in_else = !open_.back().in_else;
        drop_unfinished();
    }

    void end_block(const Token& token) {
        if (is_within(token.is("ENDIF") ? Kind::branch : Kind::while_loop, token)) close_block();
    }

    void close_block() {
        Statement statement = std::move(open_.back().statement);
        open_.pop_back();
        script().push_back(std::move(statement));
    }

    void start_repeat(const Token& token) {
        auto statement = take_arguments(Kind::repeat_start, token);
        if (!statement) return;
        if (repeats_.size() == deepest_nesting) return refuse_nesting(token.span, "loops", "ENDREPEAT");
        statement->loop = ++event_->loop_count;
        repeats_.push_back(*statement);
        add(std::move(*statement));
    }

    void end_repeat(const Token& token) {
        if (repeats_.empty()) {
            return diagnostics_.warning(token.span, "this ENDREPEAT has no REPEAT, so it does nothing; remove it");
        }
        script().push_back({.kind = Kind::repeat_end, .span = token.span, .loop = repeats_.back().loop});
        repeats_.pop_back();
    }

    /// `ADD a TO b` and `SUBTRACT a FROM b` change b; `MULTIPLY a BY b` and `DIVIDE a BY b` change a.
    void read_sum(const Token& token) {
        const bool scales = token.is("MULTIPLY") || token.is("DIVIDE");
        const Token& link = tokens_.peek(1);
        const bool linked = scales ? link.is("BY") : link.is("TO") || link.is("FROM");
        if (!tokens_.peek().is_value() || !linked || !tokens_.peek(2).is_value()) return skip_sum(token, scales);
        Operand first = take_operand();
        tokens_.take();
        Operand second = take_operand();
        const Span span = token.span.to(second.span);
        if (!scales) std::swap(first, second);
        if (first.is_variable()) return add({Kind::store, token.word, {first, second}, span});
        diagnostics_.warning(first.span, "a number cannot change, so this does nothing; name a variable here");
        add_note(span);
    }

    void skip_sum(const Token& token, bool scales) {
        Span span = token.span;
        if (tokens_.peek().is_value()) span = span.to(tokens_.take().span);
        if (tokens_.peek().is("TO") || tokens_.peek().is("FROM") || tokens_.peek().is("BY")) {
            span = span.to(tokens_.take().span);
        }
        const std::string_view example = scales ? "A BY 2" : token.is("ADD") ? "1 TO A" : "1 FROM A";
        diagnostics_.warning(span, "this is not whole, so it is left out; write it like {} {}", token.word->spelling,
                             example);
        add_note(span);
    }

    void read_display(const Token& token) {
        const Token& next = tokens_.peek();
        const bool has_form = next.is("DOUBLEDIGITS") || next.is("TRIPLEDIGITS") || next.is("SECONDS");
        read_command(has_form ? tokens_.take() : token);
    }

    void read_ticker(const Token& token) {
        if (!tokens_.peek().is_number() || tokens_.peek().number != 0) return read_command(token);
        add({Kind::command, token.word, {}, token.span.to(tokens_.take().span)});
    }

    /// The list stands in the code's way, so it also ends the event. Only an event's first list can be read.
    void read_data(const Token& token) {
        Bytes values;
        do {
            const Bytes more = tokens_.take_bytes(tokens_.count_numbers());
            values.insert(values.end(), more.begin(), more.end());
        } while (tokens_.take_if("DATA"));
        if (values.empty()) return diagnostics_.warning(token.span, "this DATA has no numbers; add some, or remove it");
        if (values.size() > longest_data) {
            diagnostics_.error(token.span, "an event can have only {} numbers of DATA; remove some", longest_data);
        } else if (event_->data.empty()) {
            event_->data = std::move(values);
        } else {
            diagnostics_.warning(token.span, "READ never reaches an event's second list; put all its DATA together");
        }
        add({Kind::command, &word("EXIT"), {}, token.span});
    }

    void read_read(const Token& token) {
        if (!tokens_.peek().has_role(Role::variable)) {
            return diagnostics_.error(token.span, "READ needs a variable after it; add one");
        }
        const Operand target = take_operand();
        add({Kind::store, token.word, {target}, token.span.to(target.span)});
    }

    void start_particle(const Token& token) {
        if (game_.events.contains(particle_event)) {
            return diagnostics_.error(token.span, "a game can have only one DEFINEPARTICLE; remove one");
        }
        event_->has_gravity = false;  // MPAGD puts that step after the particle's code
        finish_event();
        event_ = &game_.events[particle_event];
        event_->span = token.span;
    }

    void skip_machine_code(const Token& token) {
        diagnostics_.warning(token.span, "{} needs a real Z80, so it is left out; write what it did in Pulo",
                             token.word->spelling);
        if (const auto statement = take_arguments(Kind::command, token)) add_note(statement->span);
    }

    void skip_foreign(const Token& token) {
        diagnostics_.warning(token.span, "the Spectrum's MPAGD has no {}, so it is left out; remove it",
                             token.word->spelling);
        add_note(take_arguments(Kind::command, token).value().span);
    }

    void skip_stray(const Token& token) {
        diagnostics_.warning(token.span, "{} means nothing here; remove it", token.word->spelling);
    }

    void finish_event() {
        drop_unfinished();
        for (; !open_.empty(); close_block()) {
            const Statement& statement = open_.back().statement;
            const std::string_view opener = statement.kind == Kind::branch ? "IF" : "WHILE";
            diagnostics_.error(statement.span, "this {0} never ends; add END{0} where it should", opener);
        }
        for (const Statement& start : repeats_) {
            diagnostics_.error(start.span, "this REPEAT never ends; add ENDREPEAT where it should");
        }
        if (std::exchange(repeats_, {}).empty()) form_loops(script_, diagnostics_);
        event_->script.insert(event_->script.end(), std::make_move_iterator(script_.begin()),
                              std::make_move_iterator(script_.end()));
        script_.clear();
    }

    Tokens& tokens_;
    Game& game_;
    Diagnostics& diagnostics_;
    Event* event_;
    Script script_;  ///< joins the event's when it is whole, since an event may come more than once
    std::vector<OpenBlock> open_;
    Script repeats_;                  ///< the starts of those that have not ended
    std::optional<Operand> waiting_;  ///< for a second operand
    std::optional<Token> test_;       ///< the IF or WHILE that is waiting for its condition
    const Word* comparison_ = nullptr;
};

}  // namespace

void read_script(int event, Tokens& tokens, Game& game, Diagnostics& diagnostics) {
    ScriptReader(event, tokens, game, diagnostics).run();
}

void report_unknown(const Token& token, const Tokens& tokens, Diagnostics& diagnostics) {
    constexpr std::size_t longest_shown = 40;
    const std::string spelling = spelling_of(tokens.text(token.span)).substr(0, longest_shown);
    const std::string hint = did_you_mean(spelling, all_spellings());
    diagnostics.error(token.span, "MPAGD has no word '{}'{}", spelling,
                      hint.empty() ? "; correct it, or put ; before it if it is a comment" : hint);
}

}  // namespace pulo::agd
