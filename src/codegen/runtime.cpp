#include "codegen/runtime.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace pulo::codegen {
namespace {

using ir::Type;

struct Helper {
    ir::Op op;
    Type type;
    std::string_view name;
    std::array<std::string_view, 3> registers;  ///< the two operands, and the result
    std::array<std::string_view, 3> keeps;
    std::array<std::string_view, 4> text;  ///< in pieces, with semicolons between lines. A `ret` is added.
    std::uint16_t least_second = 0;        ///< it is only for a second operand that is known to be this large

    constexpr Type second() const { return registers[1].size() == 1 ? Type::byte : Type::word; }
};

// Long divisions, which give a quotient of all ones for a divisor of 0.

// Takes D and E; leaves the quotient in D and the remainder in A.
constexpr std::string_view divide_bytes =
    "xor a; ld b, 8; next: sla d; rla; jr c, fits; cp e; jr c, small; fits: sub e; inc d; small: dec b; jr nz, next";

// Takes HL and C; leaves the quotient in HL, the remainder in A, and B zero. If the quotient is a byte, 8 rounds do.
constexpr std::string_view divide_by_byte =
    "ld a, h; ld h, l; ld l, 0; ld b, 8; cp c; jr c, next; ld l, h; ld h, a; xor a; ld b, 16;"
    "next: add hl, hl; rla; jr c, fits; cp c; jr c, small; fits: sub c; inc l; small: dec b; jr nz, next";
constexpr std::string_view zero_for_zero = "ld a, c; or a; ret nz; ld h, a; ld l, a";

// Takes HL and BC, and goes to `narrow` if that is a byte. Otherwise the quotient is a byte: it leaves that in DE, and
// the remainder in HL.
constexpr std::string_view divide_by_word =
    "ld a, b; or a; jr z, narrow; ld e, l; ld l, h; ld h, 0; ld d, 8;"
    "wide: sla e; rl l; rl h; ld a, l; sub c; ld a, h; sbc a, b; jr c, less; ld h, a; ld a, l; sub c; ld l, a; inc e;"
    "less: dec d; jr nz, wide";

// The first that fits is taken.
// clang-format off
constexpr std::array helpers{
    Helper{ir::Op::divide_unsigned, Type::byte, "count divisors", {"a", "e", "d"}, {"bc", "e", "hl"},
           {"ld d, 255; next: inc d; sub e; jr nc, next"}, 10},
    Helper{ir::Op::remainder_unsigned, Type::byte, "take off divisors", {"a", "e", "a"}, {"bc", "de", "hl"},
           {"next: sub e; jr nc, next; add a, e"}, 8},
    Helper{ir::Op::multiply, Type::byte, "multiply bytes", {"d", "e", "a"}, {"bc", "hl"},
           {"xor a; jr test; take: add a, d; double: sla d; test: srl e; jr c, take; jr nz, double"}},
    Helper{ir::Op::multiply, Type::word, "multiply word by byte", {"de", "a", "hl"}, {"bc"},
           {"ld hl, 0; jr test; take: add hl, de; ret z; double: sla e; rl d; test: srl a; jr c, take; jr nz, double"}},
    // The high byte of the second factor reaches only the high byte of the product.
    Helper{ir::Op::multiply, Type::word, "multiply words", {"de", "bc", "hl"}, {},
           {"xor a; ld l, e; jr first; take_high: add a, l; double_high: sla l; first: srl b; jr c, take_high",
            "jr nz, double_high; ld h, a; ld l, b; jr test",
            "take: add hl, de; ret z; double: sla e; rl d; test: srl c; jr c, take; jr nz, double"}},
    Helper{ir::Op::divide_unsigned, Type::word, "divide word by byte", {"hl", "c", "hl"}, {"c", "de"},
           {divide_by_byte, zero_for_zero}},
    Helper{ir::Op::remainder_unsigned, Type::word, "remainder of word by byte", {"hl", "c", "hl"}, {"c", "de"},
           {"ld a, c; or a; ret z", divide_by_byte, "ld h, b; ld l, a"}},
    Helper{ir::Op::divide_unsigned, Type::byte, "divide bytes", {"d", "e", "a"}, {"c", "e", "hl"},
           {divide_bytes, "ld a, e; or a; ret z; ld a, d"}},
    Helper{ir::Op::remainder_unsigned, Type::byte, "remainder of bytes", {"d", "e", "a"}, {"c", "e", "hl"},
           {divide_bytes}},
    Helper{ir::Op::divide_unsigned, Type::word, "divide words", {"hl", "bc", "hl"}, {"bc"},
           {divide_by_word, "ld h, d; ld l, e; ret; narrow:", divide_by_byte, zero_for_zero}},
    Helper{ir::Op::remainder_unsigned, Type::word, "remainder of words", {"hl", "bc", "hl"}, {"bc"},
           {divide_by_word, "ret; narrow: or c; ret z", divide_by_byte, "ld h, b; ld l, a"}},
    Helper{ir::Op::shift_left, Type::byte, "shift byte left", {"a", "b", "a"}, {"c", "de", "hl"},
           {"inc b; jr test; next: add a, a; test: dec b; jr nz, next"}},
    Helper{ir::Op::shift_right_unsigned, Type::byte, "shift byte right", {"a", "b", "a"}, {"c", "de", "hl"},
           {"inc b; jr test; next: srl a; test: dec b; jr nz, next"}},
    Helper{ir::Op::shift_right_signed, Type::byte, "shift signed byte right", {"a", "b", "a"}, {"c", "de", "hl"},
           {"inc b; jr test; next: sra a; test: dec b; jr nz, next"}},
    Helper{ir::Op::shift_left, Type::word, "shift word left", {"hl", "a", "hl"}, {"bc", "de"},
           {"or a; ret z; next: add hl, hl; dec a; jr nz, next"}},
    Helper{ir::Op::shift_right_unsigned, Type::word, "shift word right", {"hl", "a", "hl"}, {"bc", "de"},
           {"or a; ret z; next: srl h; rr l; dec a; jr nz, next"}},
    Helper{ir::Op::shift_right_signed, Type::word, "shift signed word right", {"hl", "a", "hl"}, {"bc", "de"},
           {"or a; ret z; next: sra h; rr l; dec a; jr nz, next"}},
};
// clang-format on

}  // namespace

ir::Function runtime_for(ir::Op op, ir::Type type, ir::Type second, std::optional<std::uint16_t> known) {
    const Helper& helper = *std::ranges::find_if(helpers, [&](const Helper& one) {
        return one.op == op && one.type == type && one.second() == second && known.value_or(0) >= one.least_second;
    });
    std::string text;
    for (const std::string_view piece : helper.text) text += std::string(piece) + ";";
    text += "ret;";
    std::ranges::replace(text, ';', '\n');

    ir::External external{.assembly = {text}, .result_register = std::string(helper.registers[2])};
    external.registers = {std::string(helper.registers[0]), std::string(helper.registers[1])};
    for (const std::string_view kept : helper.keeps) {
        if (!kept.empty()) external.keeps.emplace_back(kept);
    }
    return {.name = std::string(helper.name),
            .parameters = {type, second},
            .result = type,
            .external = std::move(external)};
}

}  // namespace pulo::codegen
