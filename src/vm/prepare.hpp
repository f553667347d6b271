#pragma once

#include "ir/ir.hpp"

namespace pulo::vm {

/// Readies a function for translation. It leaves it compact, but no longer well typed.
///
/// The `type` of arithmetic becomes that of its first operand.
/// A cell holds a byte and the same number as a word alike, so conversions between the two go. A branch takes over
/// the test that only it uses: its operands become the test's two, and its `number` the test's `ir::Op`. Every branch
/// ends up in that form, where `bit_and` means "has any of these bits".
void prepare(ir::Function& function);

}  // namespace pulo::vm
