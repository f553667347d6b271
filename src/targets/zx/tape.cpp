#include "targets/zx/tape.hpp"

#include <algorithm>

#include "targets/zx/display.hpp"
#include "targets/zx/tape_file.hpp"

namespace pulo::targets::zx {
namespace {

using assembly::SectionKind;

constexpr int stack_bytes = 0x8282 - 0x8101;  // from the vector table up to "fast"

enum RegionIndex : std::size_t { fast_region, spare_region, slow_region };

/// The video chip slows the CPU below 0x8000, so that memory is used last. Its first pages hold BASIC until the game
/// starts. `boot` keeps its vector table and stack below "fast", and clears one byte past "fast" and "spare".
std::vector<assembly::Region> memory_map() {
    const std::vector kinds{SectionKind::code, SectionKind::constants, SectionKind::variables};
    return {{"fast", "memory", 0x8282, 0xFFFF, kinds},
            {"spare", "memory", screen_end, 0x5DFF, {SectionKind::variables}, false},
            {"slow", "memory", 0x5E00, 0x8000, kinds}};
}

CodeBlock block_between(const assembly::Linked& linked, std::int32_t begin, std::int32_t end) {
    return {low_word(begin), ByteView(linked.memory).subspan(low_word(begin), low_word(end - begin))};
}

bool has_loading_screen(const assembly::Linked& linked) {
    return std::any_of(linked.placed.begin(), linked.placed.end(), [](const assembly::Placed& placed) {
        return placed.address == screen_start && placed.size == screen_end - screen_start;
    });
}

}  // namespace

Attempt<Product> build_tape(const ir::Module& module, const Request& request, const Sources& sources,
                            Diagnostics& diagnostics) {
    const codegen::Options options{.cpu = assembly::Cpu::z80, .stack_bytes = stack_bytes};
    const auto linked = link_game(module, {options, memory_map()}, request, sources, diagnostics);
    if (!linked) return tl::make_unexpected(linked.error());

    TapeContents tape{.title = request.title, .entry = linked->address_of("boot").value_or(0)};
    if (has_loading_screen(*linked)) tape.screen = block_between(*linked, screen_start, screen_end);
    const CodeBlock slow = block_between(*linked, linked->regions[slow_region].begin, linked->extents[slow_region].end);
    if (!slow.bytes.empty()) tape.code.push_back(slow);
    tape.code.push_back(block_between(*linked, linked->regions[fast_region].begin, linked->extents[fast_region].blank));
    return make_product(write_tape(tape), *linked, request, sources);
}

}  // namespace pulo::targets::zx
