#include "agd/packer.hpp"

#include <algorithm>

#include "agd/pack/packing.hpp"
#include "assets/spectrum_keys.hpp"

namespace pulo::agd {
namespace {

bool is_spectrum_key(char name) { return assets::find_spectrum_key(name).has_value(); }

/// For each key, the byte that selects its half-row of the keyboard, and then its bit there.
void pack_keys(Packing& packing) {
    const front::Setting& given = packing.setting("controls");
    std::string_view keys = given.text;
    if (keys.size() != default_controls.size() || !std::all_of(keys.begin(), keys.end(), is_spectrum_key)) {
        packing.diagnostics.error(given.span,
                                  "`controls` needs {} of the Spectrum's keys, in capitals; write it like \"{}\"",
                                  default_controls.size(), default_controls);
        keys = default_controls;
    }
    Bytes wires;
    for (const char name : packing.setting("unattended").number != 0 ? default_controls : keys) {
        const assets::SpectrumKey key = assets::find_spectrum_key(name).value();
        wires.insert(wires.end(), {key.selector(), key.bit});
    }
    packing.out.table("first_key_wires", "u8", wires);
}

/// A fall starts at the first step that does not rise.
void pack_jump(Packing& packing) {
    constexpr std::uint8_t first_rising_step = 100;  // as MPAGD tells the sign of a byte
    const front::Setting& table = packing.setting("jump_table");
    if (table.items.empty() || table.items.size() > most_things) {
        packing.diagnostics.error(table.span, "`jump_table` needs from 1 to {} steps; change it", most_things);
    }
    const auto apex = std::find_if(table.items.begin(), table.items.end(),
                                   [](const front::Setting& step) { return byte_of(step) < first_rising_step; });
    packing.out.constant("jump_apex", low_byte(apex - table.items.begin()), "u8");
}

}  // namespace

bool is_classic(const front::Catalogue& catalogue) {
    return catalogue.settings.contains("block_picture") && catalogue.families.contains("room");
}

front::Packed pack_classic(const front::Catalogue& catalogue, Target target, bool is_fresh, Files& files,
                           Sources& sources, Diagnostics& diagnostics) {
    Packing packing{catalogue, target, is_fresh, files, sources, diagnostics};
    pack_keys(packing);
    pack_jump(packing);
    pack_shapes(packing);
    pack_rooms(packing);
    std::u32string printable = pack_text(packing);
    return {packing.out.text(), std::move(printable)};
}

}  // namespace pulo::agd
