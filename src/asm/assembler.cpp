// One pass over the lines. A name that is used before it is defined gets its symbol at once; if its scope (the text,
// or one round of a `rept`) ends without defining it, it becomes another name for what it means outside.
#include "asm/assembler.hpp"

#include <bit>

#include "asm/expression.hpp"
#include "asm/instruction_set.hpp"
#include "asm/spelling.hpp"
#include "base/text.hpp"

namespace pulo::assembly {
namespace {

using Lines = std::span<const Line>;

constexpr std::size_t most_steps = 1'000'000;
constexpr std::size_t deepest_blocks = 32;

std::string word_at(Tokens tokens, std::size_t n) {
    return n < tokens.size() && tokens[n].kind == Token::Kind::word ? lower_case(tokens[n].spelling) : "";
}

bool takes_condition(Mnemonic mnemonic, std::size_t operands) {
    using enum Mnemonic;
    return mnemonic == ret ||
           (operands == 2 && (mnemonic == jp || mnemonic == jr || mnemonic == call || mnemonic == jump));
}

/// The first of the lines that is one of two keywords and is not inside a further block.
std::size_t find_keyword(Lines lines, std::string_view keyword, std::string_view other) {
    int depth = 0;
    for (std::size_t n = 0; n < lines.size(); ++n) {
        const std::string word = word_at(lines[n].tokens, 0);
        if (depth == 0 && (word == keyword || word == other)) return n;
        if (word == "if" || word == "rept") ++depth;
        if (word == "endif" || word == "endr") --depth;
    }
    return lines.size();
}

class Assembler {
public:
    Assembler(Program& program, Diagnostics& diagnostics) : program_(program), diagnostics_(diagnostics) {}

    std::vector<Instruction> run(Lines lines) {
        scopes_.emplace_back();
        assemble_lines(lines);
        close_scope();
        return std::move(code_);
    }

private:
    struct Name {
        Value value;
        bool defined = false;
    };
    using Scope = std::map<std::string, Name>;

    void assemble_lines(Lines lines) {
        while (!lines.empty() && !has_given_up_) {
            const Line& line = lines.front();
            lines = lines.subspan(1);
            span_ = line.span;
            const std::string word = word_at(line.tokens, 0);
            const auto done = word == "if" || word == "rept" ? block(word, line.tokens, lines) : statement(line.tokens);
            if (!done) diagnostics_.error(line.span, "{}", done.error());
            spend(line.tokens.size());
        }
    }

    /// Gives up on a text that has grown past all reason, as `rept` can make a short one do.
    void spend(std::size_t steps) {
        steps_ += steps;
        if (has_given_up_) return;
        if (bytes_ > memory_size) diagnostics_.error(span_, "this function is larger than the whole memory");
        if (steps_ > most_steps) diagnostics_.error(span_, "this repeats more than {} words and symbols", most_steps);
        has_given_up_ = bytes_ > memory_size || steps_ > most_steps || diagnostics_.is_full();
    }

    /// Takes the body and its closing line from `rest`.
    Result<void> block(const std::string& word, Tokens header, Lines& rest) {
        const std::string_view closer = word == "if" ? "endif" : "endr";
        const std::size_t length = find_keyword(rest, closer, closer);
        const Lines body = rest.first(length);
        const bool closed = length < rest.size();
        rest = rest.subspan(closed ? length + 1 : length);
        spend(length);
        if (!closed) return failure(fmt::format("this '{}' has no '{}'", word, closer));
        if (depth_ == deepest_blocks) return failure("blocks are nested too deeply");
        ++depth_;
        auto done = word == "if" ? choose(header.subspan(1), body) : repeat(split_at_commas(header.subspan(1)), body);
        --depth_;
        return done;
    }

    Result<void> choose(Tokens condition, Lines body) {
        const std::size_t middle = find_keyword(body, "else", "else");
        return constant(condition).map([&](std::int32_t holds) {
            assemble_lines(holds != 0 ? body.first(middle) : body.subspan(std::min(middle + 1, body.size())));
        });
    }

    Result<void> repeat(const std::vector<Tokens>& parts, Lines body) {
        const bool counted = parts.size() == 2 && parts[1].size() == 1 && parts[1][0].kind == Token::Kind::word;
        if (parts.size() != 1 && !counted) return failure("write 'rept COUNT' or 'rept COUNT, NAME'");
        const auto count = amount(parts[0]);
        if (!count) return failure(count.error());
        for (std::int32_t round = 0; round < *count && !has_given_up_; ++round) {
            spend(1);
            scopes_.emplace_back();
            if (counted) scopes_.back()[parts[1][0].spelling] = {number(round), true};
            assemble_lines(body);
            close_scope();
        }
        return {};
    }

    Result<void> statement(Tokens tokens) {
        for (; !word_at(tokens, 0).empty() && tokens.size() > 1 && (tokens[1].is(":") || tokens[1].is("::"));
             tokens = tokens.subspan(2)) {
            if (auto placed = place_label(tokens[0].spelling, tokens[1].is("::")); !placed) return placed;
        }
        if (tokens.empty()) return {};
        const std::string word = word_at(tokens, 0);
        if (word.empty()) return failure("a line starts with a label or an instruction");
        const std::string& name = tokens[0].spelling;
        if (word_at(tokens, 1) == "equ" || (tokens.size() > 1 && tokens[1].is("="))) {
            return value_of(tokens.subspan(2)).and_then([&](Value value) { return define(name, value); });
        }
        const auto mnemonic = find_name<Mnemonic>(mnemonic_names, word);
        if (!mnemonic) {
            const std::vector<std::string> known(std::begin(mnemonic_names), std::end(mnemonic_names));
            return failure(fmt::format("there is no instruction '{}'{}", name, did_you_mean(word, known)));
        }
        const std::vector<Tokens> parts = split_at_commas(tokens.subspan(1));
        if (*mnemonic == Mnemonic::db || *mnemonic == Mnemonic::dw) return data(*mnemonic, parts);
        if (*mnemonic == Mnemonic::ds || *mnemonic == Mnemonic::align) return space(*mnemonic, parts);
        return instruction(*mnemonic, parts);
    }

    Result<void> place_label(const std::string& name, bool exported) {
        const SymbolId symbol = exported ? program_.global(name) : program_.local(name);
        program_.symbols[symbol].exported = exported;
        emit(Mnemonic::label, address_of(symbol));
        return define(name, address_of(symbol));
    }

    Result<void> data(Mnemonic mnemonic, const std::vector<Tokens>& parts) {
        if (parts.empty()) return failure("expected a number or a name");
        for (const Tokens part : parts) {
            if (part.size() == 1 && part[0].kind == Token::Kind::text) {
                for (const std::uint8_t character : as_bytes(part[0].spelling)) emit(mnemonic, number(character));
                continue;
            }
            const auto value = value_of(part);
            if (!value) return failure(value.error());
            emit(mnemonic, *value);
        }
        return {};
    }

    Result<void> space(Mnemonic mnemonic, const std::vector<Tokens>& parts) {
        const bool filled = mnemonic == Mnemonic::ds && parts.size() == 2;
        if (parts.size() != 1 && !filled) return failure("write 'ds COUNT', 'ds COUNT, BYTE' or 'align SIZE'");
        const auto count = amount(parts[0]);
        if (!count) return failure(count.error());
        if (mnemonic == Mnemonic::align && !std::has_single_bit(static_cast<unsigned>(*count))) {
            return failure("'align' needs a power of two");
        }
        if (!filled) {
            emit(mnemonic, number(*count));
            return {};
        }
        return value_of(parts[1]).map([&](Value fill) {
            for (std::int32_t n = 0; n < *count; ++n) emit(Mnemonic::db, fill);
        });
    }

    Result<void> instruction(Mnemonic mnemonic, const std::vector<Tokens>& parts) {
        Instruction made{.mnemonic = mnemonic, .span = span_};
        if (parts.size() > made.operands.size()) return failure("no instruction has more than two operands");
        for (std::size_t n = 0; n < parts.size(); ++n) {
            const auto read = operand(parts[n], n == 0 && takes_condition(mnemonic, parts.size()));
            if (!read) return failure(read.error());
            made.operands[n] = *read;
        }
        accept_other_spellings(made);
        if (!cost_of(program_.cpu, made)) {
            return failure(fmt::format("the {} has no instruction '{}'", program_.cpu == Cpu::z80 ? "Z80" : "SM83",
                                       to_text(made, program_)));
        }
        add(made);
        return {};
    }

    /// `jp hl` for `jp (hl)`, and `ldh a, (0x44)` for `ldh a, (0xFF44)`.
    static void accept_other_spellings(Instruction& made) {
        for (Operand& part : made.operands) {
            if (made.mnemonic == Mnemonic::jp && part.kind == Operand::Kind::reg) part = at(part.reg);
            const bool is_short =
                part.kind == Operand::Kind::memory && part.value.is_number() && part.value.offset <= 0xFF;
            if (made.mnemonic == Mnemonic::ldh && is_short) part.value.offset += high_page;
        }
    }

    Result<Operand> operand(Tokens tokens, bool may_be_condition) {
        const bool bracketed = is_bracketed(tokens);
        if (bracketed) tokens = tokens.subspan(1, tokens.size() - 2);
        const std::string word = word_at(tokens, 0);
        const auto condition = find_name<Condition>(condition_names, word);
        if (condition && may_be_condition && tokens.size() == 1) return *condition;

        const auto name = find_name<Register>(register_names, word);
        if (!name) return value_of(tokens).map([&](Value value) { return bracketed ? at(value) : Operand(value); });
        if (tokens.size() == 1) return bracketed ? at(*name) : Operand(*name);
        if (bracketed && name == Register::hl && tokens.size() == 2 && (tokens[1].is("+") || tokens[1].is("-"))) {
            return at(tokens[1].is("+") ? Register::hl_up : Register::hl_down);
        }
        if ((!bracketed && name != Register::sp) || !(tokens[1].is("+") || tokens[1].is("-"))) {
            return failure(fmt::format("expected a comma after '{}'", word));
        }
        const auto kind = bracketed ? Operand::Kind::indirect : Operand::Kind::stack;
        return value_of(tokens.subspan(1)).map([&](Value offset) { return Operand(kind, *name, offset); });
    }

    Result<Value> value_of(Tokens tokens) {
        return evaluate(
            tokens, [this](const std::string& name) { return look_up(name); }, program_);
    }

    Result<std::int32_t> constant(Tokens tokens) {
        return value_of(tokens).and_then([](Value value) -> Result<std::int32_t> {
            if (!value.is_number()) return failure("this must be a number that is known by now, not an address");
            return value.offset;
        });
    }

    Result<std::int32_t> amount(Tokens tokens) {
        auto count = constant(tokens);
        if (count && (*count < 0 || *count > memory_size)) return failure(fmt::format("{} is not a count", *count));
        return count;
    }

    Value look_up(const std::string& name) {
        if (name == "$") {
            const Value here = address_of(program_.local("$"));
            emit(Mnemonic::label, here);
            return here;
        }
        // Labels of outer scopes are left for later, since this scope may yet define its own of that name.
        for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
            const auto found = scope->find(name);
            if (found == scope->end()) continue;
            if (scope == scopes_.rbegin() || found->second.value.is_number()) return found->second.value;
        }
        return (scopes_.back()[name] = {address_of(program_.local(name))}).value;
    }

    Result<void> define(const std::string& name, Value value) {
        const auto [entry, is_new] = scopes_.back().try_emplace(name);
        if (entry->second.defined) return failure(fmt::format("'{}' is defined twice", name));
        if (!is_new) program_.define(entry->second.value.symbol, value);
        entry->second = {value, true};
        return {};
    }

    void close_scope() {
        const Scope closed = std::move(scopes_.back());
        scopes_.pop_back();
        for (const auto& [name, entry] : closed) {
            if (entry.defined) continue;
            program_.define(entry.value.symbol, scopes_.empty() ? address_of(program_.global(name)) : look_up(name));
        }
    }

    void emit(Mnemonic mnemonic, Value value) { add({mnemonic, {value}, span_}); }
    void add(const Instruction& instruction) {
        const bool aligns = instruction.mnemonic == Mnemonic::align;
        bytes_ = aligns ? round_up(bytes_, instruction.operands[0].value.offset)
                        : bytes_ + cost_of(program_.cpu, instruction).value_or(Cost{}).bytes;
        code_.push_back(instruction);
    }

    Program& program_;
    Diagnostics& diagnostics_;
    std::vector<Instruction> code_;
    std::vector<Scope> scopes_;
    Span span_;
    std::size_t steps_ = 0;
    std::size_t depth_ = 0;
    std::int32_t bytes_ = 0;
    bool has_given_up_ = false;
};

}  // namespace

std::vector<Instruction> assemble(std::span<const Piece> text, Span span, Program& program, const Sources& sources,
                                  Diagnostics& diagnostics) {
    return Assembler(program, diagnostics).run(read_lines(text, span, sources, diagnostics));
}

}  // namespace pulo::assembly
