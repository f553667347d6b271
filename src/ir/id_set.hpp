#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "base/table.hpp"

namespace pulo::ir {

/// A set of ids, one bit each. It grows as needed.
template <class Id>
class IdSet {
public:
    bool contains(Id id) const { return (word(index(id) / word_bits) & bit(id)) != 0; }
    bool empty() const {
        return std::all_of(words_.begin(), words_.end(), [](std::uint64_t bits) { return bits == 0; });
    }

    /// True if it was not there before.
    bool insert(Id id) {
        if (contains(id)) return false;
        grow(index(id) / word_bits + 1);
        words_[index(id) / word_bits] |= bit(id);
        return true;
    }
    void erase(Id id) {
        if (contains(id)) words_[index(id) / word_bits] &= ~bit(id);
    }

    /// True if anything was new.
    bool insert_all(const IdSet& other) {
        grow(other.words_.size());
        std::uint64_t added = 0;
        for (std::size_t at = 0; at < other.words_.size(); ++at) {
            added |= other.words_[at] & ~words_[at];
            words_[at] |= other.words_[at];
        }
        return added != 0;
    }
    void keep_only(const IdSet& other) {
        for (std::size_t at = 0; at < words_.size(); ++at) words_[at] &= other.word(at);
    }

    /// In rising order.
    std::vector<Id> members() const {
        std::vector<Id> found;
        for (std::size_t at = 0; at < words_.size(); ++at) {
            for (std::uint64_t rest = words_[at]; rest != 0; rest &= rest - 1) {
                found.push_back(static_cast<Id>(at * word_bits + static_cast<std::size_t>(std::countr_zero(rest))));
            }
        }
        return found;
    }

private:
    static constexpr std::size_t word_bits = 64;

    static std::uint64_t bit(Id id) { return std::uint64_t{1} << index(id) % word_bits; }
    std::uint64_t word(std::size_t at) const { return at < words_.size() ? words_[at] : 0; }
    void grow(std::size_t count) {
        if (words_.size() < count) words_.resize(count);
    }

    std::vector<std::uint64_t> words_;
};

}  // namespace pulo::ir
