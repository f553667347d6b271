// Canonical Huffman codes, in the form that `lib/classic/unpacking.pulo` reads.
#pragma once

#include <vector>

#include "base/bytes.hpp"

namespace pulo::agd {

/// Bits fill each byte from the top.
class BitWriter {
public:
    void write(std::uint32_t bits, int count);
    const Bytes& bytes() const { return bytes_; }

private:
    Bytes bytes_;
    int free_ = 0;  ///< bits, in the last byte
};

class PrefixCode {
public:
    /// Symbols that never occur get no code. At most 255 may occur.
    explicit PrefixCode(const std::vector<int>& frequencies);

    void write(std::size_t symbol, BitWriter& out) const { out.write(codes_[symbol], lengths_[symbol]); }
    /// In bits, or 0 if the symbol has no code.
    int length(std::size_t symbol) const { return lengths_[symbol]; }

    /// The symbols in the order of their codes, shortest first.
    const Bytes& symbols() const { return symbols_; }
    /// For each length from 0 up, how many codes are no longer than that.
    const Bytes& totals() const { return totals_; }

private:
    std::vector<int> lengths_;
    std::vector<std::uint32_t> codes_;
    Bytes symbols_;
    Bytes totals_{0};
};

}  // namespace pulo::agd
