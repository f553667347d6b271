#include "agd/packer.hpp"

#include <algorithm>

#include "agd/pack/packing.hpp"
#include "base/table.hpp"

namespace pulo::agd {
namespace {

/// Constants behind which the library keeps what only some games need.
void pack_features(Packing& packing) {
    const auto feature = [&](std::string_view name, std::initializer_list<std::string_view> users) {
        packing.out.truth(fmt::format("uses_{}", name), packing.uses(users));
    };
    feature("particles", {"laser", "trail", "explode", "star", "new_particle"});
    feature("lasers", {"laser"});
    feature("trails", {"trail"});
    feature("explosions", {"explode"});
    feature("stars", {"star"});
    feature("ticker", {"ticker"});
    feature("collectables", {"get_blocks"});
    feature("put", {"put"});
    feature("bonus", {"add_bonus", "score_bonus", "zero_bonus", "show_bonus"});
    feature("high_score", {"show_high_score"});
    feature("polling", {"poll_keys", "poll_option_keys"});
    feature("speed_gravity", {"jump", "fall", "airborne"});
    feature("table_gravity", {"table_jump", "table_fall", "airborne"});
    feature("beeper", {"beep", "crash"});
}

/// For each key, the byte that selects its half-row of the keyboard, and then its bit there.
void pack_keys(Packing& packing) {
    constexpr std::size_t half_row = 5;
    const front::Setting& given = packing.setting("controls");
    std::string_view keys = given.text;
    if (keys.size() != default_controls.size() || keys.find_first_not_of(key_matrix) != std::string_view::npos) {
        packing.diagnostics.error(given.span,
                                  "`controls` needs {} of the Spectrum's keys, in capitals; write it like \"{}\"",
                                  default_controls.size(), default_controls);
        keys = default_controls;
    }
    Bytes wires;
    for (const char key : packing.setting("unattended").number != 0 ? default_controls : keys) {
        const std::size_t place = key_matrix.find(key);
        wires.push_back(low_byte(~(1 << place / half_row)));
        wires.push_back(low_byte(1 << place % half_row));
    }
    packing.out.table("first_key_wires", "u8", wires);
}

/// A fall starts at the first step that does not rise.
void pack_jump(Packing& packing) {
    constexpr std::size_t longest = 255;
    const front::Setting& table = packing.setting("jump_table");
    if (table.items.empty() || table.items.size() > longest) {
        packing.diagnostics.error(table.span, "`jump_table` needs from 1 to {} steps; change it", longest);
    }
    const auto apex = std::find_if(table.items.begin(), table.items.end(),
                                   [](const front::Setting& step) { return byte_of(step) < 100; });
    packing.out.constant("jump_apex", low_byte(apex - table.items.begin()), "u8");
}

}  // namespace

bool is_classic(const front::Catalogue& catalogue) {
    return catalogue.settings.contains("block_picture") && catalogue.families.contains("room");
}

front::Packed pack_classic(const front::Catalogue& catalogue, Target target, Files& files, Sources& sources,
                           Diagnostics& diagnostics) {
    Packing packing{catalogue, target, files, sources, diagnostics};
    pack_features(packing);
    pack_keys(packing);
    pack_jump(packing);
    pack_shapes(packing);
    pack_rooms(packing);
    pack_text(packing);
    return {packing.out.text()};
}

}  // namespace pulo::agd
