#include "api/carry_over.hpp"

#include <algorithm>

#include "pulo/keys.hpp"

namespace pulo::api {
namespace {

using Meaning = front::Variable::Format;

/// The library redraws whatever the edit may have changed when it finds this set.
constexpr std::string_view reloaded_flag = "lib.reloaded";

/// An MPAGD game may have menus before its first tick. Each of these keys is tapped in turn.
void tap_through_menus(runtime::Session& session) {
    constexpr Keys taps[] = {0, key::one,   0, key::jump, 0, key::two,  0, key::three, 0, key::four, 0, key::action,
                             0, key::start, 0, key::up,   0, key::down, 0, key::left,  0, key::right};
    constexpr std::size_t steps_a_tap = 3;
    constexpr std::size_t most_steps = 5000;
    for (std::size_t step = 0; step < most_steps && session.clock().stop == vm::Stop::frame; ++step) {
        session.step(taps[step / steps_a_tap % std::size(taps)]);
    }
}

bool same_bytes(ByteView a, ByteView b) { return std::equal(a.begin(), a.end(), b.begin(), b.end()); }

class Carrier {
public:
    Carrier(const vm::Machine& from, vm::Machine& to, std::size_t actor_slots)
        : from_(from), to_(to), actor_slots_(actor_slots), old_start_(from.program()), new_start_(to.program()) {}

    void carry(const Variable& old, const Variable& now) {
        const std::size_t count = std::min(old.place->length, now.place->length);
        for (std::size_t at = 0; at < count; ++at) {
            const std::uint16_t value = convert(old, now, number_in(from_, old, at));
            const int old_start = old.meaning.field_start.value_or(number_in(old_start_, old, at));
            const int new_start = now.meaning.field_start.value_or(new_start_.read(*now.place, at));
            to_.write(*now.place, at, value == convert(old, now, old_start) ? low_word(new_start) : value);
        }
    }

    /// An actor's variable that the old game did not have.
    void start_field(const Variable& now) {
        for (std::size_t at = 0; at < now.place->length; ++at)
            to_.write(*now.place, at, low_word(*now.meaning.field_start));
    }

private:
    std::uint16_t convert(const Variable& old, const Variable& now, int number) const {
        const Meaning was = old.meaning.format;
        const Meaning is = now.meaning.format;
        if (was == Meaning::named && is == Meaning::named)
            return renumber(old.meaning.names, now.meaning.names, number);
        if (was == Meaning::address && is == Meaning::address) return relocate(low_word(number));
        if (is == Meaning::named || is == Meaning::address || (is == Meaning::actor && was != is)) return 0;
        if (is == Meaning::actor && static_cast<std::size_t>(number) >= actor_slots_) return 0;
        if (is == Meaning::truth) return number != 0 ? 1 : 0;
        if (was != Meaning::fixed && is == Meaning::fixed) return low_word(number * 256);
        if (was == Meaning::fixed && is != Meaning::fixed) return low_word(number >> 8);
        return low_word(number);
    }

    /// One that has been renamed, or never had a name, keeps its number unless another has moved into it.
    static std::uint16_t renumber(const std::vector<std::string>& old, const std::vector<std::string>& now,
                                  int number) {
        const auto id = static_cast<std::size_t>(number);
        if (id >= old.size()) return low_word(number);
        const auto found = std::find(now.begin(), now.end(), old[id]);
        if (!old[id].empty() && found != now.end()) return low_word(found - now.begin());
        if (id >= now.size()) return 0;
        const bool taken = !now[id].empty() && std::find(old.begin(), old.end(), now[id]) != old.end();
        return taken ? 0 : low_word(number);
    }

    /// A view into a constant follows its contents, if the new game still has them, and otherwise its name.
    std::uint16_t relocate(std::uint16_t address) const {
        for (const vm::Variable& old : from_.program().variables) {
            const std::uint32_t within = address - old.offset;
            if (within >= from_.bytes(old).size()) continue;
            for (const vm::Variable& now : to_.program().variables) {
                const bool both_constant = old.constant && now.constant && now.offset < vm::address_space;
                if (both_constant && same_bytes(from_.bytes(old), to_.bytes(now))) return low_word(now.offset + within);
            }
            if (const vm::Variable* now = to_.program().find_variable(old.name)) return low_word(now->offset + within);
        }
        return address;
    }

    const vm::Machine& from_;
    vm::Machine& to_;
    std::size_t actor_slots_;  ///< in the new game
    vm::Machine old_start_;
    vm::Machine new_start_;
};

}  // namespace

void carry_over(const CompiledGame& old_game, const runtime::Session& from, const CompiledGame& new_game,
                runtime::Session& to) {
    if (from.clock().ticking && from.clock().stop != vm::Stop::finished) {
        tap_through_menus(to);
        Carrier carrier(from.machine(), to.machine(), new_game.variables.actor_slots());
        for (const auto& [name, now] : new_game.variables.all()) {
            const Variable* old = old_game.variables.find(name);
            if (old != nullptr && !old->place->constant && !now.place->constant) carrier.carry(*old, now);
            if (old == nullptr && now.meaning.field_start) carrier.start_field(now);
        }
        if (const Variable* flag = new_game.variables.find(reloaded_flag)) to.machine().write(*flag->place, 0, 1);
    }
    to.take_counts(from.clock());
}

}  // namespace pulo::api
