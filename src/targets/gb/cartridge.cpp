#include "targets/gb/cartridge.hpp"

#include <algorithm>

#include "targets/gb/header.hpp"

namespace pulo::targets::gb {
namespace {

using assembly::SectionKind;

// docs/gameboy.md has the memory map.
constexpr std::int32_t cartridge_ram_begin = 0xA000;
constexpr std::int32_t work_ram_begin = 0xC000;
constexpr std::int32_t stack_begin = 0xDF00;
constexpr std::int32_t high_ram_begin = 0xFF80;
constexpr std::int32_t high_ram_end = 0xFFFF;
constexpr std::int32_t save_header_size = 4;  // a signature and a checksum, as lib/drivers/gb/saves.pulo writes them
constexpr std::size_t extra_ram_region = 2;

template <class Predicate>
std::int32_t bytes_of_globals(const ir::Module& module, Predicate counts) {
    std::uint32_t total = 0;
    for (const ir::Global& global : module.globals) {
        if (counts(global)) total += global.length * (global.type == ir::Type::word ? 2 : 1);
    }
    return static_cast<std::int32_t>(total);
}

/// Variables go to RAM in the cartridge, after the save, only when the console's own is full.
std::vector<assembly::Region> memory_map(std::int32_t saved_bytes) {
    const std::int32_t save_size = saved_bytes > 0 ? save_header_size + saved_bytes : 0;
    const std::int32_t after_save = std::min(cartridge_ram_begin + save_size, work_ram_begin);
    return {{"rom", "cartridge", 0, cartridge_size, {SectionKind::code, SectionKind::constants}},
            {"work_ram", "memory", work_ram_begin, stack_begin, {SectionKind::variables}, false},
            {"extra_ram", "memory", after_save, work_ram_begin, {SectionKind::variables}, false},
            {"high_ram", "memory", high_ram_begin, high_ram_end, {SectionKind::high_ram}, false}};
}

assembly::Section room_for_header() {
    return {.name = "header",
            .part = "drivers",
            .kind = SectionKind::constants,
            .address = header_begin,
            .code = {{assembly::Mnemonic::ds, {assembly::number(header_end - header_begin)}}}};
}

}  // namespace

Attempt<Product> build_cartridge(const ir::Module& module, const Request& request, const Sources& sources,
                                 Diagnostics& diagnostics) {
    const std::int32_t saved_bytes = bytes_of_globals(module, [](const ir::Global& global) { return global.saved; });
    const std::int32_t drivers_high_ram = bytes_of_globals(
        module, [](const ir::Global& global) { return global.at >= high_ram_begin && global.at < high_ram_end; });
    const codegen::Options options{assembly::Cpu::sm83, high_ram_end - high_ram_begin - drivers_high_ram};
    const auto linked =
        link_game(module, {options, memory_map(saved_bytes), {room_for_header()}}, request, sources, diagnostics);
    if (!linked) return tl::make_unexpected(linked.error());

    const bool uses_extra_ram = linked->extents[extra_ram_region].end > linked->regions[extra_ram_region].begin;
    const CartridgeRam without_saves = uses_extra_ram ? CartridgeRam::plain : CartridgeRam::none;
    Bytes cartridge(linked->memory.begin(), linked->memory.begin() + cartridge_size);
    write_header(cartridge, request.title, saved_bytes > 0 ? CartridgeRam::with_battery : without_saves);
    return make_product(std::move(cartridge), *linked, request, sources);
}

}  // namespace pulo::targets::gb
