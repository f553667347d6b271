#include "player/player.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "player/captures.hpp"
#include "player/controls.hpp"
#include "player/keeper.hpp"
#include "player/overlay.hpp"
#include "player/reloader.hpp"
#include "player/speaker.hpp"
#include "player/timeline.hpp"
#include "pulo/words.hpp"

namespace pulo::player {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// The longest that a key or a saved file goes unnoticed.
constexpr auto longest_sleep = 10ms;
/// After a longer hold-up the game does not race to catch up.
constexpr auto longest_lag = 100ms;
constexpr auto time_between_rewinds = 16ms;
/// Rewinding gets one step faster for each of these that the key is held.
constexpr auto rewind_speed_up = 1500ms;
constexpr auto notice_time = 3s;
constexpr auto time_between_saves = 1s;

class Player {
public:
    Player(const Options& options, Reloader& reloader, const Game& game)
        : options_(options),
          reloader_(reloader),
          keeper_(options),
          timeline_(game, keeper_.saved(), options.replay.value_or(Replay())),
          window_(timeline_.picture()),
          following_(options.replay.has_value()),
          muted_(options.mute) {}

    Ending run() {
        if (!window_.is_open()) {
            options_.show_messages(fmt::format("pulo: error: cannot open a window: {}\n", SDL_GetError()));
            return Ending::failed;
        }
        window_.set_full_screen(options_.full_screen);
        take_up_game();
        notify(following_ ? "A replay: any game key takes over" : "F1 lists the keys");
        while (!closing_) {
            for (SDL_Event event; SDL_PollEvent(&event) != 0;) handle(event);
            if (std::optional<Outcome<Game>> edited = reloader_.take_edit()) reload(std::move(*edited));
            pass_time();
            draw();
            const Clock::time_point soon = Clock::now() + longest_sleep;
            std::this_thread::sleep_until(is_moving() ? std::min(next_step_, soon) : soon);
        }
        keeper_.keep(timeline_.play());
        const bool recorded = options_.record.empty() || report(save_replay(timeline_, options_.game, options_.record));
        return recorded && timeline_.play().status() != Status::faulted ? Ending::closed : Ending::failed;
    }

private:
    const Game& game() const { return timeline_.play().game(); }
    bool is_playing() const { return !paused_ && !helping_ && errors_.empty() && !timeline_.has_ended(); }
    bool is_moving() const { return is_playing() || controls_.is_rewinding(); }

    void handle(const SDL_Event& event) {
        if (event.type == SDL_WINDOWEVENT || (event.type == SDL_MOUSEMOTION && inspecting_)) stale_ = true;
        if (const std::optional<Action> action = controls_.handle(event)) {
            act(*action);
            stale_ = true;
        }
    }

    void act(Action action) {
        switch (action) {
            case Action::help: helping_ = !helping_; break;
            case Action::pause: paused_ = !paused_; break;
            case Action::step_back: step_by_hand(false); break;
            case Action::step_forward: step_by_hand(true); break;
            case Action::inspect: inspecting_ = !inspecting_; break;
            case Action::restart: restart(); break;
            case Action::mute: toggle_sound(); break;
            case Action::save_replay: report(save_replay(timeline_, options_.game, capture_name(".keys"))); break;
            case Action::save_gif: report(save_last_seconds(timeline_, capture_name(".gif"))); break;
            case Action::save_screenshot: report(save_screenshot(timeline_, capture_name(".png"))); break;
            case Action::full_screen: window_.set_full_screen(!window_.is_full_screen()); break;
            case Action::escape: escape(); break;
            case Action::quit: closing_ = true; break;
        }
    }

    std::string capture_name(const std::string& extension) const { return unused_name(game().title(), extension); }

    void toggle_sound() {
        muted_ = !muted_;
        notify(muted_ ? "Sound off" : "Sound on");
    }

    void escape() {
        if (std::exchange(helping_, false)) return;
        closing_ = !window_.is_full_screen();
        window_.set_full_screen(false);
    }

    void restart() {
        keeper_.keep(timeline_.play());
        timeline_ = Timeline(game(), keeper_.saved(), options_.replay.value_or(Replay()));
        following_ = options_.replay.has_value();
        take_up_game();
    }

    void reload(Outcome<Game> edited) {
        options_.show_messages(edited.messages);
        errors_ = edited ? "" : edited.messages;
        stale_ = true;
        if (!edited) return;
        keeper_.keep(timeline_.play());
        reloader_.apply(std::move(*edited), timeline_);
        take_up_game();
        notify(edited.messages.empty() ? "Reloaded" : "Reloaded; the terminal shows warnings");
    }

    void take_up_game() {
        controls_.set_classic(game().is_classic());
        keeper_.settle(timeline_.play());
        options_.show_messages(timeline_.play().fault());
        next_step_ = Clock::now();
    }

    void pass_time() {
        const Clock::time_point now = Clock::now();
        if (!is_moving() || now - next_step_ > longest_lag) next_step_ = now;
        if (!controls_.is_rewinding()) rewinding_since_ = now;
        if (!is_playing()) controls_.take_input();
        while (is_moving() && next_step_ <= now) {
            if (controls_.is_rewinding()) {
                go_back(1 + static_cast<std::uint64_t>((now - rewinding_since_) / rewind_speed_up));
                next_step_ = now + time_between_rewinds;
            } else {
                next_step_ += go_on(following_);
            }
        }
        if (is_playing() && now >= next_save_) {
            keeper_.keep(timeline_.play());
            next_save_ = now + time_between_saves;
        }
    }

    void go_back(std::uint64_t steps) {
        timeline_.rewind_to(timeline_.now() - std::min(steps, timeline_.now()));
        stale_ = true;
    }

    /// Plays one step, and gives the time that it takes. A key of the user's always overrules the recorded ones.
    Clock::duration go_on(bool as_recorded) {
        const Input input = controls_.take_input();
        const std::uint64_t frames_before = timeline_.play().frames();
        if (as_recorded && timeline_.has_future() && input.keys == 0 && input.typed.empty()) {
            timeline_.redo();
        } else {
            timeline_.step(input);
            if (std::exchange(following_, false)) notify("The replay is over; you are playing");
        }
        const std::vector<std::int16_t> sound = timeline_.take_sound();
        if (!muted_ && !paused_) speaker_.play(sound);
        options_.show_messages(timeline_.play().fault());
        stale_ = true;
        const auto frames =
            std::max<std::int64_t>(1, static_cast<std::int64_t>(timeline_.play().frames() - frames_before));
        return Clock::duration(1s) * frames / game().frames_per_second();
    }

    void step_by_hand(bool forwards) {
        paused_ = true;
        if (!forwards) go_back(1);
        if (forwards && errors_.empty() && !timeline_.has_ended()) go_on(true);
    }

    void notify(std::string notice) {
        notice_ = std::move(notice);
        notice_ends_ = Clock::now() + notice_time;
        stale_ = true;
    }

    bool report(const Outcome<std::string>& capture) {
        options_.show_messages(capture ? *capture + "\n" : capture.messages);
        notify(capture ? *capture : capture.messages);
        return static_cast<bool>(capture);
    }

    /// Empty while the game just plays.
    std::string state() const {
        const Play& play = timeline_.play();
        if (!errors_.empty()) return "error";
        if (play.status() == Status::faulted) return fmt::format("fault in tick {}", play.ticks());
        if (controls_.is_rewinding()) return fmt::format("rewinding to tick {}", play.ticks());
        if (play.status() == Status::finished) return "finished";
        if (paused_ || helping_) return fmt::format("paused at tick {}", play.ticks());
        return "";
    }

    void draw() {
        if (!notice_.empty() && Clock::now() >= notice_ends_) notify("");
        const std::string now = state();
        if (!std::exchange(stale_, false) && now == shown_state_) return;
        shown_state_ = now;

        window_.begin(timeline_.picture());
        if (inspecting_) draw_inspector(window_, timeline_.play().inspect());
        if (!errors_.empty()) {
            draw_trouble(window_, errors_, "Mend it and save, and play goes on.");
        } else if (timeline_.play().status() == Status::faulted) {
            draw_trouble(window_, timeline_.play().fault(), "Hold Backspace to rewind, or mend it and save.");
        } else if (!notice_.empty() || !now.empty()) {
            draw_notice(window_, notice_.empty() || controls_.is_rewinding() ? now : notice_);
        }
        if (helping_) draw_help(window_, controls_.describe());
        window_.show();
        window_.set_title(terminal_safe(game().title()) + (now.empty() ? "" : " (" + now + ")"));
    }

    const Options& options_;
    Reloader& reloader_;
    Keeper keeper_;
    Timeline timeline_;
    Window window_;
    Controls controls_;
    Speaker speaker_;

    bool following_;  ///< a replay is being shown
    bool muted_;
    bool paused_ = false;
    bool helping_ = false;
    bool inspecting_ = false;
    bool closing_ = false;
    bool stale_ = true;   ///< the window needs drawing
    std::string errors_;  ///< of the game's files as they are now
    std::string notice_;
    std::string shown_state_;
    Clock::time_point next_step_;
    Clock::time_point next_save_;
    Clock::time_point notice_ends_;
    Clock::time_point rewinding_since_;
};

}  // namespace

Ending play(const Options& options) {
    Reloader reloader(options.source, options.game);
    const Outcome<Game> game = reloader.compile();
    options.show_messages(game.messages);
    if (!game) return Ending::failed;
    const Display display;
    if (!display.exists()) return Ending::no_display;
    return Player(options, reloader, *game).run();
}

}  // namespace pulo::player
