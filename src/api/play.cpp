#include "pulo/play.hpp"

#include <cstring>
#include <utility>

#include "api/carry_over.hpp"
#include "api/compiled_game.hpp"
#include "api/inspect.hpp"
#include "api/pictures.hpp"
#include "base/text.hpp"
#include "runtime/saved.hpp"

namespace pulo {
namespace {

/// Ends a snapshot, so that one from another game, or a damaged one, is never given to the VM.
using Seal = std::size_t;

Seal seal_of(ByteView state, const Game& game) {
    return std::hash<std::string_view>()(as_text(state)) ^ game.compiled().fingerprint;
}

}  // namespace

struct Play::State {
    Game game;
    runtime::Session session;
};

Play::Play(Game game, std::string_view saved) {
    runtime::Session session = game.compiled().start(saved);
    state_ = std::make_unique<State>(State{std::move(game), std::move(session)});
}

Play::Play(Play&& other) noexcept = default;
Play& Play::operator=(Play&& other) noexcept = default;
Play::~Play() = default;

Status Play::step(Keys keys) {
    state_->session.step(keys);
    return status();
}

Status Play::advance(Keys keys) {
    state_->session.advance(keys);
    return status();
}

void Play::type(std::string_view spectrum_keys) { state_->session.type(spectrum_keys); }

Keys Play::keys_for(std::string_view spectrum_keys) const {
    const runtime::Session& session = state_->session;
    return session.canvas() ? session.canvas()->equivalent_keys(session.machine(), spectrum_keys) : 0;
}

const Game& Play::game() const { return state_->game; }

Status Play::status() const {
    switch (state_->session.clock().stop) {
        case vm::Stop::tick: return Status::at_tick;
        case vm::Stop::frame: return Status::waiting;
        case vm::Stop::finished: return Status::finished;
        default: return Status::faulted;
    }
}

std::string Play::fault() const {
    return status() == Status::faulted ? game().compiled().describe(state_->session.machine().fault()) : "";
}

std::string Play::waiting_place() const {
    if (status() != Status::waiting) return "";
    const Span span = game().compiled().place_in(state_->session.machine().trace_of_wait());
    if (span.file == FileId::none) return "";
    const Location at = game().compiled().sources.locate(span);
    return fmt::format("{}:{}", printable(at.file), at.line);
}

std::uint64_t Play::steps() const { return state_->session.clock().steps; }
std::uint64_t Play::ticks() const { return state_->session.clock().ticks; }
std::uint64_t Play::frames() const { return state_->session.clock().frames; }

Picture Play::picture() const { return api::to_picture(state_->session.picture()); }

void Play::listen(bool listening) { state_->session.listen(listening ? sample_rate : 0); }

std::vector<std::int16_t> Play::take_sound() { return std::exchange(state_->session.sound(), {}); }

std::optional<Value> Play::read(std::string_view name) const {
    return game().compiled().variables.read(state_->session.machine(), name);
}

bool Play::holds(std::size_t condition) {
    const std::vector<const vm::Entry*>& conditions = game().compiled().conditions;
    return condition < conditions.size() && state_->session.machine().call(*conditions[condition]).value_or(0) != 0;
}

Inspection Play::inspect() const { return api::inspect(game().compiled().variables, state_->session); }

std::string Play::trace() const {
    const runtime::Session& session = state_->session;
    if (!session.canvas() || !game().compiled().options.traced) return "";
    return session.canvas()->trace_line(session.machine(), ticks());
}

Snapshot Play::snapshot() const {
    Snapshot snapshot;
    state_->session.save(snapshot);
    const Seal seal = seal_of(snapshot, game());
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(&seal);
    snapshot.insert(snapshot.end(), bytes, bytes + sizeof seal);
    return snapshot;
}

bool Play::restore(const Snapshot& snapshot) {
    Seal seal = 0;
    if (snapshot.size() <= sizeof seal) return false;
    const ByteView state = ByteView(snapshot).first(snapshot.size() - sizeof seal);
    std::memcpy(&seal, &snapshot[state.size()], sizeof seal);
    if (seal != seal_of(state, game())) return false;
    state_->session.restore(state);
    return true;
}

std::string Play::saved() const { return runtime::write_saved(state_->session.machine()); }

Play Play::continued_in(Game edited) const {
    Play next(std::move(edited), saved());
    api::carry_over(game().compiled(), state_->session, next.game().compiled(), next.state_->session);
    return next;
}

}  // namespace pulo
