// Playing a game on the VM.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pulo/game.hpp"
#include "pulo/inspection.hpp"
#include "pulo/keys.hpp"
#include "pulo/media.hpp"

namespace pulo {

/// Where a game stands.
enum class Status {
    at_tick,   ///< at the top of a tick, before its keys act
    waiting,   ///< for the next frame, inside a tick or before the first
    finished,  ///< its `main` has ended
    faulted,
};

struct Value {
    int number = 0;    ///< a `fixed` in 256ths; the first element of an array
    std::string text;  ///< as source code would say it: "-3", "0.5", "true", "angry", "[1,2,3]"
};

/// A play's whole state. It fits only plays of the `Game` that made it.
using Snapshot = std::vector<std::uint8_t>;

/// One play of a game. The same keys always give the same play.
class Play {
public:
    /// Runs the game up to its first tick or wait. `saved` is what `saved()` gave in an earlier play.
    explicit Play(Game game, std::string_view saved = {});
    Play(Play&& other) noexcept;
    Play& operator=(Play&& other) noexcept;
    ~Play();

    /// Holds the keys for one entry of a `Replay`: a tick, or two frames of an MPAGD game's menu, delay or key wait.
    Status step(Keys keys);
    /// Holds the keys until the game next waits for a frame or starts a tick.
    Status advance(Keys keys);
    /// Also holds these keys of a Spectrum's keyboard, for an MPAGD game, until told otherwise: capitals, digits,
    /// ' ', '\r', '^' for caps shift and '$' for symbol shift.
    void type(std::string_view spectrum_keys);
    /// The keys of a replay that would now do the same as typing those.
    Keys keys_for(std::string_view spectrum_keys) const;

    const Game& game() const;
    Status status() const;
    /// What went wrong, with the file, the line and a caret, if the status is `faulted`.
    std::string fault() const;
    /// The line that it waits at, such as "game.pulo:12", if the status is `waiting`.
    std::string waiting_place() const;

    /// How many have ended. `steps()` is also the entry of a `Replay` that comes next.
    std::uint64_t steps() const;
    std::uint64_t ticks() const;
    std::uint64_t frames() const;

    /// Empty if the game has no screen.
    Picture picture() const;
    /// Sound is made only while somebody listens.
    void listen(bool listening = true);
    /// The samples made since the last call.
    std::vector<std::int16_t> take_sound();

    /// Reads "score", "prices[2]", "shots[0].x" or "Hero.y", which belongs to the first living Hero.
    /// Gives nothing if there is no such variable, or no such actor is alive.
    std::optional<Value> read(std::string_view name) const;
    /// Whether the nth of `GameOptions::conditions` is true now.
    bool holds(std::size_t condition);
    /// The actors and tiles in view.
    Inspection inspect() const;
    /// An MPAGD game's state as one line of `pulo run --trace`. It needs `GameOptions::traced`.
    std::string trace() const;

    Snapshot snapshot() const;
    /// False, with nothing changed, if the snapshot was not made by a play of this game.
    bool restore(const Snapshot& snapshot);

    /// The `saved` variables by name, as text. Empty if the game has none.
    std::string saved() const;

    /// This play as it stands, but in an edited version of its game: variables and actors carry over by name.
    /// A play that is inside a tick goes on from the top of a tick.
    Play continued_in(Game edited) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace pulo
