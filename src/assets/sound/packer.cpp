#include "assets/sound/packer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "assets/credits.hpp"
#include "assets/sound/notation.hpp"
#include "base/bytes.hpp"

namespace pulo::assets {
namespace {

/// As in lib/engine/sound.pulo.
enum NoteCode : std::uint8_t {
    rest_code = 0x60,
    style_code = 0x61,
    repeat_code = 0x62,
    end_code = 0x63,
    bend_code = 0x80,
    length_code = 0xE0,
};

constexpr int longest_length = 32;
constexpr int slowest_pace = 60;
constexpr std::size_t most_note_bytes = 16384;

std::uint8_t pitch_byte(int semitones) { return low_byte(semitones / 12 * 16 + semitones % 12); }

std::uint8_t style_byte(Style style) {
    return low_byte(static_cast<int>(style.volume) << 4 | static_cast<int>(style.tone) << 2 |
                    static_cast<int>(style.fade));
}

/// Turns one voice's notes into codes. Lengths are in 30ths of a second.
class VoiceWriter {
public:
    Bytes write(const Notes& notes, int pace, bool repeats) {
        for (std::size_t n = 0; n < notes.size() && codes_.size() <= most_note_bytes; ++n) {
            const Note& note = notes[n];
            const Note next = n + 1 < notes.size() || repeats ? notes[(n + 1) % notes.size()] : Note{.is_rest = true};
            const int length = note.steps * pace;
            // Without a gap, two steady notes of one pitch would sound like one.
            const bool needs_gap =
                note.style.fade == Fade::steady && !next.is_rest && next.pitch == note.end_pitch && length > 2;
            if (note.is_rest) {
                silence_ += length;
            } else {
                add_silence();
                add_note(note, needs_gap ? length - 1 : length);
                silence_ = needs_gap ? 1 : 0;
            }
        }
        add_silence();
        return codes_;
    }

private:
    void add_silence() { add_timed(rest_code, rest_code, std::exchange(silence_, 0)); }

    void add_note(const Note& note, int length) {
        if (note.style != style_) codes_.insert(codes_.end(), {style_code, style_byte(note.style)});
        style_ = note.style;
        if (note.pitch == note.end_pitch) {
            return add_timed(pitch_byte(note.pitch), bend_code | pitch_byte(note.pitch), length);
        }
        const auto pitch_at = [&](int time) {
            const double share = static_cast<double>(time) / std::max(length - 1, 1);
            return pitch_byte(note.pitch + static_cast<int>(std::lround((note.end_pitch - note.pitch) * share)));
        };
        for (int begin = 0, end = 0; begin < length; begin = end) {
            const std::uint8_t pitch = pitch_at(begin);
            while (end < length && pitch_at(end) == pitch) ++end;
            add_timed(begin == 0 ? pitch : bend_code | pitch, bend_code | pitch, end - begin);
        }
    }

    void add_timed(std::uint8_t code, std::uint8_t continuation, int length) {
        for (; length > 0; length -= longest_length, code = continuation) {
            const int piece = std::min(length, longest_length);
            if (piece != length_) codes_.push_back(low_byte(length_code + piece - 1));
            length_ = piece;
            codes_.push_back(code);
        }
    }

    Bytes codes_;
    std::optional<Style> style_;
    int length_ = 0;
    int silence_ = 0;  ///< that is not written yet
};

class SoundPacker {
public:
    SoundPacker(const Sources& sources, Diagnostics& diagnostics) : sources_(sources), diagnostics_(diagnostics) {}

    void add_sound(const front::Member& sound) {
        const Notes notes = read_sound(sound.settings.at("notes"), sources_, diagnostics_);
        check_for_notes(sound);
        sound_starts.push_back(add_voice(sound, notes, false));
    }

    void add_music(const front::Member& music) {
        const Parts parts = read_music(music.settings.at("notes"), sources_, diagnostics_);
        check_for_notes(music);
        const bool once = music.settings.at("once").number != 0;
        int longest = 0;
        for (const Notes& part : parts) longest = std::max(longest, steps_in(part));
        for (const Notes& part : parts) {
            Notes notes = part;
            const int rounds = once && !part.empty() ? longest / steps_in(part) : 1;
            for (int round = 1; round < rounds; ++round) notes.insert(notes.end(), part.begin(), part.end());
            music_starts.push_back(add_voice(music, notes, !once));
        }
    }

    /// Position 0 is a voice with nothing to play, which is what `none` has.
    Bytes codes = {end_code};
    std::vector<std::size_t> sound_starts = {0};
    std::vector<std::size_t> music_starts = {0, 0, 0, 0};

private:
    void check_for_notes(const front::Member& member) {
        if (!member.settings.at("notes").text.empty()) return;
        diagnostics_.warning(member.span, "this has no notes, so it is silent; add a line such as: notes \"C E G\"");
    }

    int pace_of(const front::Member& member) {
        const front::Setting& pace = member.settings.at("pace");
        if (pace.number >= 1 && pace.number <= slowest_pace) return static_cast<int>(pace.number);
        diagnostics_.error(pace.span, "'pace' is the length of a step in 30ths of a second; make it from 1 to {}",
                           slowest_pace);
        return 1;
    }

    std::size_t add_voice(const front::Member& member, const Notes& notes, bool repeats) {
        if (notes.empty() || codes.size() > most_note_bytes) return 0;
        const auto [known, is_new] =
            starts_.try_emplace({VoiceWriter().write(notes, pace_of(member), repeats), repeats}, codes.size());
        const std::size_t start = known->second;
        if (!is_new) return start;
        codes.insert(codes.end(), known->first.first.begin(), known->first.first.end());
        const auto position = static_cast<std::int64_t>(start);
        if (repeats) {
            codes.insert(codes.end(), {repeat_code, low_byte(position), high_byte(position)});
        } else {
            codes.push_back(end_code);
        }
        if (codes.size() > most_note_bytes) {
            diagnostics_.error(member.span, "with this, the sounds and music take more than {} bytes; shorten them",
                               most_note_bytes);
        }
        return start;
    }

    const Sources& sources_;
    Diagnostics& diagnostics_;
    std::map<std::pair<Bytes, bool>, std::size_t> starts_;  ///< so that a part that two tunes share is stored once
};

}  // namespace

std::string pack_sound(const front::Catalogue& catalogue, const Sources& sources, Diagnostics& diagnostics) {
    SoundPacker packer(sources, diagnostics);
    PuloText text;
    for (const auto& [family, members] : catalogue.families) {
        for (const front::Member& member : members) {
            const std::size_t before = packer.codes.size();
            if (family == "sound") packer.add_sound(member);
            if (family == "music") packer.add_music(member);
            const std::size_t bytes = packer.codes.size() - before;
            if (bytes > 0) credit(text, {"sound", member.name.empty() ? family : member.name, bytes});
        }
    }
    text.table("packed_notes", "u8", packer.codes);

    const auto frames_per_tick = catalogue.settings.find("frames_per_tick");
    const bool ticks_every_frame = frames_per_tick != catalogue.settings.end() && frames_per_tick->second.number == 1;
    const auto mix = [](std::uint16_t sum, std::uint8_t code) { return low_word(sum * 33 + code); };
    text.constant("notes_checksum", std::accumulate(packer.codes.begin(), packer.codes.end(), std::uint16_t{0}, mix),
                  "u16");
    text.truth("has_sound", packer.codes.size() > 1);
    text.constant("ticks_per_sound_step", ticks_every_frame ? 2 : 1);
    text.table("sound_start", "u16", packer.sound_starts);
    text.table("music_start", "u16", packer.music_starts);
    return text.text();
}

}  // namespace pulo::assets
