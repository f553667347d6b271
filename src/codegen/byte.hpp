// What a register can hold. The code generator thinks in bytes; a word is just two of them.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>

namespace pulo::codegen {

/// A place that the linker chooses, and from which addresses are counted.
enum class AnchorId : std::uint16_t {};

class Byte {
public:
    enum class Kind : std::uint8_t {
        number,
        low,           // of an anchor's address plus an offset
        high,          // likewise
        variable,      // made by a step; when no register holds it, its slot in the function's frame does
        cell,          // whatever a place in memory holds now
        slot_address,  // either half of the address of a variable's slot
        none = 7,
    };
    static constexpr std::size_t most_anchors = 1U << 13U;

    constexpr Byte() = default;
    static constexpr Byte of(int number) { return {Kind::number, static_cast<std::size_t>(number & 0xFF)}; }
    static constexpr Byte low_of(AnchorId anchor, int offset) { return anchored(Kind::low, anchor, offset & 0xFF); }
    static constexpr Byte high_of(AnchorId anchor, int offset) { return anchored(Kind::high, anchor, offset); }
    static constexpr Byte variable(std::size_t id) { return {Kind::variable, id}; }
    static constexpr Byte cell(std::size_t id) { return {Kind::cell, id}; }
    static constexpr Byte slot_address(Byte variable) { return {Kind::slot_address, variable.id()}; }

    constexpr Kind kind() const { return static_cast<Kind>(bits_ >> payload_bits); }
    constexpr bool exists() const { return kind() != Kind::none; }
    constexpr bool is_number() const { return kind() == Kind::number; }
    constexpr bool is(int number) const { return *this == of(number); }
    constexpr bool is_constant() const { return kind() <= Kind::high; }
    constexpr bool is_variable() const { return kind() == Kind::variable; }
    constexpr bool is_cell() const { return kind() == Kind::cell; }

    constexpr int number() const { return static_cast<int>(bits_); }
    constexpr int signed_number() const { return number() < 0x80 ? number() : number() - 0x100; }
    constexpr std::size_t id() const { return bits_ & ((1U << payload_bits) - 1); }
    constexpr AnchorId anchor() const { return static_cast<AnchorId>(id() >> 16U); }
    constexpr int offset() const { return static_cast<int>(bits_ & 0xFFFFU); }
    constexpr std::uint32_t bits() const { return bits_; }

    /// A constant, made larger by a number.
    constexpr Byte plus(int amount) const {
        if (kind() == Kind::low) return low_of(anchor(), offset() + amount);
        if (kind() == Kind::high) return high_of(anchor(), offset() + amount * 256);
        return of(number() + amount);
    }

    constexpr auto operator<=>(const Byte&) const = default;

private:
    static constexpr unsigned payload_bits = 29;

    constexpr Byte(Kind kind, std::size_t payload)
        : bits_(static_cast<std::uint32_t>(static_cast<std::size_t>(kind) << payload_bits | payload)) {}
    static constexpr Byte anchored(Kind kind, AnchorId anchor, int offset) {
        return {kind, static_cast<std::size_t>(anchor) << 16U | static_cast<std::size_t>(offset & 0xFFFF)};
    }

    std::uint32_t bits_ = 0xFFFFFFFF;
};

struct Word {
    Byte low;
    Byte high;

    static constexpr Word of(int number) { return {Byte::of(number), Byte::of(number >> 8)}; }
    constexpr bool is_constant() const { return low.is_constant() && high.is_constant(); }
    constexpr bool is_number() const { return low.is_number() && high.is_number(); }
    constexpr int number() const { return low.number() | high.number() << 8; }

    constexpr auto operator<=>(const Word&) const = default;
};

}  // namespace pulo::codegen
