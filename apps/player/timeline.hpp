// A play that can go backwards, and through edits of its game.
//
// It keeps all the input, and a snapshot now and then. Any other moment is played again from the snapshot before it,
// in the version of the game that was running then, and is carried over into the newest version.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <string>

#include "input/input.hpp"
#include "pulo/play.hpp"

namespace pulo::player {

using input::Input;

class Timeline {
public:
    /// `future` is input that `redo` will play.
    explicit Timeline(Game game, const std::string& saved = {}, Replay future = {});

    const Play& play() const { return play_; }
    std::uint64_t now() const { return play_.steps(); }
    std::uint64_t earliest() const { return keyframes_.front().step; }
    bool has_ended() const { return play_.status() == Status::finished || play_.status() == Status::faulted; }
    bool has_future() const { return now() < keys_.length(); }

    /// Plays one step, in place of whatever future there was.
    void step(const Input& input);
    /// Plays one step as it was played before.
    void redo();
    /// Goes back to that step, or as near as it can.
    void rewind_to(std::uint64_t step);
    /// Goes on in this version of the game. After a fault, it goes on from just before it.
    void edit(Game game);

    Picture picture();
    std::vector<std::int16_t> take_sound() { return play_.take_sound(); }
    /// The present moment, in the version of the game that led to it.
    Play as_played() const { return replayed_to(now()); }
    /// From the start until now.
    Replay keys() const;
    /// Shows each step since `first` again, without going anywhere.
    void review(std::uint64_t first, const std::function<void(const Play&)>& visit) const;

private:
    struct Keyframe {
        std::uint64_t step;
        Game game;
        Snapshot snapshot;
    };

    void keep_keyframe();
    void feed(Play& play) const;
    std::deque<Keyframe>::const_iterator keyframe_before(std::uint64_t step) const;
    Play replayed_to(std::uint64_t step) const;
    static Play resume(const Keyframe& keyframe);

    Game game_;
    Play play_;
    bool just_carried_over_ = false;
    Replay keys_;
    Replay portable_keys_;                        ///< with what was typed as keys too
    std::map<std::uint64_t, std::string> typed_;  ///< by the step at which it changed
    std::deque<Keyframe> keyframes_;
};

}  // namespace pulo::player
