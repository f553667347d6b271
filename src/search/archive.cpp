#include "search/archive.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/table.hpp"
#include "search/difference.hpp"

namespace pulo::search {
namespace {

// In percent of all choices.
constexpr unsigned share_of_streaks = 80;
constexpr unsigned share_of_newest_scene = 70;
/// In the order of `Pool`. Streaks are chosen apart from scenes.
constexpr std::array<std::size_t, pool_count> pool_weights{4, 4, 2, 1, 0};

constexpr int candidates_drawn = 4;
constexpr std::size_t overhead_of_an_entry = 128;

/// Any of them, but the last one is as likely as the two before it together, or the four before those.
std::size_t recent_place(std::size_t count, Dice& dice) {
    const std::size_t reach = std::size_t{1} << dice.below(std::bit_width(count) + 1);
    return count - 1 - dice.below(std::min(reach, count));
}

/// The least tried of a few, of which half are recent.
template <class Item>
Item& choose_little_tried(const std::vector<Item*>& items, Dice& dice, bool all_recent) {
    Item* best = nullptr;
    for (int draw = 0; draw < candidates_drawn; ++draw) {
        Item* item = items[all_recent || draw % 2 == 0 ? recent_place(items.size(), dice) : dice.below(items.size())];
        if (best == nullptr || item->tries < best->tries) best = item;
        if (all_recent) break;
    }
    ++best->tries;
    return *best;
}

}  // namespace

const Entry* Archive::find(Hash key) const {
    const auto found = entries_.find(key);
    return found == entries_.end() ? nullptr : &found->second;
}

std::uint32_t Archive::add_trail(Footprint from, Path keys) {
    bytes_ += sizeof(Trail) + keys.capacity() * sizeof(Keys);
    trails_.push_back({from, std::move(keys)});
    return static_cast<std::uint32_t>(trails_.size() - 1);
}

Archive::Scene& Archive::scene_for(const Discovery& discovery) {
    const auto [found, is_new] = scenes_.try_emplace(discovery.sight.scene);
    Scene& scene = found->second;
    if (is_new) {
        scene.id = discovery.sight.scene;
        scene.base = discovery.state;
        scenes_in_order_.push_back(&scene);
    }
    if (discovery.sight.has_hero && !std::exchange(scene.has_hero, true)) newest_with_hero_ = &scene;
    return scene;
}

bool Archive::add(const Discovery& discovery, std::uint32_t trail) {
    Scene& scene = scene_for(discovery);
    const auto [found, is_new] = entries_.try_emplace(discovery.key);
    Entry& entry = found->second;
    if (!is_new && entry.steps <= discovery.steps) return false;

    bytes_ -= entry.state.size();
    entry = {
        difference(scene.base, discovery.state), &scene.base, {trail, discovery.along}, discovery.steps, entry.tries};
    bytes_ += entry.state.size();
    if (!is_new) return false;

    bytes_ += overhead_of_an_entry;
    longest_ = std::max(longest_, discovery.steps);
    file_under({mix(discovery.sight.scene, 0), Pool::calm}, scene, entry);
    for (const Fact& fact : discovery.sight.facts) {
        // A cell's busy facts do not outlast a shorter way into it.
        if (fact.pool != Pool::busy || (discovery.key != discovery.sight.cell && !knows(fact)))
            file_under(fact, scene, entry);
    }
    longest_streak_ = std::max(longest_streak_, discovery.sight.streak);
    if (discovery.sight.has_hero && &scene == newest_with_hero_) widen_frontier(discovery.sight);
    return true;
}

void Archive::widen_frontier(const Sight& sight) {
    const int x = static_cast<std::int16_t>(sight.hero_place >> 16);
    const int y = static_cast<std::int16_t>(sight.hero_place);
    const Frontier old =
        frontier_ && frontier_->scene == sight.scene ? *frontier_ : Frontier{sight.scene, 0, x, y, x, y};
    frontier_ = {sight.scene,
                 newest_with_hero_->pools[index(Pool::hero)].size(),
                 std::min(old.left, x),
                 std::min(old.top, y),
                 std::max(old.right, x),
                 std::max(old.bottom, y)};
}

void Archive::file_under(const Fact& fact, Scene& scene, Entry& entry) {
    const auto [found, is_new] = groups_.try_emplace(fact.hash);
    if (is_new) (fact.pool == Pool::streak ? streaks_ : scene.pools[index(fact.pool)]).push_back(&found->second);
    found->second.entries.push_back(&entry);
    bytes_ += 2 * sizeof(void*) + (is_new ? overhead_of_an_entry : 0);
}

const std::vector<Archive::Group*>& Archive::choose_pool(Dice& dice) const {
    if (!streaks_.empty() && dice.chance(share_of_streaks)) return streaks_;
    const bool newest = newest_with_hero_ != nullptr && dice.chance(share_of_newest_scene);
    const Scene& scene = newest ? *newest_with_hero_ : *scenes_in_order_[recent_place(scenes_in_order_.size(), dice)];
    const std::size_t heaviest = *std::max_element(pool_weights.begin(), pool_weights.end());
    while (true) {
        const std::size_t pool = dice.below(pool_count);
        if (!scene.pools[pool].empty() && dice.below(heaviest) < pool_weights[pool]) return scene.pools[pool];
    }
}

const Entry& Archive::choose(Dice& dice) {
    const std::vector<Group*>& pool = choose_pool(dice);
    return choose_little_tried(choose_little_tried(pool, dice, &pool == &streaks_).entries, dice, false);
}

Path Archive::path_to(Footprint footprint) const {
    Path path;
    for (; footprint.trail != 0; footprint = trails_[footprint.trail].from) {
        const Path& keys = trails_[footprint.trail].keys;
        path.insert(path.end(), keys.rend() - footprint.along, keys.rend());
    }
    std::reverse(path.begin(), path.end());
    return path;
}

}  // namespace pulo::search
