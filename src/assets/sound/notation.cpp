#include "assets/sound/notation.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <utility>

#include "assets/limits.hpp"
#include "base/text.hpp"

namespace pulo::assets {
namespace {

constexpr int lowest_octave = 2;
constexpr int highest_pitch = 71;
constexpr int most_steps = 4096;
constexpr int most_mistakes = 20;
constexpr std::string_view one_letter_words = "-.|()";
constexpr std::string_view word_ends = " \t\r-.|(),:";
constexpr std::string_view scale = "c.d.ef.g.a.b";

enum class Role { sound, melody, harmony, bass, drums };

struct PartKind {
    std::string_view name;
    Role role;
    int octave;
    Style style;
};

constexpr PartKind sound_kind{"sound", Role::sound, 5, {.volume = Volume::loud}};
constexpr PartKind part_kinds[] = {
    {"melody", Role::melody, 5, {.fade = Fade::fading}},
    {"harmony", Role::harmony, 4, {Tone::thin, Fade::fading, Volume::quiet}},
    {"bass", Role::bass, 3, {}},
    {"drums", Role::drums, 4, {}},
};

template <class Meaning>
struct Term {
    std::string_view name;
    Meaning meaning;
};

constexpr Term<Tone> tones[] = {
    {"round", Tone::round}, {"thin", Tone::thin}, {"buzzy", Tone::buzzy}, {"noise", Tone::noise}};
constexpr Term<Fade> fades[] = {{"steady", Fade::steady}, {"fading", Fade::fading}, {"plucked", Fade::plucked}};
constexpr Term<Volume> volumes[] = {{"loud", Volume::loud}, {"medium", Volume::medium}, {"quiet", Volume::quiet}};
constexpr Term<Note> drums[] = {
    {"kick", {.pitch = 0, .end_pitch = 0, .style = {Tone::noise, Fade::plucked, Volume::medium}}},
    {"snare", {.pitch = 36, .end_pitch = 36, .style = {Tone::noise, Fade::plucked, Volume::medium}}},
    {"hat", {.pitch = 68, .end_pitch = 68, .style = {Tone::noise, Fade::plucked, Volume::faint}}},
    {"cymbal", {.pitch = 60, .end_pitch = 60, .style = {Tone::noise, Fade::fading, Volume::quiet}}},
};

template <class Meaning, std::size_t Count>
std::optional<Meaning> meaning_of(const Term<Meaning> (&terms)[Count], std::string_view word) {
    for (const Term<Meaning>& term : terms) {
        if (term.name == word) return term.meaning;
    }
    return std::nullopt;
}

std::string suggest_term(std::string_view word) {
    std::vector<std::string> names;
    const auto add = [&](const auto& terms) {
        for (const auto& term : terms) names.emplace_back(term.name);
    };
    add(tones);
    add(fades);
    add(volumes);
    add(drums);
    const std::string suggestion = did_you_mean(word, names);
    return suggestion.empty() ? "; notes look like C, F#4 or Bb3, with spaces between them" : suggestion;
}

std::optional<int> whole_number(std::string_view digits) {
    int value = 0;
    const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return error == std::errc() && stop == digits.data() + digits.size() ? std::optional(value) : std::nullopt;
}

struct Word {
    std::string text;  ///< in lower case
    std::string_view written;
    std::size_t row = 0;
    std::size_t column = 0;
};

/// Reports mistakes in one `notes`.
class Critic {
public:
    Critic(const front::Setting& notes, const Sources& sources, Diagnostics& diagnostics)
        : notes_(notes), sources_(sources), diagnostics_(diagnostics) {}

    void refuse(const Word& word, const std::string& reason) {
        if (++mistakes_ <= most_mistakes) diagnostics_.error(span_of(word), "{}", reason);
    }
    bool is_content() const { return mistakes_ == 0; }
    bool has_given_up() const { return mistakes_ >= most_mistakes; }

private:
    /// Points at the word itself where the source has it as written, and otherwise at its line or its setting.
    Span span_of(const Word& word) const {
        const bool has_line = word.row < notes_.lines.size();
        const Span around = has_line ? notes_.lines[word.row] : notes_.span;
        if (around.file == FileId::none) return around;
        const std::string_view text = sources_.text(around);
        const std::size_t found = text.find(word.written, (has_line ? 0 : text.find('"') + 1) + word.column);
        if (found == std::string_view::npos) return around;
        const auto begin = static_cast<std::uint32_t>(around.begin + found);
        return {around.file, begin, static_cast<std::uint32_t>(begin + word.written.size())};
    }

    const front::Setting& notes_;
    const Sources& sources_;
    Diagnostics& diagnostics_;
    int mistakes_ = 0;
};

std::size_t end_of_word(std::string_view line, std::size_t begin) {
    const std::size_t end = std::min(line.find_first_of(word_ends, begin), line.size());
    if (end == line.size()) return end;
    const bool stands_alone = end == begin && one_letter_words.find(line[end]) != std::string_view::npos;
    return stands_alone || line[end] == ':' ? end + 1 : end;
}

template <class Take>
void each_word(std::string_view rest, const Critic& critic, Take take) {
    for (std::size_t row = 0; !rest.empty(); ++row) {
        const std::string_view whole_line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(whole_line.size() + 1, rest.size()));
        const std::string_view line = whole_line.substr(0, whole_line.find("//"));
        for (std::size_t at = 0; at < line.size() && !critic.has_given_up();) {
            const std::size_t end = end_of_word(line, at);
            const std::string_view word = line.substr(at, end - at);
            if (!word.empty()) take(Word{lower_case(word), word, row, at});
            at = std::max(end, at + 1);
        }
    }
}

/// Notes that were pasted from a page may hold spaces, dashes and signs that only look right.
Result<void> check_characters(const Word& word) {
    if (std::all_of(word.text.begin(), word.text.end(), [](unsigned char c) { return c <= '~'; })) return {};
    const std::u32string characters = code_points(word.written);
    const char32_t stranger = *std::max_element(characters.begin(), characters.end());
    return failure(fmt::format("'{}' (U+{:04X}) is no part of a note; type plain spaces, '-', '#' and 'b'",
                               to_utf8(stranger), static_cast<std::uint32_t>(stranger)));
}

/// Reads the words of a sound, or of one part of some music.
class PartReader {
public:
    explicit PartReader(const PartKind& kind) : kind_(kind), octave_(kind.octave), style_(kind.style) {}

    void read(const Word& word, Critic& critic) {
        if (!start) start = word;
        if (steps_ > most_steps) return;
        if (const auto done = check_characters(word).and_then([&] { return interpret(word); }); !done) {
            critic.refuse(word, done.error());
        } else if (steps_ > most_steps) {
            critic.refuse(word,
                          fmt::format("this is longer than {} steps; shorten it, or use a larger 'pace'", most_steps));
            open_groups_.clear();
        }
    }

    void finish(Critic& critic) const {
        for (const Group& group : open_groups_) critic.refuse(group.bracket, "this '(' is never closed; add a ')'");
    }

    Notes notes;
    std::optional<Word> start;

private:
    struct Group {
        std::size_t first_note;
        Word bracket;
    };

    Result<void> interpret(const Word& word) {
        const std::string& text = word.text;
        const std::optional<std::size_t> closed = std::exchange(just_closed_, std::nullopt);
        if (text == "|") return {};
        if (text == ".") return add({.is_rest = true});
        if (text == "-") return hold();
        if (text == "(") return open_group(word);
        if (text == ")") return close_group();
        if (const auto times = text[0] == 'x' ? whole_number(text.substr(1)) : std::nullopt)
            return repeat(closed, *times);
        if (const auto drum = meaning_of(drums, text)) return add_drum(*drum);
        if (kind_.role == Role::drums)
            return failure(fmt::format("'{}' is not a drum; use kick, snare, hat or cymbal", word.written));
        if (const auto volume = meaning_of(volumes, text)) return restyle(&Style::volume, *volume);
        if (const auto tone = meaning_of(tones, text)) return restyle(&Style::tone, *tone);
        if (const auto fade = meaning_of(fades, text)) return restyle(&Style::fade, *fade);
        return add_note(word);
    }

    Result<void> add(const Note& note) {
        notes.push_back(note);
        ++steps_;
        return {};
    }

    Result<void> hold() {
        if (notes.empty() || (!open_groups_.empty() && open_groups_.back().first_note == notes.size())) {
            return failure("'-' holds the note before it, and there is none; for a silent step write '.'");
        }
        ++notes.back().steps;
        ++steps_;
        return {};
    }

    Result<void> open_group(const Word& bracket) {
        if (open_groups_.size() == deepest_nesting) {
            return failure(fmt::format("brackets can lie {} deep at most; close some first", deepest_nesting));
        }
        open_groups_.push_back({notes.size(), bracket});
        return {};
    }

    Result<void> close_group() {
        if (open_groups_.empty()) return failure("this ')' has no '(' before it");
        just_closed_ = open_groups_.back().first_note;
        open_groups_.pop_back();
        return {};
    }

    Result<void> repeat(std::optional<std::size_t> first_note, int times) {
        if (!first_note) return failure("put brackets round what should repeat, as in (C E G) x4");
        if (times < 1 || times > most_steps) return failure(fmt::format("repeat from 1 to {} times", most_steps));
        if (times == 1 || *first_note == notes.size()) return {};
        const Notes group(notes.begin() + static_cast<std::ptrdiff_t>(*first_note), notes.end());
        for (int round = 1; round < times && steps_ <= most_steps; ++round) {
            notes.insert(notes.end(), group.begin(), group.end());
            steps_ += steps_in(group);
        }
        return {};
    }

    Result<void> add_drum(const Note& drum) {
        if (kind_.role != Role::drums && kind_.role != Role::sound)
            return failure("drums go in a part of their own, after 'drums:'");
        return add(drum);
    }

    template <class Aspect>
    Result<void> restyle(Aspect Style::*aspect, Aspect value) {
        Style style = style_;
        style.*aspect = value;
        if (kind_.role == Role::bass && !std::is_same_v<Aspect, Volume>) {
            return failure("the bass has one smooth, steady tone; it can only be loud, medium or quiet");
        }
        if (style.tone == Tone::noise && kind_.role != Role::sound)
            return failure("in music, noise comes from the part 'drums:'");
        style_ = style;
        return {};
    }

    Result<void> add_note(const Word& word) {
        const std::string_view text = word.text;
        const std::size_t arrow = text.find('>');
        const auto first = read_pitch(text.substr(0, arrow), word);
        const auto last = !first || arrow == std::string_view::npos ? first : read_pitch(text.substr(arrow + 1), word);
        if (!last) return failure(last.error());
        return add({.pitch = *first, .end_pitch = *last, .style = style_});
    }

    Result<int> read_pitch(std::string_view text, const Word& word) {
        const std::size_t semitone = text.empty() ? std::string_view::npos : scale.find(text[0]);
        const char accidental = text.size() > 1 ? text[1] : ' ';
        const int shift = accidental == '#' ? 1 : accidental == 'b' ? -1 : 0;
        const std::string_view digits = text.substr(std::min<std::size_t>(shift == 0 ? 1 : 2, text.size()));
        const auto octave = digits.empty() ? octave_ : whole_number(digits);
        if (semitone == std::string_view::npos || !octave) {
            return failure(fmt::format("'{}' is not a note{}", word.written, suggest_term(word.text)));
        }
        const int pitch = (std::min(*octave, 99) - lowest_octave) * 12 + static_cast<int>(semitone) + shift;
        if (pitch < 0 || pitch > highest_pitch) {
            return failure(
                fmt::format("'{}' is too {}; notes go from C2 to B7", word.written, pitch < 0 ? "low" : "high"));
        }
        octave_ = *octave;
        return pitch;
    }

    const PartKind& kind_;
    int octave_;
    Style style_;
    int steps_ = 0;
    std::vector<Group> open_groups_;
    std::optional<std::size_t> just_closed_;  ///< the first note of the group that the last word closed
};

void check_lengths(const std::vector<PartReader>& readers, Critic& critic) {
    const auto longest = std::max_element(readers.begin(), readers.end(), [](const PartReader& a, const PartReader& b) {
        return steps_in(a.notes) < steps_in(b.notes);
    });
    const int most = steps_in(longest->notes);
    for (std::size_t part = 0; part < readers.size(); ++part) {
        const int steps = steps_in(readers[part].notes);
        if (steps == 0 || most % steps == 0) continue;
        critic.refuse(readers[part].start.value_or(Word{}),
                      fmt::format("the {} part has {} steps and the {} has {}, so they would drift apart; make them as "
                                  "long as each other, or one short enough to repeat exactly",
                                  part_kinds[part].name, steps, part_kinds[longest - readers.begin()].name, most));
        return;
    }
}

}  // namespace

int steps_in(const Notes& notes) {
    return std::accumulate(notes.begin(), notes.end(), 0, [](int sum, const Note& note) { return sum + note.steps; });
}

Notes read_sound(const front::Setting& notes, const Sources& sources, Diagnostics& diagnostics) {
    Critic critic(notes, sources, diagnostics);
    PartReader reader(sound_kind);
    each_word(notes.text, critic, [&](const Word& word) {
        if (!word.text.ends_with(':')) return reader.read(word, critic);
        critic.refuse(word, "a sound plays one note at a time; for several parts, declare it as 'music'");
    });
    reader.finish(critic);
    return reader.notes;
}

Parts read_music(const front::Setting& notes, const Sources& sources, Diagnostics& diagnostics) {
    std::vector<PartReader> readers(std::begin(part_kinds), std::end(part_kinds));
    PartReader* current = readers.data();
    Critic critic(notes, sources, diagnostics);
    each_word(notes.text, critic, [&](const Word& word) {
        if (!word.text.ends_with(':')) {
            if (current != nullptr) current->read(word, critic);
            return;
        }
        current = nullptr;
        for (std::size_t part = 0; part < readers.size(); ++part) {
            if (word.text == std::string(part_kinds[part].name) + ":") current = &readers[part];
        }
        if (current != nullptr) return;
        critic.refuse(word,
                      check_characters(word).has_value()
                          ? fmt::format("'{}' is not a part; use melody:, harmony:, bass: or drums:", word.written)
                          : check_characters(word).error());
    });
    Parts parts;
    for (std::size_t part = 0; part < readers.size(); ++part) {
        readers[part].finish(critic);
        parts[part] = readers[part].notes;
    }
    if (critic.is_content()) check_lengths(readers, critic);
    return parts;
}

}  // namespace pulo::assets
