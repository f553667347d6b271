#include "codegen/steps/values.hpp"

#include "ir/ops.hpp"

namespace pulo::codegen {

Values::Values(const ir::Function& function, const ir::Dominators& dominators, const Layout& layout, Builder& build)
    : function_(function),
      layout_(layout),
      build_(build),
      biases_(choose_biases(function, dominators, layout)),
      kept_(function.values.size()),
      made_(dominators) {}

Word Values::plain(ir::ValueId value) {
    const ir::Instruction& instruction = function_.values[value];
    if (instruction.op == ir::Op::constant) return Word::of(instruction.number);
    if (instruction.op == ir::Op::parameter) return parameters_[instruction.number];
    if (instruction.op == ir::Op::address)
        return layout_.any_address(layout_.row_of({instruction.global}), instruction.number);
    if (biases_[value] == nullptr) return kept_[value];
    const Word bias = bias_of(layout_, *biases_[value], 0);
    return instruction.type == ir::Type::word ? build_.subtract(kept_[value], bias)
                                              : widened(build_.subtract(kept_[value].low, bias.low));
}

Word Values::sum(Word x, Word y, ir::Type type) {
    return type == ir::Type::word ? build_.add(x, y) : widened(build_.add(x.low, y.low));
}

/// A page's address costs nothing to add to a term that is only a byte.
Word Values::sum_with_bias(ir::ValueId value, Word bias) {
    const ir::Instruction& instruction = function_.values[value];
    if (instruction.op == ir::Op::add && instruction.type == ir::Type::word && bias.low.is(0) &&
        biases_[value] == nullptr) {
        for (std::size_t side = 0; side < 2; ++side) {
            if (function_.values[instruction.operands[side]].op != ir::Op::pair) continue;
            const Word term = plain(instruction.operands[side]);
            if (term.high.is(0)) return build_.add(plain(instruction.operands[1 - side]), {term.low, bias.high});
        }
    }
    return sum(plain(value), bias, instruction.type);
}

std::optional<Word> Values::known(ir::ValueId value, const Row& row) const {
    const Word bias = bias_of(layout_, row, 0);
    if (biases_[value] != nullptr && bias_of(layout_, *biases_[value], 0) == bias) return kept_[value];
    return made_.find({value, bias}, build_.scope());
}

Word Values::biased(ir::ValueId value, const Row* row) {
    if (row == nullptr || bias_of(layout_, *row, 0) == Word::of(0)) return plain(value);
    if (const std::optional<Word> found = known(value, *row)) return *found;
    const ir::Instruction& instruction = function_.values[value];
    if (instruction.op == ir::Op::constant) return bias_of(layout_, *row, instruction.number);

    Word result;
    const auto offset =
        instruction.op == ir::Op::add ? ir::constant_of(function_, instruction.operands[1]) : std::nullopt;
    if (!offset) {
        result = sum_with_bias(value, bias_of(layout_, *row, 0));
    } else if (const std::optional<Word> base = known(instruction.operands[0], *row)) {
        result = sum(*base, Word::of(*offset), instruction.type);
    } else {
        result = sum(plain(instruction.operands[0]), bias_of(layout_, *row, *offset), instruction.type);
    }
    made_.add({value, bias_of(layout_, *row, 0)}, build_.scope(), result);
    return result;
}

}  // namespace pulo::codegen
