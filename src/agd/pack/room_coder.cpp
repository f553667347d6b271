// Finds the cheapest way to cut each room into runs under the present codes, fits the codes to those runs, and
// repeats.
#include "agd/pack/room_coder.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <map>

#include "agd/pack/prefix_code.hpp"

namespace pulo::agd {
namespace {

/// Where a run's cells come from. The library has the same list.
enum Source : std::uint8_t {
    new_block,
    same_block,
    background,
    above,
    two_left,
    two_above,
    above_right,
    above_left,
    three_left,
    four_left,
    after_left,
    after_above,
    source_count,
};

/// How far up and to the left each source lies.
constexpr std::array<std::pair<int, int>, source_count> offsets{
    {{0, 0}, {0, 1}, {0, 0}, {1, 0}, {0, 2}, {2, 0}, {1, -1}, {1, 1}, {0, 3}, {0, 4}, {0, 1}, {1, 0}}};

constexpr std::size_t length_classes = 8;
constexpr std::size_t longest_run = 254;
// Guesses in bits: before there are codes, and for a symbol that the last round did not use.
constexpr int first_run_cost = 5;
constexpr int first_block_cost = 4;
constexpr int unseen_cost = 14;
/// What the library's code grows by, to read the sources `after_left` and `after_above`.
constexpr std::size_t successor_code_bytes = 24;

struct Run {
    Source source = new_block;
    std::uint8_t length = 1;

    /// The length's top bit is part of the run's code, and this many more follow.
    int extra_bits() const { return static_cast<int>(std::bit_width(length)) - 1; }
    std::size_t symbol() const { return source * length_classes + static_cast<std::size_t>(extra_bits()); }
};

/// For each cell, the longest run from each source that starts there.
using Reaches = std::vector<std::array<std::uint8_t, source_count>>;

std::uint8_t commonest(const std::vector<int>& counts) {
    return low_byte(std::max_element(counts.begin(), counts.end()) - counts.begin());
}

class RoomCoder {
public:
    RoomCoder(const std::vector<Bytes>& rooms, std::size_t width, std::size_t block_count, bool use_successors)
        : rooms_(rooms),
          width_(width),
          block_count_(block_count),
          run_costs_(source_count * length_classes, first_run_cost),
          block_costs_(block_count, first_block_cost) {
        std::vector<int> counts(block_count);
        for (const Bytes& room : rooms) {
            for (const std::uint8_t block : room) ++counts[block];
        }
        background_ = commonest(counts);
        if (!use_successors) return;
        learn_successors(1, width);
        learn_successors(width, 1);
    }

    CodedRooms run(int rounds) {
        std::vector<Reaches> reaches;
        reaches.reserve(rooms_.size());
        for (const Bytes& room : rooms_) reaches.push_back(find_reaches(room));
        while (true) {
            std::vector<std::vector<Run>> cuts;
            std::vector<int> run_counts(run_costs_.size());
            std::vector<int> block_counts(block_count_);
            for (std::size_t room = 0; room < rooms_.size(); ++room) {
                cuts.push_back(cut(rooms_[room], reaches[room]));
                each_run(rooms_[room], cuts.back(), [&](Run run, std::uint8_t block) {
                    ++run_counts[run.symbol()];
                    if (run.source == new_block) ++block_counts[block];
                });
            }
            const PrefixCode run_code(run_counts);
            const PrefixCode block_code(block_counts);
            if (--rounds == 0) return write(cuts, run_code, block_code);
            adopt_costs(run_code, run_costs_);
            adopt_costs(block_code, block_costs_);
        }
    }

private:
    template <class Visit>
    static void each_run(const Bytes& room, const std::vector<Run>& runs, const Visit& visit) {
        std::size_t cell = 0;
        for (const Run run : runs) {
            visit(run, room[cell]);
            cell += run.length;
        }
    }

    static void adopt_costs(const PrefixCode& code, std::vector<int>& costs) {
        for (std::size_t symbol = 0; symbol < costs.size(); ++symbol) {
            costs[symbol] = code.length(symbol) > 0 ? code.length(symbol) : unseen_cost;
        }
    }

    /// What most often comes `back` cells after each block, where no neighbour would have told.
    void learn_successors(std::size_t back, std::size_t other_back) {
        std::vector<std::vector<int>> counts(block_count_, std::vector<int>(block_count_));
        for (const Bytes& room : rooms_) {
            for (std::size_t cell = back; cell < room.size(); ++cell) {
                const bool is_told = room[cell] == room[cell - back] || room[cell] == background_ ||
                                     (cell >= other_back && room[cell] == room[cell - other_back]);
                if (!is_told) ++counts[room[cell - back]][room[cell]];
            }
        }
        for (const std::vector<int>& followers : counts) successors_.push_back(commonest(followers));
    }

    /// How many cells back the source lies, or 0 if that is beside the room. Only a repeat runs on from line to line.
    std::size_t distance_back(std::size_t source, std::size_t cell) const {
        if (source == same_block) return 1;
        const auto [up, left] = offsets[source];
        const int width = static_cast<int>(width_);
        const int column = static_cast<int>(cell % width_) - left;
        return column >= 0 && column < width ? static_cast<std::size_t>(up * width + left) : 0;
    }

    Reaches find_reaches(const Bytes& room) const {
        const std::size_t sources = successors_.empty() ? after_left : source_count;
        Reaches reaches(room.size() + 1);
        for (std::size_t cell = room.size(); cell-- > 0;) {
            const auto extend = [&](std::size_t source, std::size_t by) {
                reaches[cell][source] = static_cast<std::uint8_t>(std::min(by + 1, longest_run));
            };
            extend(new_block, reaches[cell + 1][same_block]);
            if (room[cell] == background_) extend(background, reaches[cell + 1][background]);
            for (std::size_t source = same_block; source < sources; ++source) {
                const std::size_t back = distance_back(source, cell);
                if (back == 0 || back > cell) continue;
                std::uint8_t expected = room[cell - back];
                if (source >= after_left) expected = successors_[(source - after_left) * block_count_ + expected];
                if (expected == room[cell]) extend(source, reaches[cell + 1][source]);
            }
        }
        return reaches;
    }

    /// The shortest path through the room. A run is tried at its longest, a little shorter, and very short.
    std::vector<Run> cut(const Bytes& room, const Reaches& reaches) const {
        constexpr int few = 3;
        std::vector<int> cost_from(room.size() + 1);
        std::vector<Run> best(room.size());
        for (std::size_t cell = room.size(); cell-- > 0;) {
            cost_from[cell] = std::numeric_limits<int>::max();
            for (std::size_t source = 0; source < source_count; ++source) {
                const int reach = reaches[cell][source];
                const int block_cost = source == new_block ? block_costs_[room[cell]] : 0;
                for (int length = reach; length > 0;
                     length = length > reach - few ? length - 1 : std::min(length - 1, 1)) {
                    const Run run{static_cast<Source>(source), low_byte(length)};
                    const int cost =
                        run_costs_[run.symbol()] + run.extra_bits() + block_cost + cost_from[cell + run.length];
                    if (cost >= cost_from[cell]) continue;
                    cost_from[cell] = cost;
                    best[cell] = run;
                }
            }
        }
        std::vector<Run> runs;
        for (std::size_t cell = 0; cell < room.size(); cell += best[cell].length) runs.push_back(best[cell]);
        return runs;
    }

    void renumber(const PrefixCode& block_code, CodedRooms& coded) const {
        coded.blocks = block_code.symbols();
        for (std::size_t block = 0; block < block_count_; ++block) {
            if (block_code.length(block) == 0) coded.blocks.push_back(static_cast<std::uint8_t>(block));
        }
        Bytes renumbered(block_count_);
        for (std::size_t at = 0; at < block_count_; ++at) renumbered[coded.blocks[at]] = static_cast<std::uint8_t>(at);
        coded.background = renumbered[background_];
        for (std::size_t table = 0; table < successors_.size(); table += block_count_) {
            for (const std::uint8_t block : coded.blocks) {
                coded.successors.push_back(renumbered[successors_[table + block]]);
            }
        }
    }

    CodedRooms write(const std::vector<std::vector<Run>>& cuts, const PrefixCode& run_code,
                     const PrefixCode& block_code) const {
        const Bytes plain_bit_totals{0, 0, 0, 0, 0, 0, 0, 255};  // no code ends before the last entry, where all do
        CodedRooms coded{.code_totals = plain_bit_totals, .runs = run_code.symbols()};
        renumber(block_code, coded);
        coded.first_run_total = coded.code_totals.size();
        coded.code_totals.insert(coded.code_totals.end(), run_code.totals().begin(), run_code.totals().end());
        coded.first_block_total = coded.code_totals.size();
        coded.code_totals.insert(coded.code_totals.end(), block_code.totals().begin(), block_code.totals().end());
        std::map<Bytes, int> starts;
        for (std::size_t room = 0; room < rooms_.size(); ++room) {
            BitWriter out;
            each_run(rooms_[room], cuts[room], [&](Run run, std::uint8_t block) {
                run_code.write(run.symbol(), out);
                out.write(run.length, run.extra_bits());
                if (run.source == new_block) block_code.write(block, out);
            });
            const auto [start, is_new] = starts.try_emplace(out.bytes(), static_cast<int>(coded.bits.size()));
            if (is_new) coded.bits.insert(coded.bits.end(), out.bytes().begin(), out.bytes().end());
            coded.starts.push_back(start->second);
            coded.sizes.push_back(is_new ? out.bytes().size() : 0);
        }
        return coded;
    }

    const std::vector<Bytes>& rooms_;
    std::size_t width_;
    std::size_t block_count_;
    std::uint8_t background_ = 0;
    Bytes successors_;
    std::vector<int> run_costs_;
    std::vector<int> block_costs_;
};

}  // namespace

CodedRooms code_rooms(const std::vector<Bytes>& rooms, std::size_t width, std::size_t block_count, bool thorough) {
    constexpr int thorough_rounds = 4;
    CodedRooms plain = RoomCoder(rooms, width, block_count, false).run(thorough ? thorough_rounds : 1);
    if (!thorough) return plain;
    CodedRooms learnt = RoomCoder(rooms, width, block_count, true).run(thorough_rounds);
    return learnt.size() + successor_code_bytes < plain.size() ? learnt : plain;
}

}  // namespace pulo::agd
