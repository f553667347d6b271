#include "search/difference.hpp"

#include <algorithm>
#include <cstring>

namespace pulo::search {
namespace {

/// A difference is the state's size, and then runs: how many bytes are as in the base, how many are not, and those.
using Count = std::uint32_t;
constexpr std::size_t shortest_gap = 2 * sizeof(Count);

void put_number(Bytes& bytes, Count number) {
    const auto* first = reinterpret_cast<const std::uint8_t*>(&number);
    bytes.insert(bytes.end(), first, first + sizeof number);
}

Count take_number(ByteView& bytes) {
    Count number = 0;
    std::memcpy(&number, bytes.data(), sizeof number);
    bytes = bytes.subspan(sizeof number);
    return number;
}

}  // namespace

Bytes difference(ByteView base, ByteView state) {
    const auto agrees_at = [&](std::size_t at) {
        return at + shortest_gap <= std::min(base.size(), state.size()) &&
               std::memcmp(&base[at], &state[at], shortest_gap) == 0;
    };
    Bytes packed;
    put_number(packed, static_cast<Count>(state.size()));
    for (std::size_t at = 0; at < state.size();) {
        const std::size_t same_from = at;
        while (agrees_at(at)) at += shortest_gap;
        const std::size_t changed_from = at;
        while (at < state.size() && !agrees_at(at)) at = std::min(at + shortest_gap, state.size());
        put_number(packed, static_cast<Count>(changed_from - same_from));
        put_number(packed, static_cast<Count>(at - changed_from));
        packed.insert(packed.end(), state.data() + changed_from, state.data() + at);
    }
    packed.shrink_to_fit();
    return packed;
}

void apply_difference(ByteView base, ByteView packed, Bytes& state) {
    state.assign(base.begin(), base.end());
    state.resize(take_number(packed));
    for (std::size_t at = 0; !packed.empty();) {
        at += take_number(packed);
        const auto changed = take_number(packed);
        std::copy_n(packed.data(), changed, state.data() + at);
        packed = packed.subspan(changed);
        at += changed;
    }
}

}  // namespace pulo::search
