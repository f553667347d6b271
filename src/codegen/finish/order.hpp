// The order of a function's blocks, and the jumps that it then takes to leave each.
#pragma once

#include "codegen/code.hpp"

namespace pulo::codegen {

constexpr std::size_t no_block = SIZE_MAX;

/// Such a block is never placed: a `ret` stands in for each jump to it.
inline bool only_leaves(const CodeBlock& block) { return block.exit == CodeBlock::Exit::leave && block.lines.empty(); }

class Jumps {
public:
    Jumps(const Code& code, assembly::Cpu cpu) : blocks_(code.blocks), is_z80_(cpu == assembly::Cpu::z80) {}

    /// `jp` where its speed is worth its extra byte, for a jump that is taken at these odds.
    Mnemonic mnemonic(float weight, float odds) const;
    /// Which edge of a branch gets the conditional jump, if `next` follows the block.
    std::size_t tested_edge(const CodeBlock& block, std::size_t next) const;
    /// Starts with the first block.
    std::vector<std::size_t> best_order() const;

private:
    float cost_of_jump(std::size_t target, float weight, std::optional<float> odds) const;
    float cost_of_branch(const CodeBlock& block, std::size_t tested, std::size_t next) const;
    float cost_of_exit(std::size_t block, std::size_t next) const;
    std::vector<std::size_t> first_order() const;
    bool improve(std::vector<std::size_t>& order, std::size_t from, std::size_t to) const;

    const std::vector<CodeBlock>& blocks_;
    bool is_z80_;
};

}  // namespace pulo::codegen
