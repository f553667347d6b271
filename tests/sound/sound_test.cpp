// Listens to each machine: to the host's samples, the beeper's edges, and the sound chips' registers.
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "assets/sound/packer.hpp"
#include "support/game_boy.hpp"
#include "support/programs.hpp"
#include "support/spectrum.hpp"
#include "targets/host/synthesiser.hpp"
#include "vm/machine.hpp"

namespace pulo::support {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr int sample_rate = 48000;
constexpr std::size_t samples_in_a_tick = sample_rate / 30;

front::Packer sound_packer(Files& /*files*/, Sources& sources, Diagnostics& diagnostics) {
    return [&](const front::Catalogue& catalogue) {
        return front::Packed{assets::pack_sound(catalogue, sources, diagnostics)};
    };
}

MemoryFiles game(const std::string& declarations, const std::string& each_tick) {
    constexpr const char* pattern = R"({}
        use sound
        function main() {{
            start_sound()
            for time in 0 until 30000 {{
                begin_tick()
                {}
                step_sound()
                repeat 2 {{ wait_frame_with_sound() }}
            }}
        }})";
    return MemoryFiles({{"game.pulo", fmt::format(fmt::runtime(pattern), declarations, each_tick)}});
}

MemoryFiles one_sound(const std::string& notes, int pace) {
    return game(fmt::format("sound test {{\nnotes \"{}\"\npace {}\n}}", notes, pace), "if time == 0 { play(test) }");
}

MemoryFiles one_tune(const std::string& notes, const std::string& settings = "pace 1") {
    return game(fmt::format("music test {{\nnotes \"\"\"\n{}\n\"\"\"\n{}\n}}", notes, settings),
                "if time == 0 { play_music(test) }");
}

/// C2 to B7.
std::string every_note() {
    std::string notes;
    for (int octave = 2; octave <= 7; ++octave) notes += fmt::format("C{} C# D Eb E F F# G Ab A Bb B ", octave);
    return notes;
}

double cents_off(double hertz, int semitones_above_c2) {
    return std::abs(1200 * std::log2(hertz / 440) - 100 * (semitones_above_c2 - 33));
}

double frequency_of(const std::vector<double>& rises) {
    return static_cast<double>(rises.size() - 1) / (rises.back() - rises.front());
}

/// Leaves out waves that are far from the median, since mGBA's output has a gap now and then.
double usual_frequency_of(const std::vector<double>& rises) {
    std::vector<double> periods;
    for (std::size_t n = 1; n < rises.size(); ++n) periods.push_back(rises[n] - rises[n - 1]);
    std::sort(periods.begin(), periods.end());
    const double median = periods.at(periods.size() / 2);
    std::erase_if(periods, [&](double period) { return std::abs(period - median) > 1.5 / sample_rate; });
    return static_cast<double>(periods.size()) / std::accumulate(periods.begin(), periods.end(), 0.0);
}

struct Recording {
    std::vector<std::int16_t> samples;
    /// For each voice, a word for each tick: its pitch in hexadecimal, after "-" if it is held, or "." for silence.
    std::array<std::string, 5> voices;
};

Recording record(MemoryFiles files, int ticks) {
    const vm::Program program = build_for_host(files, sound_packer);
    vm::Machine machine(program);
    targets::host::Synthesiser synthesiser(program, sample_rate);
    Recording recording;
    std::array<int, 5> notes{};
    machine.run();
    for (int tick = 0; tick < ticks; ++tick) {
        while (machine.run() == vm::Stop::frame) synthesiser.render(machine.memory(), 60, recording.samples);
        for (std::size_t voice = 0; voice < notes.size() && program.find_variable("lib.voice_notes") != nullptr;
             ++voice) {
            const auto read = [&](const char* name) { return machine.read(*program.find_variable(name), voice); };
            const bool is_held = std::exchange(notes[voice], read("lib.voice_notes")) == read("lib.voice_notes");
            recording.voices[voice] += read("lib.voice_style") == 0
                                           ? ". "
                                           : fmt::format("{}{:02x} ", is_held ? "-" : "", read("lib.voice_pitch"));
        }
    }
    return recording;
}

template <class Console, class... Options>
std::unique_ptr<Console> start(MemoryFiles files, Target target, Options... options) {
    const Built built = build_program(files, target, sound_packer);
    if (!built.error.empty()) throw std::runtime_error(built.error);
    return std::make_unique<Console>(built.product.file, parse_symbols(built.product.symbols), options...);
}

std::string messages(MemoryFiles files) { return build_program(files, Target::gb, sound_packer).error; }

TEST(Notation, HasHoldsRestsSlidesAndRepeats) {
    EXPECT_EQ(record(one_sound("c4 d- . | Bb3 (E5 .)x2 C4>D#4--- // F", 1), 15).voices[4],
              "20 22 -22 . 1a 34 . 34 . 20 -21 -22 -23 . . ");
    EXPECT_EQ(record(one_sound("C4 C", 3), 7).voices[4], "20 -20 . 20 -20 -20 . ");
    EXPECT_THAT(record(one_sound("C4 -", 40), 81).voices[4], testing::EndsWith("-20 -20 . "));
}

TEST(Notation, JoinsAndRepeatsParts) {
    const std::string notes = "melody: C D\nBASS:C2 G\n\tdrums: kick\nmelody: E F";
    EXPECT_THAT(
        record(one_tune(notes), 6).voices,
        ElementsAre("30 32 34 35 30 32 ", ". . . . . . ", "00 07 00 07 00 07 ", "00 00 00 00 00 00 ", ". . . . . . "));
    EXPECT_EQ(record(one_tune(notes, "pace 1\nonce"), 6).voices[2], "00 07 00 07 . . ");
}

TEST(Notation, PointsAtEachMistake) {
    const std::string all =
        messages(one_tune("melody: C H4 C9\nbass: thin - (C\ndrums: C\nlead: C\nharmony: fadin ) x2"));
    for (const char* const message :
         {":3:11: error: 'H4' is not a note", ":3:14: error: 'C9' is too high", ":4:7: error: the bass has one",
          ":4:12: error: '-' holds", ":4:14: error: this '(' is never closed", ":5:8: error: 'C' is not a drum",
          ":6:1: error: 'lead:' is not a part", "did you mean 'fading'?", ":7:16: error: this ')'",
          ":7:18: error: put brackets"}) {
        EXPECT_THAT(all, HasSubstr(message));
    }
    EXPECT_THAT(messages(one_sound("C Q", 1)), HasSubstr(":2:10: error: 'Q' is not a note"));
    EXPECT_THAT(messages(one_sound("C \u2014 D", 1)),
                HasSubstr(":2:10: error: '\u2014' (U+2014) is no part of a note"));
    EXPECT_THAT(messages(one_sound(std::string(65, '(') + "C", 1)), HasSubstr("64 deep"));
    EXPECT_THAT(messages(one_sound("C", 0)), HasSubstr("from 1 to 60"));
    EXPECT_THAT(messages(one_sound("((C)x4000)x4000", 1)), HasSubstr("longer than 4096 steps"));
    EXPECT_THAT(messages(one_tune("C D E\nbass: C D")), HasSubstr("the bass part has 2 steps and the melody has 3"));
}

TEST(Sequencer, KeepsPrioritiesAndDoesNotRestartMusic) {
    const Recording recording = record(game(R"(
        sound small { notes "C4 D" }
        sound large {
            notes "C5 D E"
            priority 1
        }
        music tune {
            notes "C6 D E F G"
            pace 1
        })",
                                            R"(
        if time == 1 { play(large) } else if time < 3 or time == 5 { play(small) }
        if time < 3 { play_music(tune) }
        if time == 4 { stop_music() })"),
                                       7);
    EXPECT_EQ(recording.voices[4], "20 30 32 34 . 20 22 ");
    EXPECT_EQ(recording.voices[0], "40 42 44 45 . . . ");
}

TEST(Synthesiser, PlaysEveryNoteInTune) {
    for (const char* const part : {"melody: steady ", "bass: "}) {
        const std::vector<std::int16_t> samples = record(one_tune(part + every_note(), "pace 3"), 72 * 3).samples;
        for (std::size_t note = 0; note < 72; ++note) {
            std::vector<double> rises;
            for (std::size_t n = note * 3 * samples_in_a_tick + 200; n < (note + 1) * 3 * samples_in_a_tick; ++n) {
                if (samples[n - 1] < 0 && samples[n] >= 0) rises.push_back(static_cast<double>(n) / sample_rate);
            }
            EXPECT_LT(cents_off(frequency_of(rises), static_cast<int>(note)), 2) << part << note;
        }
    }
}

TEST(Synthesiser, NeitherClicksNorClips) {
    const std::vector<std::int16_t> smooth = record(one_tune("bass: loud C2 . G quiet C3 . ."), 12).samples;
    for (std::size_t n = 1; n < smooth.size(); ++n) ASSERT_LT(std::abs(smooth[n] - smooth[n - 1]), 200) << n;
    EXPECT_EQ(smooth.back(), 0);

    const std::string all = "loud buzzy steady C3\nharmony: loud buzzy steady C3\nbass: loud C3\ndrums: snare";
    const std::vector<std::int16_t> loudest = record(one_tune(all), 30).samples;
    EXPECT_THAT(*std::max_element(loudest.begin(), loudest.end()),
                testing::AllOf(testing::Gt(15000), testing::Lt(32767)));
}

TEST(Synthesiser, PlaysBeepsThatRiseAndEnd) {
    const std::string source =
        "use beeper\nfunction main() {\nbegin_tick()\nbeep(100)\nloop {\nrepeat 2 { wait_frame() }\nbegin_tick()\n}\n}";
    const std::vector<std::int16_t> samples = record(MemoryFiles({{"game.pulo", source}}), 4).samples;
    std::vector<std::size_t> rises;
    for (std::size_t n = 1; n < samples.size(); ++n) {
        if (samples[n - 1] < 0 && samples[n] >= 0) rises.push_back(n);
    }
    ASSERT_GT(rises.size(), 40);
    EXPECT_GT(rises[1] - rises[0], 3 * (rises[39] - rises[38]));
    EXPECT_EQ(samples.back(), 0);
}

TEST(GameBoySound, PlaysEveryNoteInTune) {
    const auto console =
        start<GameBoy>(one_tune(every_note() + "\nharmony: " + every_note() + "\nbass: " + every_note()), Target::gb);
    ASSERT_TRUE(console->run_tick());
    for (int note = 0; note < 72; ++note) {
        ASSERT_TRUE(console->run_tick());
        std::map<int, int> registers;
        for (const GameBoy::SoundWrite& write : console->take_sound_writes()) registers[write.address] = write.value;
        for (const int low : {0xFF13, 0xFF18, 0xFF1D}) {
            const int period = 2048 - (registers.at(low) | (registers.at(low + 1) & 7) << 8);
            EXPECT_LT(cents_off(131072.0 / period, note), note < 48 ? 7 : 25) << note;
        }
    }
}

TEST(GameBoySound, EveryPartIsHeardAtItsPitchAndThenStops) {
    const std::pair<const char*, int> parts[] = {
        {"melody: steady A4", 33}, {"harmony: steady E6", 52}, {"bass: G2", 7}, {"drums: cymbal", -1}};
    for (const auto& [notes, pitch] : parts) {
        const auto console = start<GameBoy>(one_tune(notes, "pace 15\nonce"), Target::gb);
        ASSERT_TRUE(console->run_tick());
        console->listen(8, sample_rate);
        console->take_sound_writes();
        const std::vector<std::int16_t> heard = console->listen(18, sample_rate);
        const auto [lowest, highest] = std::minmax_element(heard.begin() + 2000, heard.end());
        EXPECT_GT(*highest - *lowest, 500) << notes;
        std::vector<double> rises;
        const int middle = (*lowest + *highest) / 2;
        for (std::size_t n = 2000; n < heard.size(); ++n) {
            if (heard[n - 1] < middle && heard[n] >= middle) rises.push_back(static_cast<double>(n) / sample_rate);
        }
        EXPECT_TRUE(console->take_sound_writes().empty()) << "the driver must leave a held note alone";
        if (pitch >= 0) {
            EXPECT_LT(cents_off(usual_frequency_of(rises), pitch), 20) << notes;
        }

        const std::vector<std::int16_t> after = console->listen(30, sample_rate);
        const auto [least, most] = std::minmax_element(after.end() - 4000, after.end());
        EXPECT_LT(*most - *least, 50) << notes;
    }
}

TEST(GameBoySound, LendsTheHarmonysChannelToASound) {
    const auto console =
        start<GameBoy>(game("sound blip { notes \"C -\" }\nmusic tune {\nnotes \"harmony: C\"\npace 1\n}",
                            "play_music(tune)\nif time == 1 { play(blip) }"),
                       Target::gb);
    std::vector<int> volumes;
    ASSERT_TRUE(console->run_tick());
    for (int tick = 0, volume = 0; tick < 5; ++tick) {
        ASSERT_TRUE(console->run_tick());
        for (const GameBoy::SoundWrite& write : console->take_sound_writes())
            volume = write.address == 0xFF17 ? write.value >> 4 : volume;
        volumes.push_back(volume);
    }
    EXPECT_THAT(volumes, ElementsAre(5, 14, 14, 0, 5));
}

/// The times at which the speaker goes high, in seconds.
std::vector<double> speaker_rises(Spectrum& spectrum) {
    std::vector<double> rises;
    for (const Spectrum::PortWrite& write : spectrum.take_port_writes()) {
        if (write.port % 2 == 0 && (write.value & 0x10) != 0) rises.push_back(static_cast<double>(write.time) / 3.5e6);
    }
    return rises;
}

TEST(SpectrumSound, TheBeeperIsInTuneAndCostsNoTime) {
    const auto spectrum = start<Spectrum>(one_sound(every_note() + "noise C5", 1), Target::zx);
    ASSERT_TRUE(spectrum->run_tick());
    for (int note = 0; note <= 72; ++note) {
        const Counters before = spectrum->counters();
        ASSERT_TRUE(spectrum->run_tick());
        EXPECT_EQ((spectrum->counters() - before).frames, 2);
        EXPECT_LT((spectrum->counters() - before).busy, 3000);
        std::vector<double> rises = speaker_rises(*spectrum);
        ASSERT_FALSE(rises.empty());
        std::erase_if(rises, [last = rises.back()](double time) { return time < last - 0.012; });
        if (note >= 24 && note < 72) {
            EXPECT_LT(cents_off(frequency_of(rises), note), 20) << note;
        }
    }
    ASSERT_TRUE(spectrum->run_tick());
    EXPECT_TRUE(speaker_rises(*spectrum).empty());
}

TEST(SpectrumSound, TheAyIsInTuneAndLeavesTheBeeperAlone) {
    const std::string notes = every_note() + "\nbass: " + every_note() + "\nharmony: C\ndrums: . snare";
    const auto spectrum = start<Spectrum>(one_tune(notes), Target::zx, SpectrumOptions{.sound_chip = true});
    const auto& registers = spectrum->sound_registers();
    ASSERT_TRUE(spectrum->run_tick());
    for (int note = 0; note < 72; ++note) {
        ASSERT_TRUE(spectrum->run_tick());
        for (const std::size_t channel : {0U, 2U}) {
            const int period = registers[channel * 2] | registers[channel * 2 + 1] << 8;
            EXPECT_LT(cents_off(1773400.0 / 16 / period, note), note < 48 ? 8 : 30) << note;
            EXPECT_GT(registers[8 + channel], 10);
        }
        EXPECT_EQ(registers[7], note % 2 == 0 ? 0b111000 : 0b101010);
    }
    EXPECT_TRUE(speaker_rises(*spectrum).empty());
}

TEST(SpectrumSound, BeepsGoOnFromFrameToFrame) {
    const std::string source = "use beeper\nfunction main() {\nbeep(100)\nloop { wait_frame_with_sound() }\n}";
    const auto spectrum = start<Spectrum>(MemoryFiles({{"game.pulo", source}}), Target::zx);
    spectrum->run_frames(20);
    const std::vector<double> rises = speaker_rises(*spectrum);
    EXPECT_NEAR(static_cast<double>(rises.size()), 50, 3);
    EXPECT_NEAR(rises.back() - rises.front(), 0.075, 0.005);
}

}  // namespace
}  // namespace pulo::support
