// What may be known of a number: three views of the set of values that it can have.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "ir/ir.hpp"

namespace pulo::opt {

/// The values are among `first` and the `span` that follow it, wrapping round, so one form serves signed and unsigned
/// numbers. They have no bits but `ones`. Bit n of `residues` says whether one can be n modulo 64, which tells apart
/// the scattered values of kinds and states.
struct Range {
    ir::Type type = ir::Type::byte;
    std::uint16_t first = 0;
    std::uint16_t span = 0;
    std::uint16_t ones = 0;
    std::uint64_t residues = 0;

    static Range none(ir::Type type) { return {type}; }
    static Range all(ir::Type type) { return between(type, 0, 0xFFFF); }
    static Range exactly(ir::Type type, std::uint16_t value);
    /// The bounds may lie outside the type, and then wrap.
    static Range between(ir::Type type, std::int64_t least, std::int64_t most);

    bool empty() const { return residues == 0; }
    bool contains(std::uint16_t value) const;
    std::optional<std::uint16_t> only_value() const;
    int least(bool is_signed) const;
    int most(bool is_signed) const;
    bool fits_unsigned_byte() const { return most(false) <= 0xFF; }
    bool fits_signed_byte() const { return least(true) >= -0x80 && most(true) <= 0x7F; }

    bool operator==(const Range&) const = default;
};

/// Holds all of both.
Range join(const Range& a, const Range& b);
/// Holds all that both hold.
Range meet(const Range& a, const Range& b);

/// Pushes the ends at which `grown` has outgrown `old` on to the next round number, or the next of `hints`.
Range widen(const Range& old, const Range& grown, std::span<const std::uint16_t> hints);

/// The results of arithmetic.
Range evaluate(ir::Op op, const Range& a, const Range& b);

/// What is left of `range` where it is known that `range op other`, or if `is_second`, that `other op range`.
Range constrain(const Range& range, ir::Op op, const Range& other, bool is_second);

}  // namespace pulo::opt
