#include "pulo/keys.hpp"

#include <algorithm>
#include <charconv>

#include "api/disk.hpp"
#include "api/messages.hpp"
#include "base/text.hpp"

namespace pulo {
namespace {

/// In the order of their bits.
constexpr std::string_view key_letters = "LRUDABC1234";
constexpr std::uint64_t longest_run = 1'000'000'000;
/// Some ten hours of play, even if the keys change at every tick.
constexpr std::size_t largest_keys_file = std::size_t{8} << 20;

/// 0 if there is none.
char32_t first_character(std::string_view text) {
    constexpr std::size_t longest_utf8_character = 4;
    return code_points(text.substr(0, longest_utf8_character))[0];
}

std::string describe(char32_t character) {
    return fmt::format("'{}' (U+{:04X})", to_utf8(character), std::uint32_t{character});
}

/// Reads one line at a time, a word at a time.
class KeysReader {
public:
    KeysReader(std::string_view text, FileId file, Diagnostics& diagnostics)
        : text_(text), file_(file), diagnostics_(diagnostics) {}

    Replay read() {
        Replay replay;
        for (; at_ < text_.size() && !diagnostics_.is_full(); ++at_) {
            read_line(replay);
            at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
        }
        return replay;
    }

private:
    void read_line(Replay& replay) {
        const std::string_view count_word = next_word();
        if (count_word.empty()) return;
        std::uint64_t count = 0;
        const auto [end, error] = std::from_chars(count_word.data(), count_word.data() + count_word.size(), count);
        if (error != std::errc() || end != count_word.data() + count_word.size() || count > longest_run) {
            const char32_t stranger = first_character(text_.substr(static_cast<std::size_t>(end - text_.data())));
            diagnostics_.error(span_of(count_word),
                               "a line starts with a count of ticks, from 0 to {}, as in '20 RA'{}", longest_run,
                               stranger > 0x7F ? "; " + describe(stranger) + " is not a plain digit" : "");
            return;
        }
        std::string_view word = next_word();
        if (word.empty()) diagnostics_.error(span_of(word), "the keys are missing; write '-' for none");
        Keys keys = 0;
        for (; !word.empty() && !diagnostics_.is_full(); word = next_word()) keys |= read_keys(word);
        replay.add(keys, count);
    }

    Keys read_keys(std::string_view word) {
        Keys keys = 0;
        for (std::size_t at = 0; at < word.size() && word != "-"; ++at) {
            const std::size_t bit = lower_letters_.find(lower_case(word.substr(at, 1)));
            if (bit == std::string_view::npos) {
                diagnostics_.error(span_of(word.substr(at)),
                                   "{} is not a key; use L R U D A B C 1 2 3 4, or '-' alone for none",
                                   describe(first_character(word.substr(at))));
                break;
            }
            keys |= static_cast<Keys>(1 << bit);
        }
        return keys;
    }

    /// The bytes in the blank that stands here. A byte-order mark and a web page's no-break space count as blanks.
    std::size_t blank_length() const {
        static constexpr std::string_view blanks[] = {" ", "\t", "\u00A0", "\uFEFF", "\u3000"};
        for (const std::string_view blank : blanks) {
            if (text_.substr(at_).starts_with(blank)) return blank.size();
        }
        return 0;
    }

    /// Empty at a comment or the end of the line.
    std::string_view next_word() {
        while (const std::size_t length = blank_length()) at_ += length;
        const std::size_t start = at_;
        const std::string_view enders = "#\r\n";
        while (at_ < text_.size() && blank_length() == 0 && enders.find(text_[at_]) == std::string_view::npos) ++at_;
        return text_.substr(start, at_ - start);
    }

    Span span_of(std::string_view word) const {
        const auto begin = static_cast<std::uint32_t>(word.data() - text_.data());
        return {file_, begin, begin + static_cast<std::uint32_t>(word.size())};
    }

    std::string_view text_;
    FileId file_;
    Diagnostics& diagnostics_;
    std::size_t at_ = 0;
    std::string lower_letters_ = lower_case(key_letters);
};

}  // namespace

Outcome<Replay> Replay::parse(std::string_view text, const std::string& name) {
    if (text.size() > largest_keys_file) {
        return api::refuse("'{}' is larger than {} MB, which is the limit", name, largest_keys_file >> 20);
    }
    Sources sources;
    Diagnostics diagnostics;
    const FileId file = sources.add({name, name, std::string(text)});
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        diagnostics.error({file}, "this file is in UTF-16; save it as UTF-8");
        return api::Refusal{diagnostics.render(sources)};
    }
    Replay replay = KeysReader(text, file, diagnostics).read();
    if (diagnostics.has_errors()) return api::Refusal{diagnostics.render(sources)};
    return {std::move(replay)};
}

Outcome<Replay> Replay::load(const std::string& path) {
    const Result<std::string> text = api::read_whole_file(api::to_path(path), largest_keys_file);
    if (!text) return api::refuse("cannot read '{}': {}", path, text.error());
    return parse(*text, path);
}

std::string Replay::text() const {
    std::string text;
    std::uint64_t start = 0;
    for (const Run& run : runs_) {
        std::string letters;
        for (std::size_t bit = 0; bit < key_letters.size(); ++bit) {
            if ((run.keys >> bit & 1) != 0) letters += key_letters[bit];
        }
        while (start < run.end) {
            const std::uint64_t count = std::min(run.end - start, longest_run);
            text += fmt::format("{} {}\n", count, letters.empty() ? "-" : letters);
            start += count;
        }
    }
    return text;
}

Keys Replay::at(std::uint64_t step) const {
    const auto run = std::partition_point(runs_.begin(), runs_.end(), [&](const Run& one) { return one.end <= step; });
    return run == runs_.end() ? 0 : run->keys;
}

std::uint64_t Replay::length() const { return runs_.empty() ? 0 : runs_.back().end; }

void Replay::add(Keys keys, std::uint64_t count) {
    if (count == 0) return;
    if (runs_.empty() || runs_.back().keys != keys) runs_.push_back({length(), keys});
    runs_.back().end += count;
}

void Replay::resize(std::uint64_t steps) {
    while (length() > steps) {
        const Keys keys = runs_.back().keys;
        runs_.pop_back();
        if (length() < steps) add(keys, steps - length());
    }
    add(0, steps - length());
}

}  // namespace pulo
