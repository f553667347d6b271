// The bytes that stand for each IR value while a function is lowered.
#pragma once

#include "codegen/steps/bias.hpp"
#include "codegen/steps/builder.hpp"

namespace pulo::codegen {

/// A byte is a word whose high half is zero.
inline Word widened(Byte byte) { return {byte, Byte::of(0)}; }

class Values {
public:
    Values(const ir::Function& function, const ir::Dominators& dominators, const Layout& layout, Builder& build);

    void add_parameter(Word parameter) { parameters_.push_back(parameter); }
    /// The row whose address the value carries, if any.
    const Row* bias(ir::ValueId value) const { return biases_[value]; }
    /// Records the value as it is kept, with its bias.
    void set(ir::ValueId value, Word kept) { kept_[value] = kept; }

    Word plain(ir::ValueId value);
    /// The value plus the bias of `row`, or plain if there is no row.
    Word biased(ir::ValueId value, const Row* row);

private:
    Word sum(Word x, Word y, ir::Type type);
    Word sum_with_bias(ir::ValueId value, Word bias);
    std::optional<Word> known(ir::ValueId value, const Row& row) const;

    const ir::Function& function_;
    const Layout& layout_;
    Builder& build_;
    Biases biases_;
    std::vector<Word> parameters_;
    Table<ir::ValueId, Word> kept_;
    Memo<std::pair<ir::ValueId, Word>, Word> made_;  ///< by value and bias
};

}  // namespace pulo::codegen
