// Moves ops between blocks: equal ends are shared, equal starts go above their branch, and a short arm is done
// before its branch where the other arm does not mind.

#include <algorithm>
#include <map>

#include "codegen/blocks.hpp"
#include "codegen/finish/liveness.hpp"
#include "codegen/finish/passes.hpp"

namespace pulo::codegen {
namespace {

using Exit = CodeBlock::Exit;

constexpr float jump_bytes = 2;
constexpr float jump_cycles = 11;

class Reshaper {
public:
    Reshaper(Code& code, const Task& task) : code_(code), blocks_(code.blocks), task_(task) {}

    void run() {
        constexpr int most_rounds = 8;
        tidy();
        for (int round = 0; round < most_rounds; ++round) {
            const bool hoisted = hoist();
            tidy();
            const bool shared = share_ends();
            tidy();
            if (!hoisted && !shared) break;
        }
        copy_short_ends();
        tidy();
    }

private:
    void count_entries() {
        entries_.assign(blocks_.size(), 0);
        for (const CodeBlock& block : blocks_) {
            for (const std::size_t next : block.successors) ++entries_[next];
        }
    }

    void tidy() {
        const auto only_jumps = [](const CodeBlock& block) { return block.lines.empty() && block.exit == Exit::jump; };
        for (CodeBlock& block : blocks_) {
            skip_empty_blocks(block, blocks_, only_jumps);
            if (block.exit == Exit::branch && block.successors[0] == block.successors[1])
                go_on_to(block, block.successors[0]);
        }
        sort_in_reverse_postorder(blocks_);
        count_entries();
        for (CodeBlock& block : blocks_) {
            while (block.exit == Exit::jump && !block.successors.empty() && entries_[block.successors[0]] == 1) {
                CodeBlock next = std::exchange(blocks_[block.successors[0]], {});
                block.lines.insert(block.lines.end(), next.lines.begin(), next.lines.end());
                next.lines = std::move(block.lines);
                next.weight = block.weight;
                block = std::move(next);
            }
        }
        sort_in_reverse_postorder(blocks_);
        count_entries();
    }

    static void go_on_to(CodeBlock& block, std::size_t next) {
        block.exit = Exit::jump;
        block.successors = {next};
        block.odds = {1};
    }

    bool hoist() {
        bool changed = false;
        std::vector<Mask> live = live_registers(code_, task_);
        for (CodeBlock& block : blocks_) {
            if (block.exit != Exit::branch) continue;
            const bool moved = compare_by_subtracting(block, live) || hoist_equal_starts(block) ||
                               hoist_arm(block, 0, live) || hoist_arm(block, 1, live);
            // Those blocks may now read what they used to write.
            for (const std::size_t next : moved ? block.successors : std::vector<std::size_t>()) live[next] = ~0U;
            changed |= moved;
        }
        return changed;
    }

    bool spares_flags(const Op& op, Mask flags) const { return (touches(op, task_).writes & flags) == 0; }

    /// `sub` sets the flags that `cp` does, so a comparison can do the subtraction that an arm starts with.
    bool compare_by_subtracting(CodeBlock& block, const std::vector<Mask>& live) {
        if (block.lines.empty() || block.lines.back().op.mnemonic != Mnemonic::cp) return false;
        Op& test = block.lines.back().op;
        const auto subtracts = [&](std::size_t next) {
            const CodeBlock& arm = blocks_[next];
            if (entries_[next] > 1 || arm.lines.empty() || test.from.fleeting) return false;
            if (arm.lines[0].op == Op{Mnemonic::sub, test.to, test.from}) return true;
            const bool is_number = test.from.form == Arg::Form::byte && test.from.value.low.is_number();
            return is_number &&
                   arm.lines[0].op == Op{Mnemonic::add, test.to, Arg::of(Byte::of(-test.from.value.low.number()))} &&
                   (live_after_lines(arm, live, task_)[0] & carry_flag) == 0;
        };
        const auto does_not_mind = [&](std::size_t next) { return subtracts(next) || !has(live[next], A); };
        if (std::ranges::none_of(block.successors, subtracts) || !std::ranges::all_of(block.successors, does_not_mind))
            return false;
        for (const std::size_t next : block.successors) {
            if (subtracts(next)) blocks_[next].lines.erase(blocks_[next].lines.begin());
        }
        test.mnemonic = Mnemonic::sub;
        return true;
    }

    bool hoist_equal_starts(CodeBlock& block) {
        if (entries_[block.successors[0]] > 1 || entries_[block.successors[1]] > 1) return false;
        std::vector<Line>& left = blocks_[block.successors[0]].lines;
        std::vector<Line>& right = blocks_[block.successors[1]].lines;
        const auto can_rise = [&](const Line& one, const Line& other) {
            return one.op == other.op && spares_flags(one.op, flag_of(block.condition));
        };
        const auto [left_end, right_end] = std::ranges::mismatch(left, right, can_rise);
        if (left_end == left.begin()) return false;
        block.lines.insert(block.lines.end(), left.begin(), left_end);
        left.erase(left.begin(), left_end);
        right.erase(right.begin(), right_end);
        return true;
    }

    bool hoist_arm(CodeBlock& block, std::size_t edge, const std::vector<Mask>& live) {
        CodeBlock& arm = blocks_[block.successors[edge]];
        if (entries_[block.successors[edge]] > 1 || arm.exit != Exit::jump || arm.lines.empty()) return false;
        float cycles = 0;
        for (const Line& line : arm.lines) {
            const Op& op = line.op;
            const bool is_harmless =
                (op.to.is_register() || op.to.is_pair()) && !op.from.fleeting && !moves_stack(op.mnemonic);
            if (!is_harmless || !spares_flags(op, flag_of(block.condition) | live[block.successors[1 - edge]]))
                return false;
            cycles += static_cast<float>(task_.prices(op).cycles);
        }
        const float saved = jump_bytes + jump_cycles * block.weight * std::min(block.odds[0], block.odds[1]);
        if (cycles * block.weight * block.odds[1 - edge] > saved) return false;
        block.lines.insert(block.lines.end(), arm.lines.begin(), arm.lines.end());
        arm.lines.clear();
        return true;
    }

    /// A busy block may take a copy of the short one that it would jump to. The busiest way in needs none, as it can
    /// fall through.
    void copy_short_ends() {
        std::vector<std::size_t> busiest(blocks_.size());
        std::vector<float> flows(blocks_.size());
        for (std::size_t at = 0; at < blocks_.size(); ++at) {
            const CodeBlock& block = blocks_[at];
            for (std::size_t edge = 0; edge < block.successors.size(); ++edge) {
                const std::size_t next = block.successors[edge];
                const float flow = block.exit == Exit::jump ? block.weight : block.weight * block.odds[edge] / 3;
                if (flow > flows[next]) std::tie(busiest[next], flows[next]) = std::pair(at, flow);
            }
        }
        for (std::size_t at = 1; at < blocks_.size(); ++at) {
            CodeBlock& block = blocks_[at];
            if (block.exit != Exit::jump || busiest[block.successors[0]] == at) continue;
            CodeBlock end = blocks_[block.successors[0]];
            if (end.exit != Exit::branch || block.lines.empty()) continue;
            constexpr float longest = 6;
            float bytes = jump_bytes;
            for (const Line& line : end.lines) bytes += task_.prices(line.op).at(0);
            // Neither of the copy's successors is likely to follow it.
            const float cycles = jump_cycles * (1 - 2 * std::min(end.odds[0], end.odds[1])) - 2;
            if (bytes > longest || cycles * block.weight < 2 * bytes) continue;
            blocks_[block.successors[0]].weight = std::max(end.weight - block.weight, 0.0F);
            end.lines.insert(end.lines.begin(), block.lines.begin(), block.lines.end());
            end.weight = block.weight;
            block = std::move(end);
        }
    }

    bool share_ends() {
        constexpr std::ptrdiff_t most_partners = 64;
        using Ending = std::tuple<Exit, Condition, std::vector<std::size_t>, Op>;
        std::map<Ending, std::vector<std::size_t>> groups;
        for (std::size_t at = 0; at < blocks_.size(); ++at) {
            const CodeBlock& block = blocks_[at];
            const Condition condition = block.exit == Exit::branch ? block.condition : Condition::nz;
            if (!block.lines.empty())
                groups[{block.exit, condition, block.successors, block.lines.back().op}].push_back(at);
        }
        bool changed = false;
        for (auto& [ending, members] : groups) {
            while (members.size() > 1) {
                const std::size_t one = members.back();
                members.pop_back();
                const auto nearest = members.end() - std::min(std::ssize(members), most_partners);
                const auto partner = std::ranges::max_element(
                    nearest, members.end(), {}, [&](std::size_t other) { return gain_of_sharing(one, other); });
                if (gain_of_sharing(one, *partner) <= 0) continue;
                *partner = share(one, *partner);
                changed = true;
            }
        }
        return changed;
    }

    std::size_t common_end(std::size_t one, std::size_t other) const {
        const std::vector<Line>& left = blocks_[one].lines;
        const std::vector<Line>& right = blocks_[other].lines;
        const auto same = [](const Line& a, const Line& b) { return a.op == b.op; };
        return static_cast<std::size_t>(
            std::mismatch(left.rbegin(), left.rend(), right.rbegin(), right.rend(), same).first - left.rbegin());
    }

    float gain_of_sharing(std::size_t one, std::size_t other) const {
        const CodeBlock& block = blocks_[one];
        const std::size_t length = common_end(one, other);
        // What the exit saves, less the new jump.
        float gain = block.exit == Exit::jump ? 0 : block.exit == Exit::leave ? -1.0F : 1.0F;
        for (std::size_t at = block.lines.size() - length; at < block.lines.size(); ++at)
            gain += task_.prices(block.lines[at].op).at(0);
        if (length == block.lines.size() || length == blocks_[other].lines.size()) gain += 1;
        const float added_jumps = block.exit == Exit::jump ? 0.5F : 1;
        return gain - added_jumps * jump_cycles * std::min(block.weight, blocks_[other].weight);
    }

    /// Gives the new block that holds their common end.
    std::size_t share(std::size_t one, std::size_t other) {
        const std::size_t length = common_end(one, other);
        CodeBlock end = blocks_[one];
        end.lines.erase(end.lines.begin(), end.lines.end() - static_cast<std::ptrdiff_t>(length));
        end.weight += blocks_[other].weight;
        for (const std::size_t at : {one, other}) {
            blocks_[at].lines.resize(blocks_[at].lines.size() - length);
            go_on_to(blocks_[at], blocks_.size());
        }
        blocks_.push_back(std::move(end));
        return blocks_.size() - 1;
    }

    Code& code_;
    std::vector<CodeBlock>& blocks_;
    const Task& task_;
    std::vector<unsigned> entries_;  ///< how many edges lead to each block
};

}  // namespace

void reshape(Code& code, const Task& task) { Reshaper(code, task).run(); }

}  // namespace pulo::codegen
