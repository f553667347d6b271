// The browser's player, compiled to WebAssembly: the same session as in a window, with the page as its devices.
#include <algorithm>
#include <optional>
#include <utility>

#include "input/input.hpp"
#include "runtime/saved.hpp"
#include "runtime/session.hpp"

#define PULO_IMPORT(name) extern "C" __attribute__((import_module("page"), import_name(#name)))
#define PULO_EXPORT(name) extern "C" __attribute__((export_name(#name)))

PULO_IMPORT(show_picture) void show_picture(const void* rgba, int width, int height);
PULO_IMPORT(play_sound) void play_sound(const std::int16_t* samples, std::size_t count);
PULO_IMPORT(store_saved) void store_saved(const char* text, std::size_t size);
PULO_IMPORT(show_fault) void show_fault(const char* text, std::size_t size);

namespace pulo::web {

/// A slow machine catches up by this many frames at most, and otherwise plays slower.
constexpr double most_frames_at_once = 4;
/// The display's clock jitters. Frames start half way through their time, so that jitter neither drops nor doubles one.
constexpr double starting_phase = 0.5;

class Player {
public:
    explicit Player(vm::Program program) : program_(std::move(program)), session_(program_) {
        keyboard_.set_classic(session_.canvas().has_value());
    }

    /// False if the saved values are damaged.
    bool start(std::string_view saved) {
        runtime::load_saved(session_.machine(), saved);
        loaded_ = saved;
        saved_ = runtime::write_saved(session_.machine());
        session_.start();
        return saved.empty() || runtime::parse_saved(saved).has_value();
    }

    /// The keys of the gamepads and the touch screen. One counts for a whole step, however short the press was.
    void hold(Keys keys) {
        keyboard_.tap(keys & ~buttons_);
        buttons_ = keys;
    }

    void pass_time(double seconds) {
        frames_due_ = std::min(frames_due_ + seconds * runtime::frames_per_second(program_),
                               most_frames_at_once + starting_phase);
        if (frames_due_ < 1 || has_shown_the_end_) return;
        for (; frames_due_ >= 1; frames_due_ -= 1) run_frame();
        present();
        has_shown_the_end_ = session_.has_ended();
    }

    runtime::Session& session() { return session_; }
    input::Keyboard& keyboard() { return keyboard_; }

private:
    /// A tick that never waits for a frame takes one all the same, as in a window.
    void run_frame() {
        const bool was_at_tick = session_.clock().stop == vm::Stop::tick;
        if (advance() == vm::Stop::tick && !was_at_tick) advance();
    }

    vm::Stop advance() {
        if (step_ != session_.clock().steps) {
            const input::Input input = keyboard_.take();
            step_ = session_.clock().steps;
            step_keys_ = input.keys | buttons_;
            session_.type(input.typed);
        }
        return session_.advance(step_keys_);
    }

    void present() {
        const assets::Image picture = session_.picture();
        if (picture.width > 0) show_picture(picture.pixels.data(), picture.width, picture.height);
        if (!session_.sound().empty()) play_sound(session_.sound().data(), session_.sound().size());
        session_.sound().clear();
        std::string saved = runtime::write_saved(session_.machine());
        if (saved != saved_) {
            const std::string text = runtime::updated_save(loaded_, saved);
            store_saved(text.data(), text.size());
        }
        saved_ = std::move(saved);
        if (session_.clock().stop == vm::Stop::fault) {
            const std::string& message = session_.machine().fault().message;
            show_fault(message.data(), message.size());
        }
    }

    vm::Program program_;
    runtime::Session session_;
    std::string loaded_;
    std::string saved_;
    double frames_due_ = starting_phase;
    bool has_shown_the_end_ = false;
    std::optional<std::uint64_t> step_;
    input::Keyboard keyboard_;
    Keys buttons_ = 0;
    Keys step_keys_ = 0;
};

}  // namespace pulo::web

using pulo::web::Player;

/// Memory into which the page writes what it passes.
PULO_EXPORT(reserve) std::uint8_t* reserve(std::size_t size) { return new std::uint8_t[size]; }

PULO_EXPORT(open_game) Player* open_game(const std::uint8_t* bytes, std::size_t size) {
    std::optional<pulo::vm::Program> program = pulo::vm::deserialise({bytes, size});
    return program ? new Player(std::move(*program)) : nullptr;
}

PULO_EXPORT(start) bool start(Player* player, const char* saved, std::size_t size) {
    return player->start({saved, size});
}
PULO_EXPORT(is_classic) bool is_classic(Player* player) { return player->session().canvas().has_value(); }
PULO_EXPORT(listen) void listen(Player* player, int sample_rate) { player->session().listen(sample_rate); }
PULO_EXPORT(pass_time) void pass_time(Player* player, double seconds) { player->pass_time(seconds); }

/// The code is a `KeyboardEvent`'s. Gives whether the game has a use for the key.
PULO_EXPORT(press_key) bool press_key(Player* player, const char* code, std::size_t size, char32_t label) {
    return player->keyboard().press(pulo::input::place_named({code, size}), label);
}
PULO_EXPORT(release_key) void release_key(Player* player, const char* code, std::size_t size) {
    player->keyboard().release(pulo::input::place_named({code, size}));
}
PULO_EXPORT(release_keys) void release_keys(Player* player) { player->keyboard().release_all(); }

/// Bit n of `pressed` is button n of a standard gamepad.
PULO_EXPORT(keys_of_gamepad) pulo::Keys keys_of_gamepad(std::uint32_t pressed, double across, double down) {
    pulo::Keys keys = pulo::input::keys_of_stick(across, down);
    for (const pulo::input::Button& button : pulo::input::gamepad_buttons) {
        if ((pressed >> button.number & 1) != 0) keys |= button.keys;
    }
    return keys;
}
PULO_EXPORT(hold) void hold(Player* player, pulo::Keys keys) { player->hold(keys); }

/// A hash of the whole state, which is equal wherever the same keys were played.
PULO_EXPORT(state_hash) std::uint32_t state_hash(Player* player) {
    pulo::Bytes snapshot;
    player->session().save(snapshot);
    return pulo::runtime::stable_hash(pulo::as_text(snapshot));
}
