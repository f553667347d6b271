#include "codegen/offsets.hpp"

#include <algorithm>
#include <map>

#include "ir/build.hpp"
#include "ir/evaluate.hpp"
#include "ir/flow.hpp"
#include "ir/ops.hpp"
#include "ir/uses.hpp"

namespace pulo::codegen {
namespace {

using ir::ValueId;

class OffsetChains {
public:
    explicit OffsetChains(ir::Function& function)
        : function_(function),
          dominators_(function),
          loops_(ir::find_loops(function, dominators_)),
          homes_(ir::find_homes(function)),
          uses_(function),
          places_(function.values.size()) {}

    void run() {
        std::map<ValueId, std::vector<Sum>> sums;
        std::size_t place = 0;
        for (const ir::BlockId block : dominators_.order()) {
            for (const ValueId value : function_.blocks[block].code) {
                places_[value] = ++place;
                const ir::Instruction& step = function_.values[value];
                const auto offset =
                    step.op == ir::Op::add ? ir::constant_of(function_, step.operands[1]) : std::nullopt;
                if (!offset) continue;
                sums[step.operands[0]].push_back({value, *offset});
                sums_.insert(value);
            }
        }
        for (const auto& [base, all] : sums) {
            std::vector<ValueId> other_users;
            std::ranges::remove_copy_if(uses_[base], std::back_inserter(other_users),
                                        [&](ValueId user) { return sums_.contains(user); });
            for (auto sum = all.begin(); sum != all.end(); ++sum) {
                const auto latest = std::make_reverse_iterator(sum);
                const auto oldest = latest + std::min(sum - all.begin(), most_compared);
                const auto earlier =
                    std::find_if(latest, oldest, [&](const Sum& one) { return comes_before(one.value, sum->value); });
                if (earlier != oldest) consider(base, other_users, *earlier, *sum);
            }
        }
    }

private:
    static constexpr std::ptrdiff_t most_compared = 64;

    struct Sum {
        ValueId value;
        std::uint16_t offset;
    };

    bool comes_before(ValueId one, ValueId other) const {
        return places_[one] < places_[other] && dominators_.dominates(homes_[one], homes_[other]);
    }

    void consider(ValueId base, const std::vector<ValueId>& other_users, const Sum& earlier, const Sum& sum) {
        constexpr std::size_t nearby = 8;
        constexpr int most_counted = 2;
        const ir::Type type = function_.values[sum.value].type;
        const auto step = static_cast<std::uint16_t>((sum.offset - earlier.offset) & ir::mask_of(type));
        const int distance = std::abs(ir::as_signed(type, step));
        const bool is_next_door = distance <= most_counted && distance < std::abs(ir::as_signed(type, sum.offset)) &&
                                  homes_[earlier.value] == homes_[sum.value] &&
                                  places_[sum.value] - places_[earlier.value] <= nearby;
        const bool frees_base =
            loops_.innermost[homes_[base]] == loops_.innermost[homes_[earlier.value]] &&
            std::ssize(other_users) <= most_compared &&
            std::ranges::all_of(other_users, [&](ValueId user) { return comes_before(user, earlier.value); });
        if (!is_next_door && !frees_base) return;
        const ValueId amount = ir::constant(function_, type, step);
        function_.values[sum.value].operands = {earlier.value, amount};
    }

    ir::Function& function_;
    ir::Dominators dominators_;
    ir::Loops loops_;
    Table<ValueId, ir::BlockId> homes_;
    ir::Uses uses_;
    ir::IdSet<ValueId> sums_;
    Table<ValueId, std::size_t> places_;  ///< in block order
};

}  // namespace

void chain_offsets(ir::Function& function) { OffsetChains(function).run(); }

}  // namespace pulo::codegen
