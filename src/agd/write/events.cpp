#include "agd/write/events.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "agd/read/loops.hpp"
#include "agd/write/usage.hpp"
#include "base/table.hpp"

namespace pulo::agd {
namespace {

using StatementKind = Statement::Kind;

constexpr int first_fire_key = 4;
constexpr int first_option_key = 7;
constexpr int last_key = 10;
constexpr int longest_sound = 127;
constexpr std::size_t long_test = 50;  // characters, after which no more conditions join it

bool is_comment(const Statement& statement) { return statement.kind == StatementKind::comment; }
bool does_nothing(const Script& script) { return std::all_of(script.begin(), script.end(), is_comment); }

std::string_view opposite(const Word& comparison) {
    static const std::map<std::string_view, std::string_view> opposites{{"==", "!="}, {"!=", "=="}, {"<", ">="},
                                                                        {">=", "<"},  {">", "<="},  {"<=", ">"}};
    return opposites.at(comparison.pulo);
}

class EventWriter {
public:
    EventWriter(int number, const Event& event, const std::vector<std::string>& message_names, Page& page)
        : number_(number), event_(event), message_names_(message_names), page_(page) {}

    void run() {
        page_.gap();
        page_.from(event_.span);
        page_.comments(event_.comments);
        if (does_nothing(event_.script)) return write(event_.script);
        page_.open(number_ <= last_sprite_type ? "on sprite " + name() : "on " + name());
        write_body();
        page_.close();
        if (!event_.data.empty()) write_data();
    }

private:
    std::string name() const {
        if (number_ <= last_sprite_type) return sprite_type_name(number_);
        return std::string(number_ == particle_event ? "move_particle" : event_name(number_));
    }
    std::string data_name() const { return name() + "_data"; }

    /// Gravity acts when the event reaches its end, so an EXIT skips it.
    void write_body() {
        const Script& script = event_.script;
        const Statement& last = *std::find_if_not(script.rbegin(), script.rend(), is_comment);
        for (const Statement& statement : script) {
            if (&statement != &last || !last.is("EXIT") || !last.comment.empty()) write(statement);
        }
        page_.from(event_.span);
        if (event_.has_gravity && !last.is("EXIT")) page_.line("apply_gravity()");
    }

    void write_data() {
        page_.gap();
        page_.open("data " + data_name());
        write_list(page_, "values", {event_.data.begin(), event_.data.end()});
        if (number_ <= init_sprite_event || number_ == fell_too_far_event) page_.line("per_sprite");
        page_.close();
    }

    void write(const Script& script) {
        for (const Statement& statement : script) write(statement);
    }

    void write(const Statement& statement) {
        page_.from(statement.span);
        switch (statement.kind) {
            case StatementKind::comment: return page_.line("//" + statement.comment);
            case StatementKind::command: return page_.line(command(statement), statement.comment);
            case StatementKind::store: return page_.line(store(statement), statement.comment);
            case StatementKind::branch: return write_branch(statement);
            case StatementKind::while_loop: return write_while(statement);
            case StatementKind::repeat: return write_repeat(statement);
            case StatementKind::crossed_loop: return write_crossed_loop(statement);
            case StatementKind::repeat_start: return;
            case StatementKind::repeat_end: return write_loop_end(statement);
        }
    }

    std::string operand(const Statement& statement, std::size_t at) const {
        if (at >= statement.operands.size()) return "";
        const Operand& given = statement.operands[at];
        const Meaning meaning = meaning_of(statement, at);
        if (given.is_variable()) {
            const std::string variable(given.word->pulo);
            return meaning == Meaning::message ? "numbered_message(" + variable + ")" : variable;
        }
        if (meaning == Meaning::message) {
            return index(given.number) < message_names_.size() ? message_names_[index(given.number)] : "none";
        }
        if (given.word != nullptr && !given.word->pulo.empty()) return std::string(given.word->pulo);
        if (statement.is("KEY") && given.number >= first_fire_key && given.number <= last_key) {
            return std::string(key_name(given.number));
        }
        if (meaning == Meaning::sprite_type) return sprite_type_name(given.number);
        if (meaning == Meaning::colour) return colour_name(given.number);
        if (meaning == Meaning::ink) return std::string(ink_name(given.number & 7));
        return std::to_string(given.number);
    }

    std::string fill(std::string_view pattern, const Statement& statement) const {
        return fmt::format(fmt::runtime(pattern), operand(statement, 0), operand(statement, 1), operand(statement, 2));
    }

    std::string command(const Statement& statement) const {
        if (statement.is("RESTORE")) return "restore(" + data_name() + ")";
        if (statement.is("TICKER") && statement.operands.empty()) return "stop_ticker()";
        const bool is_sound = statement.is("BEEP") || statement.is("CRASH");
        if (is_sound && statement.operands[0].number > longest_sound) {
            return fmt::format(fmt::runtime(statement.word->pulo), longest_sound);
        }
        return fill(statement.word->pulo, statement);
    }

    std::string store(const Statement& statement) const {
        const std::string target = operand(statement, 0);
        const std::string value = statement.is("READ") ? "read(" + data_name() + ")" : operand(statement, 1);
        const bool replaces = statement.is("LET") || statement.is("READ");
        const bool may_divide_by_zero =
            statement.is("DIVIDE") && (statement.operands[1].is_variable() || statement.operands[1].number == 0);
        const std::string result = replaces             ? value
                                   : may_divide_by_zero ? fmt::format("divide({}, {})", target, value)
                                                        : fmt::format("{} {} {}", target, statement.word->pulo, value);
        if (statement.operands[0].is("SCREEN")) return "go_to_screen(" + result + ")";
        if (replaces || may_divide_by_zero) return target + " = " + result;
        return fmt::format("{} {}= {}", target, statement.word->pulo, value);
    }

    std::string condition(const Statement& statement, bool negated = false) const {
        if (statement.word->role == Role::comparison) {
            return fmt::format("{} {} {}", operand(statement, 0),
                               negated ? opposite(*statement.word) : statement.word->pulo, operand(statement, 1));
        }
        std::string_view pattern = statement.word->pulo;
        if (statement.is("KEY") && statement.operands[0].is_variable()) pattern = "key_numbered({})";
        if (statement.is("COLLISION") && statement.operands[0].number == word("BULLET").value) {
            pattern = "touching_laser";
        }
        return (negated ? "not " : "") + fill(pattern, statement);
    }

    static bool is_lone_branch(const Script& script) {
        return script.size() == 1 && script[0].kind == StatementKind::branch;
    }

    /// An `if` with no `else`, or the first arm of one that has.
    struct Arm {
        std::string test;
        std::string comment;
        const Script* body;
    };

    static bool has_two_arms(const Statement& branch) { return !branch.body.empty() && !branch.otherwise.empty(); }

    Arm first_arm(const Statement& branch) const {
        const bool only_else = branch.body.empty() && !branch.otherwise.empty();
        return {condition(branch, only_else), branch.comment, only_else ? &branch.otherwise : &branch.body};
    }

    /// MPAGD has no AND, so its authors put one IF straight inside another.
    Arm joined(Arm arm) const {
        while (arm.comment.empty() && arm.test.size() < long_test && is_lone_branch(*arm.body) &&
               !has_two_arms(arm.body->front())) {
            const Arm inner = first_arm(arm.body->front());
            arm = {arm.test + " and " + inner.test, inner.comment, inner.body};
        }
        return arm;
    }

    void write_branch(const Statement& first) {
        for (const Statement* branch = &first;; branch = branch->otherwise.data()) {
            const Arm arm = has_two_arms(*branch) ? first_arm(*branch) : joined(first_arm(*branch));
            page_.from(branch->span);
            if (branch == &first) {
                page_.open("if " + arm.test, arm.comment);
            } else {
                page_.reopen("else if " + arm.test, arm.comment);
            }
            write(*arm.body);
            if (!has_two_arms(*branch)) break;
            if (is_lone_branch(branch->otherwise)) continue;
            page_.reopen("else");
            write(branch->otherwise);
            break;
        }
        page_.close();
    }

    /// A loop that tests keys has to let them change.
    void write_while(const Statement& loop) {
        bool tests_keys = false;
        bool tests_controls = false;
        const auto note_keys = [&](const Statement& statement) {
            if (!statement.is("KEY")) return;
            tests_keys = true;
            const Operand& key = statement.operands[0];
            tests_controls = tests_controls || (!key.is_variable() && key.number < first_option_key);
        };
        note_keys(loop);
        each_statement(loop.body, note_keys);
        page_.open("while " + condition(loop), loop.comment);
        write(loop.body);
        page_.from(loop.span);
        if (tests_keys) page_.line(tests_controls ? "poll_keys()" : "poll_option_keys()");
        page_.close();
    }

    void write_repeat(const Statement& loop) {
        const Operand& count = loop.operands[0];
        const std::string_view pattern = count.is_variable() ? "repeat times({})"
                                         : count.number == 0 ? "repeat 256"
                                                             : "repeat {}";
        page_.open(fill(pattern, loop), loop.comment);
        write(loop.body);
        page_.close();
    }

    /// The loop goes round only when control reaches its end mark. If its start lies within an IF, each later pass
    /// has to get back there without doing anything on the way.
    void write_crossed_loop(const Statement& loop) {
        const Statement& first = loop.body.front();
        if (first.kind == StatementKind::repeat_start) {
            page_.line(fmt::format("var passes_{}: u8 = {}", loop.loop, operand(first, 0)), first.comment);
            page_.open("loop");
            write(loop.body);
        } else {
            entered_midway_.insert(loop.loop);
            page_.line(fmt::format("var passes_{}: u8 = 0", loop.loop));
            page_.line(fmt::format("var again_{} = false", loop.loop));
            page_.open("loop");
            write_way_back(loop.body, loop.loop);
        }
        page_.line("break");
        page_.close();
    }

    void write_way_back(const Script& script, int loop) {
        const auto way = std::find_if(script.begin(), script.end(), [&](const Statement& statement) {
            return holds(statement, StatementKind::repeat_start, loop);
        });
        if (way == script.end()) return write(script);
        const bool arrives = way->kind == StatementKind::repeat_start;
        if (arrives || way != script.begin()) {
            page_.open(fmt::format("if not again_{}", loop));
            std::for_each(script.begin(), way, [&](const Statement& statement) { write(statement); });
            if (arrives) page_.line(fmt::format("passes_{} = {}", loop, operand(*way, 0)), way->comment);
            page_.close();
        }
        if (arrives) page_.line(fmt::format("again_{} = false", loop));
        if (!arrives) write_branch_on_way_back(*way, loop);
        std::for_each(way + 1, script.end(), [&](const Statement& statement) { write(statement); });
    }

    void write_branch_on_way_back(const Statement& branch, int loop) {
        page_.from(branch.span);
        const bool enters = holds(branch.body, StatementKind::repeat_start, loop);
        page_.open(enters ? fmt::format("if again_{} or {}", loop, condition(branch))
                          : fmt::format("if not again_{} and {}", loop, condition(branch)),
                   branch.comment);
        write_way_back(branch.body, loop);
        if (!branch.otherwise.empty()) page_.reopen("else");
        write_way_back(branch.otherwise, loop);
        page_.close();
    }

    void write_loop_end(const Statement& end) {
        page_.line(fmt::format("passes_{} -= 1", end.loop));
        page_.open(fmt::format("if passes_{} != 0", end.loop));
        if (entered_midway_.contains(end.loop)) page_.line(fmt::format("again_{} = true", end.loop));
        page_.line("continue");
        page_.close();
    }

    int number_;
    const Event& event_;
    const std::vector<std::string>& message_names_;
    Page& page_;
    std::set<int> entered_midway_;  ///< the crossed loops whose start lies within an IF
};

}  // namespace

void write_events(const Game& game, const std::vector<std::string>& message_names, Page& page) {
    for (const auto& [number, event] : game.events) EventWriter(number, event, message_names, page).run();
}

}  // namespace pulo::agd
