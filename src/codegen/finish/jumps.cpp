#include "codegen/finish/shrink.hpp"

namespace pulo::codegen {
namespace {

using assembly::Instruction;
using assembly::Operand;

bool is_jump(const Instruction& instruction) {
    return instruction.mnemonic == Mnemonic::jump || instruction.mnemonic == Mnemonic::jp;
}

bool is_return(const Instruction& instruction) {
    return instruction.mnemonic == Mnemonic::ret && !is_conditional(instruction);
}
bool is_call(const Instruction& instruction) {
    return instruction.mnemonic == Mnemonic::call && !is_conditional(instruction);
}

class JumpShortener {
public:
    JumpShortener(const std::vector<Listing>& listings, const assembly::Program& program)
        : program_(program), uses_(program.symbols.size()) {
        for (const Listing& listing : listings) count(listing.code);
        for (const assembly::Section& section : program.sections) count(section.code);
    }

    Listing shorten(const Listing& listing) {
        made_.function = listing.function;
        for (std::size_t at = 0; at < listing.code.size(); ++at) {
            const Instruction& instruction = listing.code[at];
            if (instruction.mnemonic == Mnemonic::label) {
                fold_skip(instruction.operands[0].value);
                const assembly::SymbolId symbol = instruction.operands[0].value.symbol;
                if (uses_[symbol] == 0 && program_.symbols[symbol].name.empty()) continue;
            }
            if (is_return(instruction) && !made_.code.empty() && is_call(made_.code.back())) {
                made_.code.back().mnemonic = Mnemonic::jump;
                continue;
            }
            made_.code.push_back(instruction);
            made_.weights.push_back(listing.weights[at]);
        }
        return std::exchange(made_, {});
    }

private:
    void count(const std::vector<Instruction>& code) {
        for (const Instruction& instruction : code) {
            for (const Operand& operand : instruction.operands) {
                if (instruction.mnemonic != Mnemonic::label && !operand.value.is_number())
                    ++uses_[operand.value.symbol];
            }
        }
    }

    /// `here` is about to be labelled.
    void fold_skip(const assembly::Value& here) {
        if (made_.code.size() < 2) return;
        Instruction& skip = made_.code[made_.code.size() - 2];
        const Instruction skipped = made_.code.back();
        if (!is_jump(skip) || !is_conditional(skip) || skip.operands[1].value != here) return;
        const bool goes_somewhere = is_jump(skipped) && skipped.operands[0].kind == Operand::Kind::immediate;
        if (!goes_somewhere && !is_call(skipped) && !is_return(skipped)) return;
        skip = {skipped.mnemonic, {opposite(skip.operands[0].condition), skipped.operands[0]}, skipped.span};
        made_.code.pop_back();
        made_.weights.pop_back();
        --uses_[here.symbol];
    }

    const assembly::Program& program_;
    Table<assembly::SymbolId, unsigned> uses_;
    Listing made_;
};

}  // namespace

void shorten_jumps(std::vector<Listing>& listings, const assembly::Program& program) {
    JumpShortener shortener(listings, program);
    for (Listing& listing : listings) listing = shortener.shorten(listing);
}

}  // namespace pulo::codegen
