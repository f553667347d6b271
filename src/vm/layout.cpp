#include "vm/layout.hpp"

#include <algorithm>

namespace pulo::vm {
namespace {

constexpr std::uint32_t most_cells = 0x10000;

std::uint8_t width_of(const ir::Global& global) { return global.type == ir::Type::word ? 2 : 1; }
std::uint32_t size_of(const ir::Global& global) { return global.length * width_of(global); }
bool is_cell(const ir::Global& global) { return global.length == 1 && !global.exposed; }
std::uint32_t round_up(std::uint32_t offset, std::uint32_t step) { return (offset + step - 1) / step * step; }
bool starts_earlier(Extent a, Extent b) { return a.offset < b.offset; }

std::vector<Extent> joined(std::vector<Extent> extents) {
    std::sort(extents.begin(), extents.end(), starts_earlier);
    std::vector<Extent> whole;
    for (const Extent extent : extents) {
        if (whole.empty() || whole.back().offset + whole.back().size < extent.offset) whole.push_back(extent);
        whole.back().size = std::max(whole.back().size, extent.offset + extent.size - whole.back().offset);
    }
    return whole;
}

}  // namespace

Layout::Layout(const ir::Module& module, Program& program, Diagnostics& diagnostics)
    : module_(module), program_(program), diagnostics_(diagnostics), offsets_(module.globals.size()) {
    for (const ir::GlobalId id : module.globals.ids()) {
        const ir::Global& global = module.globals[id];
        if (!global.at) continue;
        place(id, *global.at);
        fixed_.push_back({*global.at, size_of(global)});
    }
    std::sort(fixed_.begin(), fixed_.end(), starts_earlier);
    place_exposed(false);
    place_exposed(true);

    next_offset_ = address_space;
    for (const Extent extent : fixed_) next_offset_ = std::max(next_offset_, extent.offset + extent.size);
    place_arrays(true);
    place_arrays(false);

    program.cells_offset = round_up(next_offset_, 2);
    for (const ir::GlobalId id : module.globals.ids()) {
        if (is_cell(module.globals[id])) place(id, program.cells_offset + 2 * new_cell());
    }
    program.state.push_back({next_offset_, program.cells_offset - next_offset_ + 2 * cell_count_});
    program.state = joined(std::move(program.state));
    scratch_ = new_cell();
    std::sort(program.variables.begin(), program.variables.end(),
              [](const Variable& a, const Variable& b) { return a.name < b.name; });
}

void Layout::place_exposed(bool constants) {
    for (const ir::GlobalId id : module_.globals.ids()) {
        const ir::Global& global = module_.globals[id];
        if (!global.exposed || global.at || global.constant != constants) continue;
        std::uint32_t offset = round_up(next_offset_, global.alignment);
        for (const Extent taken : fixed_) {
            const std::uint32_t end = taken.offset + taken.size;
            if (offset < end && taken.offset < offset + size_of(global)) offset = round_up(end, global.alignment);
        }
        place(id, offset);
        next_offset_ = offset + size_of(global);
        if (next_offset_ > address_space && fits_) {
            diagnostics_.error(global.span,
                               "there is no room for '{}': the texts, and the tables that are used through views, "
                               "must fit in {} bytes together; make some smaller",
                               global.name, address_space);
            fits_ = false;
        }
    }
}

void Layout::place_arrays(bool constants) {
    for (const ir::GlobalId id : module_.globals.ids()) {
        const ir::Global& global = module_.globals[id];
        if (global.exposed || is_cell(global) || global.constant != constants) continue;
        place(id, next_offset_);
        next_offset_ += size_of(global);
    }
}

void Layout::place(ir::GlobalId global, std::uint32_t offset) {
    const ir::Global& placed = module_.globals[global];
    offsets_[global] = offset;
    program_.variables.push_back({placed.name, offset, placed.length, width_of(placed), placed.constant, placed.saved});
    if (!placed.constant) program_.state.push_back({offset, size_of(placed)});
}

std::optional<Cell> Layout::cell(ir::GlobalId global) const {
    if (!is_cell(module_.globals[global])) return std::nullopt;
    return static_cast<Cell>((offsets_[global] - program_.cells_offset) / 2);
}

Cell Layout::constant(std::uint16_t number) {
    const auto [entry, is_new] = constants_.try_emplace(number);
    if (is_new) entry->second = new_cell();
    return entry->second;
}

void Layout::add_initial(ir::GlobalId id) {
    const ir::Global& global = module_.globals[id];
    Segment segment{offsets_[id]};
    for (const ir::Datum& datum : global.initial) {
        const std::uint32_t value = datum.number + (datum.base ? offsets_[*datum.base] : 0);
        segment.bytes.push_back(datum.high ? high_byte(value) : low_byte(value));
        if (global.type == ir::Type::word) segment.bytes.push_back(high_byte(value));
    }
    while (!segment.bytes.empty() && segment.bytes.back() == 0) segment.bytes.pop_back();
    if (!segment.bytes.empty()) program_.initial.push_back(std::move(segment));
}

bool Layout::finish() {
    if (cell_count_ > most_cells) {
        diagnostics_.error({}, "the game needs {} variables, locals and constants, and the limit is {}; use arrays",
                           cell_count_, most_cells);
        return false;
    }
    for (const ir::GlobalId id : module_.globals.ids()) add_initial(id);
    Segment pool{program_.cells_offset + 2U * scratch_, Bytes(std::size_t{2} * (cell_count_ - scratch_))};
    for (const auto& [number, cell] : constants_) {
        const std::size_t at = 2 * static_cast<std::size_t>(cell - scratch_);
        pool.bytes[at] = low_byte(number);
        pool.bytes[at + 1] = high_byte(number);
    }
    program_.initial.push_back(std::move(pool));
    program_.memory_size = program_.cells_offset + 2 * cell_count_;
    return fits_;
}

}  // namespace pulo::vm
