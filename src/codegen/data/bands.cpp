#include "codegen/data/bands.hpp"

#include <algorithm>
#include <set>

namespace pulo::codegen {
namespace {

using Rows = std::vector<std::size_t>;

class BandMaker {
public:
    BandMaker(const ir::Module& module, const Layout& layout, const Traffic& traffic)
        : module_(module), layout_(layout), traffic_(traffic) {
        for (const Indexing& indexing : traffic.indexings) add_indexing(indexing);
    }

    std::vector<Band> run(Rows rows, std::size_t longest) {
        std::ranges::stable_sort(rows, std::greater(), [&](std::size_t row) { return together_[row][row]; });
        free_ = {rows.begin(), rows.end()};
        std::vector<Band> bands;
        for (const std::size_t seed : rows) {
            if (free_.contains(seed)) bands.push_back(appraise(in_order(grow(seed, longest))));
        }
        return bands;
    }

private:
    /// Of very many rows, each is paired only with those declared near it.
    void add_indexing(const Indexing& indexing) {
        constexpr std::size_t reach = 64;
        const std::vector<std::pair<std::size_t, float>> rows(indexing.rows.begin(), indexing.rows.end());
        for (std::size_t at = 0; at < rows.size(); ++at) {
            const auto [row, worth] = rows[at];
            indexings_of_[row].push_back(&indexing);
            for (std::size_t other = at - std::min(at, reach); other < std::min(rows.size(), at + reach + 1); ++other)
                together_[row][rows[other].first] += std::min(worth, rows[other].second);
        }
    }

    bool may_join(std::size_t seed, std::size_t other) const {
        constexpr int widest = 128;
        const auto is_movable = [&](std::size_t row) {
            return module_.globals[layout_.rows[row].part.global].alignment <= 1;
        };
        const Row& first = layout_.rows[seed];
        const Row& second = layout_.rows[other];
        return first.size == second.size && first.stride == second.stride && first.size <= widest && is_movable(seed) &&
               is_movable(other);
    }

    /// Keeps adding the row that is most often used with those in the band.
    Rows grow(std::size_t seed, std::size_t longest) {
        Rows band;
        std::map<std::size_t, float> pull{{seed, 0}};
        while (!pull.empty() && band.size() < longest) {
            const auto best = std::ranges::max_element(pull, {}, [](const auto& entry) { return entry.second; });
            band.push_back(best->first);
            free_.erase(best->first);
            pull.erase(best);
            for (const auto& [other, worth] : together_[band.back()]) {
                if (free_.contains(other) && may_join(seed, other)) pull[other] += worth;
            }
        }
        return band;
    }

    float pull_between(std::size_t one, std::size_t other) const {
        const auto found = traffic_.steps_between.find(std::minmax(one, other));
        return found == traffic_.steps_between.end() ? 0 : found->second;
    }

    /// Turns round any stretch whose ends would then have better neighbours, until there is none.
    Rows in_order(Rows rows) const {
        const auto link = [&](std::ptrdiff_t left, std::ptrdiff_t right) {
            return left < 0 || right >= std::ssize(rows) ? 0 : pull_between(rows.begin()[left], rows.begin()[right]);
        };
        for (std::ptrdiff_t at = 1; at < std::ssize(rows); ++at) {
            const auto pull = [&](std::size_t row) { return pull_between(rows.begin()[at - 1], row); };
            std::iter_swap(rows.begin() + at, std::ranges::max_element(rows.begin() + at, rows.end(), {}, pull));
        }
        for (bool gained = true; gained;) {
            gained = false;
            for (std::ptrdiff_t first = 0; first < std::ssize(rows); ++first) {
                for (std::ptrdiff_t last = first + 1; last < std::ssize(rows); ++last) {
                    const float now = link(first - 1, first) + link(last, last + 1);
                    if (link(first - 1, last) + link(first, last + 1) <= now * 1.001F) continue;
                    std::reverse(rows.begin() + first, rows.begin() + last + 1);
                    gained = true;
                }
            }
        }
        return rows;
    }

    /// An index that is not a counter takes a sum to reach a band that is not at the start of its pages.
    Band appraise(Rows rows) const {
        constexpr float sum = 3;
        Band band{std::move(rows)};
        const Row& first = layout_.rows[band.rows[0]];
        std::set<const Indexing*> users;
        for (const std::size_t row : band.rows)
            users.insert(indexings_of_.at(row).begin(), indexings_of_.at(row).end());
        for (const Indexing* user : users) {
            const Indexing& indexing = *user;
            float most = 0;
            float all = 0;
            for (const std::size_t row : band.rows) {
                const auto found = indexing.rows.find(row);
                most = std::max(most, found == indexing.rows.end() ? 0 : found->second);
                all += found == indexing.rows.end() ? 0 : found->second;
            }
            band.gain_together += sum * (all - most);
            band.gain_at_start += indexing.is_counter ? 0.1F * most : sum * most + 0.5F * (all - most);
            const bool ends_with_row = indexing.is_counter && indexing.last == first.size && first.stride == 1;
            if (ends_with_row) band.gain_at_end += sum * indexing.last_worth;
        }
        return band;
    }

    const ir::Module& module_;
    const Layout& layout_;
    const Traffic& traffic_;
    std::map<std::size_t, std::map<std::size_t, float>> together_;
    std::map<std::size_t, std::vector<const Indexing*>> indexings_of_;
    std::set<std::size_t> free_;
};

}  // namespace

std::vector<Band> form_bands(const ir::Module& module, const Layout& layout, const Traffic& traffic,
                             const std::vector<std::size_t>& rows, std::size_t longest) {
    return BandMaker(module, layout, traffic).run(rows, longest);
}

}  // namespace pulo::codegen
