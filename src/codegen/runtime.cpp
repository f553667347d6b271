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
    std::string_view text;  ///< with semicolons between its lines
    std::string_view ending = "ret";
    std::uint16_t least_second = 0;  ///< it is only for a second operand that is known to be this large

    constexpr Type second() const { return registers[1].size() == 1 ? Type::byte : Type::word; }
};

// Long division. With a divisor of 0 it leaves the dividend as the remainder, and a quotient of all ones.
// Takes D and E; leaves the quotient in D and the remainder in A.
constexpr std::string_view divide_bytes =
    "xor a; ld b, 8; next: sla d; rla; jr c, fits; cp e; jr c, small; fits: sub e; inc d; small: dec b; jr nz, next";

// Takes DE and BC; leaves the quotient in DE and the remainder in HL. A counts, and rests on the stack meanwhile.
constexpr std::string_view divide_words =
    "ld hl, 0; ld a, 16; next: push af; sla e; rl d; rl l; rl h; jr c, fits; ld a, l; sub c; ld a, h; sbc a, b;"
    "jr c, small; fits: ld a, l; sub c; ld l, a; ld a, h; sbc a, b; ld h, a; inc e; small: pop af; dec a; jr nz, next";

// The first that fits is taken.
constexpr std::array helpers{
    Helper{ir::Op::divide_unsigned,
           Type::byte,
           "count divisors",
           {"a", "e", "d"},
           {"bc", "e", "hl"},
           "ld d, 255; next: inc d; sub e; jr nc, next",
           "ret",
           10},
    Helper{ir::Op::remainder_unsigned,
           Type::byte,
           "take off divisors",
           {"a", "e", "a"},
           {"bc", "de", "hl"},
           "next: sub e; jr nc, next; add a, e",
           "ret",
           8},
    Helper{ir::Op::multiply,
           Type::byte,
           "multiply bytes",
           {"d", "e", "a"},
           {"bc", "hl"},
           "xor a; jr test; take: add a, d; double: sla d; test: srl e; jr c, take; jr nz, double"},
    Helper{ir::Op::multiply,
           Type::word,
           "multiply word by byte",
           {"de", "a", "hl"},
           {"bc"},
           "ld hl, 0; jr test; take: add hl, de; ret z; double: sla e; rl d; test: srl a; jr c, take; jr nz, double"},
    // The high byte of the second factor reaches only the high byte of the product.
    Helper{ir::Op::multiply,
           Type::word,
           "multiply words",
           {"de", "bc", "hl"},
           {},
           "xor a; ld l, e; jr first; take_high: add a, l; double_high: sla l; first: srl b; jr c, take_high;"
           "jr nz, double_high; ld h, a; ld l, b; jr test",
           "take: add hl, de; ret z; double: sla e; rl d; test: srl c; jr c, take; jr nz, double; ret"},
    Helper{ir::Op::divide_unsigned,
           Type::word,
           "divide word by byte",
           {"hl", "c", "hl"},
           {"c", "de"},
           "xor a; ld b, 16; next: add hl, hl; rla; jr c, fits; cp c; jr c, small; fits: sub c; inc l; small: dec b;"
           "jr nz, next",
           "ld a, c; or a; ret nz; ld h, a; ld l, a; ret"},
    Helper{ir::Op::remainder_unsigned,
           Type::word,
           "remainder of word by byte",
           {"hl", "c", "hl"},
           {"c", "de"},
           "ld a, c; or a; ret z; xor a; ld b, 16; next: add hl, hl; rla; jr c, fits; cp c; jr c, small; fits: sub c",
           "small: dec b; jr nz, next; ld l, a; ret"},
    Helper{ir::Op::divide_unsigned,
           Type::byte,
           "divide bytes",
           {"d", "e", "a"},
           {"c", "e", "hl"},
           divide_bytes,
           "ld a, e; or a; ret z; ld a, d; ret"},
    Helper{
        ir::Op::remainder_unsigned, Type::byte, "remainder of bytes", {"d", "e", "a"}, {"c", "e", "hl"}, divide_bytes},
    Helper{ir::Op::divide_unsigned,
           Type::word,
           "divide words",
           {"de", "bc", "de"},
           {"bc"},
           divide_words,
           "ld a, b; or c; ret nz; ld d, a; ld e, a; ret"},
    Helper{ir::Op::remainder_unsigned, Type::word, "remainder of words", {"de", "bc", "hl"}, {"bc"}, divide_words},
    Helper{ir::Op::shift_left,
           Type::byte,
           "shift byte left",
           {"a", "b", "a"},
           {"c", "de", "hl"},
           "inc b; jr test; next: add a, a; test: dec b; jr nz, next"},
    Helper{ir::Op::shift_right_unsigned,
           Type::byte,
           "shift byte right",
           {"a", "b", "a"},
           {"c", "de", "hl"},
           "inc b; jr test; next: srl a; test: dec b; jr nz, next"},
    Helper{ir::Op::shift_right_signed,
           Type::byte,
           "shift signed byte right",
           {"a", "b", "a"},
           {"c", "de", "hl"},
           "inc b; jr test; next: sra a; test: dec b; jr nz, next"},
    Helper{ir::Op::shift_left,
           Type::word,
           "shift word left",
           {"hl", "a", "hl"},
           {"bc", "de"},
           "or a; ret z; next: add hl, hl; dec a; jr nz, next"},
    Helper{ir::Op::shift_right_unsigned,
           Type::word,
           "shift word right",
           {"hl", "a", "hl"},
           {"bc", "de"},
           "or a; ret z; next: srl h; rr l; dec a; jr nz, next"},
    Helper{ir::Op::shift_right_signed,
           Type::word,
           "shift signed word right",
           {"hl", "a", "hl"},
           {"bc", "de"},
           "or a; ret z; next: sra h; rr l; dec a; jr nz, next"},
};

}  // namespace

ir::Function runtime_for(ir::Op op, ir::Type type, ir::Type second, std::optional<std::uint16_t> known) {
    const Helper& helper = *std::ranges::find_if(helpers, [&](const Helper& one) {
        return one.op == op && one.type == type && one.second() == second && known.value_or(0) >= one.least_second;
    });
    std::string text = std::string(helper.text) + ";" + std::string(helper.ending) + ";";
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
