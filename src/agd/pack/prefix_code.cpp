#include "agd/pack/prefix_code.hpp"

#include <map>

namespace pulo::agd {
namespace {

std::vector<int> huffman_lengths(const std::vector<int>& frequencies) {
    std::multimap<int, std::vector<std::size_t>> trees;
    for (std::size_t symbol = 0; symbol < frequencies.size(); ++symbol) {
        if (frequencies[symbol] > 0) trees.insert({frequencies[symbol], {symbol}});
    }
    std::vector<int> lengths(frequencies.size());
    if (trees.size() == 1) lengths[trees.begin()->second[0]] = 1;
    while (trees.size() > 1) {
        auto lightest = trees.extract(trees.begin());
        const auto next = trees.extract(trees.begin());
        lightest.key() += next.key();
        lightest.mapped().insert(lightest.mapped().end(), next.mapped().begin(), next.mapped().end());
        for (const std::size_t symbol : lightest.mapped()) ++lengths[symbol];
        trees.insert(std::move(lightest));
    }
    return lengths;
}

}  // namespace

void BitWriter::write(std::uint32_t bits, int count) {
    while (count-- > 0) {
        if (free_ == 0) {
            bytes_.push_back(0);
            free_ = 8;
        }
        bytes_.back() |= low_byte((bits >> count & 1) << --free_);
    }
}

PrefixCode::PrefixCode(const std::vector<int>& frequencies)
    : lengths_(huffman_lengths(frequencies)), codes_(frequencies.size()) {
    std::multimap<int, std::size_t> by_length;
    for (std::size_t symbol = 0; symbol < lengths_.size(); ++symbol) {
        if (lengths_[symbol] > 0) by_length.emplace(lengths_[symbol], symbol);
    }
    std::uint32_t next = 0;
    for (const auto& [length, symbol] : by_length) {
        for (; std::ssize(totals_) <= length; next <<= 1) totals_.push_back(totals_.back());
        codes_[symbol] = next++;
        ++totals_.back();
        symbols_.push_back(static_cast<std::uint8_t>(symbol));
    }
}

}  // namespace pulo::agd
