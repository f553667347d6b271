#include "codegen/limits.hpp"

#include <algorithm>

#include "asm/usage.hpp"
#include "codegen/byte.hpp"
#include "ir/id_set.hpp"
#include "ir/ops.hpp"
#include "ir/uses.hpp"

namespace pulo::codegen {
namespace {

/// Each may take two anchors, and two more are for the near area and the frames.
constexpr std::size_t most_globals = Byte::most_anchors / 2 - 2;
constexpr std::size_t most_live_values = 250;
/// Ordinary code of under half as many fills either machine.
constexpr std::int32_t most_operations = 40'000;

std::int32_t operations_in(const ir::Function& function) {
    std::size_t count = 0;
    for (const ir::Block& block : function.blocks) count += block.code.size() + block.cases.size();
    return static_cast<std::int32_t>(count);
}

std::int32_t operations_in(const ir::Module& module) {
    std::int32_t count = 0;
    for (const ir::Function& function : module.functions) count += operations_in(function);
    return count;
}

/// An operation on words takes about twice the code.
std::int64_t guess_code_bytes(const ir::Function& function) {
    constexpr std::int64_t bytes_per_operation = 3;
    const auto is_word = [&](ir::ValueId value) { return function.values[value].type == ir::Type::word; };
    std::int64_t count = operations_in(function);
    for (const ir::Block& block : function.blocks) {
        for (const ir::ValueId value : block.code)
            count += std::ranges::any_of(function.values[value].operands, is_word) ? 1 : 0;
    }
    return count * bytes_per_operation;
}

bool is_short_enough(const ir::Module& module, Diagnostics& diagnostics) {
    const std::int32_t total = operations_in(module);
    if (total <= most_operations) return true;
    const ir::Function& longest =
        *std::ranges::max_element(module.functions, {}, [](const ir::Function& one) { return operations_in(one); });
    diagnostics.error(longest.span,
                      "the game's code is far too big for a cartridge or tape: it has {} operations, and the limit is "
                      "{}; the longest function is '{}', with {}",
                      assembly::with_commas(total), assembly::with_commas(most_operations), longest.name,
                      assembly::with_commas(operations_in(longest)));
    return false;
}

std::size_t most_alive_in(const ir::Function& function) {
    const ir::Liveness liveness = ir::find_liveness(function);
    std::size_t most = 0;
    for (const ir::BlockId block : function.blocks.ids()) {
        ir::IdSet<ir::ValueId> live;
        std::size_t count = liveness.out[block].size();
        for (const ir::ValueId value : liveness.out[block]) live.insert(value);
        const std::vector<ir::ValueId>& code = function.blocks[block].code;
        for (auto value = code.rbegin(); value != code.rend() && function.values[*value].op != ir::Op::phi; ++value) {
            most = std::max(most, count);
            if (live.contains(*value)) --count;
            for (const ir::ValueId operand : function.values[*value].operands) {
                if (!ir::is_floating(function.values[operand].op) && live.insert(operand)) ++count;
            }
        }
    }
    return most;
}

}  // namespace

bool is_within_limits(const ir::Module& module, Diagnostics& diagnostics) {
    if (!is_short_enough(module, diagnostics)) return false;
    bool fits = module.globals.size() <= most_globals;
    if (!fits) {
        diagnostics.error(
            module.globals[static_cast<ir::GlobalId>(most_globals)].span,
            "the game has {} variables and tables, and a cartridge or tape can have {}; put some into arrays",
            module.globals.size(), most_globals);
    }
    for (const ir::Function& function : module.functions) {
        const std::size_t alive = function.external ? 0 : most_alive_in(function);
        if (alive <= most_live_values) continue;
        diagnostics.error(
            function.span,
            "'{}' needs {} values at once, and on a cartridge or tape a function can have {}; keep some in an array",
            function.name, alive, most_live_values);
        fits = false;
    }
    return fits;
}

assembly::Sizes guess_sizes(const ir::Module& module) {
    using assembly::SectionKind;
    assembly::Sizes sizes{};
    for (const ir::Function& function : module.functions) sizes[index(SectionKind::code)] += guess_code_bytes(function);
    for (const ir::Global& global : module.globals) {
        const SectionKind kind = global.constant ? SectionKind::constants : SectionKind::variables;
        if (!global.at) sizes[index(kind)] += std::int64_t{global.length} * (global.type == ir::Type::word ? 2 : 1);
    }
    return sizes;
}

}  // namespace pulo::codegen
