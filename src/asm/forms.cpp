#include "asm/forms.hpp"

#include <vector>

#include "base/table.hpp"

namespace pulo::assembly {
namespace {

using enum Mnemonic;
using enum Shape;

constexpr Form listed_forms[] = {
    {ld, {destination, source}, 0x40, {4}, {4}},
    {ld, {destination, at_hl}, 0x46, {7}, {8}},
    {ld, {at_hl, source}, 0x70, {7}, {8}},
    {ld, {destination, byte}, 0x06, {7}, {8}},
    {ld, {at_hl, byte}, 0x36, {10}, {12}},
    {ld, {pair, word}, 0x01, {10}, {12}},
    {ld, {a, at_bc}, 0x0A, {7}, {8}},
    {ld, {a, at_de}, 0x1A, {7}, {8}},
    {ld, {at_bc, a}, 0x02, {7}, {8}},
    {ld, {at_de, a}, 0x12, {7}, {8}},
    {ld, {sp, hl}, 0xF9, {6}, {8}},
    {ld, {a, address}, 0x3A, {13}, {}},
    {ld, {address, a}, 0x32, {13}, {}},
    {ld, {hl, address}, 0x2A, {16}, {}},
    {ld, {address, hl}, 0x22, {16}, {}},
    {ld, {pair, address}, 0xED4B, {20}, {}},
    {ld, {address, pair}, 0xED43, {20}, {}},
    {ld, {a, i}, 0xED57, {9}, {}},
    {ld, {a, r}, 0xED5F, {9}, {}},
    {ld, {i, a}, 0xED47, {9}, {}},
    {ld, {r, a}, 0xED4F, {9}, {}},
    {ld, {a, address}, 0xFA, {}, {16}},
    {ld, {address, a}, 0xEA, {}, {16}},
    {ld, {a, at_hl_up}, 0x2A, {}, {8}},
    {ld, {a, at_hl_down}, 0x3A, {}, {8}},
    {ld, {at_hl_up, a}, 0x22, {}, {8}},
    {ld, {at_hl_down, a}, 0x32, {}, {8}},
    {ld, {address, sp}, 0x08, {}, {20}},
    {ld, {hl, stack_offset}, 0xF8, {}, {12}},
    {ldh, {a, high_address}, 0xF0, {}, {12}},
    {ldh, {high_address, a}, 0xE0, {}, {12}},
    {ldh, {a, at_c}, 0xF2, {}, {8}},
    {ldh, {at_c, a}, 0xE2, {}, {8}},
    {push, {stacked_pair}, 0xC5, {11}, {16}},
    {pop, {stacked_pair}, 0xC1, {10}, {12}},
    {ex, {de, hl}, 0xEB, {4}, {}},
    {ex, {af, af_shadow}, 0x08, {4}, {}},
    {ex, {at_sp, hl}, 0xE3, {19}, {}},
    {exx, {}, 0xD9, {4}, {}},

    {inc, {destination}, 0x04, {4}, {4}},
    {inc, {at_hl}, 0x34, {11}, {12}},
    {inc, {pair}, 0x03, {6}, {8}},
    {dec, {destination}, 0x05, {4}, {4}},
    {dec, {at_hl}, 0x35, {11}, {12}},
    {dec, {pair}, 0x0B, {6}, {8}},
    {add, {hl, pair}, 0x09, {11}, {8}},
    {add, {sp, signed_byte}, 0xE8, {}, {16}},
    {adc, {hl, pair}, 0xED4A, {15}, {}},
    {sbc, {hl, pair}, 0xED42, {15}, {}},
    {rlca, {}, 0x07, {4}, {4}},
    {rrca, {}, 0x0F, {4}, {4}},
    {rla, {}, 0x17, {4}, {4}},
    {rra, {}, 0x1F, {4}, {4}},
    {daa, {}, 0x27, {4}, {4}},
    {cpl, {}, 0x2F, {4}, {4}},
    {scf, {}, 0x37, {4}, {4}},
    {ccf, {}, 0x3F, {4}, {4}},
    {neg, {}, 0xED44, {8}, {}},
    {rrd, {}, 0xED67, {18}, {}},
    {rld, {}, 0xED6F, {18}, {}},
    {swap, {source}, 0xCB30, {}, {8}},
    {swap, {at_hl}, 0xCB36, {}, {16}},
    {bit, {bit_number, source}, 0xCB40, {8}, {8}},
    {bit, {bit_number, at_hl}, 0xCB46, {12}, {12}},
    {res, {bit_number, source}, 0xCB80, {8}, {8}},
    {res, {bit_number, at_hl}, 0xCB86, {15}, {16}},
    {set, {bit_number, source}, 0xCBC0, {8}, {8}},
    {set, {bit_number, at_hl}, 0xCBC6, {15}, {16}},

    {jp, {word}, 0xC3, {10}, {16}},
    {jp, {condition, word}, 0xC2, {10}, {}},
    {jp, {short_condition, word}, 0xC2, {}, {12, 16}},
    {jp, {via_hl}, 0xE9, {4}, {4}},
    {jr, {relative}, 0x18, {12}, {12}},
    {jr, {short_condition, relative}, 0x20, {7, 12}, {8, 12}},
    {djnz, {relative}, 0x10, {8, 13}, {}},
    {call, {word}, 0xCD, {17}, {24}},
    {call, {condition, word}, 0xC4, {10, 17}, {}},
    {call, {short_condition, word}, 0xC4, {}, {12, 24}},
    {ret, {}, 0xC9, {10}, {16}},
    {ret, {condition}, 0xC0, {5, 11}, {}},
    {ret, {short_condition}, 0xC0, {}, {8, 20}},
    {reti, {}, 0xED4D, {14}, {}},
    {reti, {}, 0xD9, {}, {16}},
    {retn, {}, 0xED45, {14}, {}},
    {rst, {restart}, 0xC7, {11}, {16}},
    {jump, {relative}, 0x18, {12}, {12}},
    {jump, {short_condition, relative}, 0x20, {7, 12}, {8, 12}},
    {jump, {condition, word}, 0xC2, {10}, {}},
    {loop, {relative}, 0x10, {8, 13}, {}},

    {nop, {}, 0x00, {4}, {4}},
    {halt, {}, 0x76, {4}, {4}},
    {stop, {}, 0x1000, {}, {4}},
    {di, {}, 0xF3, {4}, {4}},
    {ei, {}, 0xFB, {4}, {4}},
    {im, {mode}, 0xED46, {8}, {}},
    {in, {a, port}, 0xDB, {11}, {}},
    {in, {destination, at_c}, 0xED40, {12}, {}},
    {out, {port, a}, 0xD3, {11}, {}},
    {out, {at_c, destination}, 0xED41, {12}, {}},
};

// Each of these rows of the opcode map is in the order of its opcodes.
constexpr Mnemonic arithmetic[] = {add, adc, sub, sbc, and_, xor_, or_, cp};
constexpr std::pair<Mnemonic, int> shifts[] = {{rlc, 0}, {rrc, 1}, {rl, 2}, {rr, 3}, {sla, 4}, {sra, 5}, {srl, 7}};
constexpr Mnemonic block_instructions[4][4] = {
    {ldi, cpi, ini, outi}, {ldd, cpd, ind, outd}, {ldir, cpir, inir, otir}, {lddr, cpdr, indr, otdr}};

using FormTable = Table<Mnemonic, std::vector<Form>>;

FormTable all_forms() {
    FormTable table(index(align) + 1);
    const auto put = [&](Mnemonic mnemonic, std::array<Shape, 2> shapes, int opcode, Timing z80, Timing sm83) {
        table[mnemonic].push_back({mnemonic, shapes, static_cast<std::uint16_t>(opcode), z80, sm83});
    };
    for (int row = 0; row < 8; ++row) {
        const auto with_or_without_a = [&](Shape shape, int opcode, Timing z80, Timing sm83) {
            put(arithmetic[row], {shape}, opcode + row * 8, z80, sm83);
            put(arithmetic[row], {a, shape}, opcode + row * 8, z80, sm83);
        };
        with_or_without_a(source, 0x80, {4}, {4});
        with_or_without_a(at_hl, 0x86, {7}, {8});
        with_or_without_a(byte, 0xC6, {7}, {8});
    }
    for (const auto& [mnemonic, row] : shifts) {
        put(mnemonic, {source}, 0xCB00 + row * 8, {8}, {8});
        put(mnemonic, {at_hl}, 0xCB06 + row * 8, {15}, {16});
    }
    for (int row = 0; row < 4; ++row) {
        const Timing timing = row < 2 ? Timing{16} : Timing{16, 21};
        for (int n = 0; n < 4; ++n) put(block_instructions[row][n], {}, 0xEDA0 + row * 8 + n, timing, {});
    }
    for (const Form& form : listed_forms) table[form.mnemonic].push_back(form);
    return table;
}

}  // namespace

std::span<const Form> forms_of(Mnemonic mnemonic) {
    static const FormTable table = all_forms();
    return table[mnemonic];
}

}  // namespace pulo::assembly
