#include "codegen/legalise.hpp"

#include <algorithm>
#include <map>

#include "codegen/offsets.hpp"
#include "codegen/runtime.hpp"
#include "ir/build.hpp"
#include "ir/edit.hpp"
#include "ir/evaluate.hpp"
#include "ir/ops.hpp"

namespace pulo::codegen {
namespace {

using ir::Type;
using ir::ValueId;

/// A number as digits of 1, 0 and -1, lowest first. A run of three or more ones becomes a difference.
std::vector<int> signed_digits(unsigned number, unsigned width) {
    std::vector<int> digits;
    for (; number != 0 && digits.size() < width; number /= 2) {
        const int digit = number % 8 == 7 ? -1 : static_cast<int>(number % 2);
        number -= static_cast<unsigned>(digit);
        digits.push_back(digit);
    }
    return digits;
}

class Legaliser {
public:
    explicit Legaliser(ir::Module& module) : module_(module), count_(module.functions.size()) {}

    void run() {
        for (const ir::FunctionId id : module_.functions.ids()) overflows_.add(move_parameters(module_.functions[id]));
        for (ir::Function& function : module_.functions) {
            if (function.external) continue;
            chain_offsets(function);
            function_ = &function;
            for (ir::Block& block : function.blocks) {
                for (const ValueId value : block.code) rewrite(value);
                block.code = std::exchange(code_, {});
            }
            std::exchange(replacements_, {}).apply(function);
        }
        for (ir::Function& function : added_) module_.functions.add(std::move(function));
    }

private:
    /// Gives the globals that take the place of the last parameters.
    std::vector<ir::GlobalId> move_parameters(ir::Function& function) {
        if (function.external) return {};
        std::vector<ir::GlobalId> globals;
        int bytes = 0;
        for (const Type type : function.parameters) {
            bytes += type == Type::word ? 2 : 1;
            if (bytes <= most_argument_bytes) continue;
            const std::string name = function.name + " argument " + std::to_string(globals.size());
            globals.push_back(module_.globals.add({.name = name, .span = function.span, .type = type}));
        }
        function.parameters.resize(function.parameters.size() - globals.size());
        for (const ValueId value : function.values.ids()) {
            ir::Instruction& instruction = function.values[value];
            if (instruction.op != ir::Op::parameter || instruction.number < function.parameters.size()) continue;
            instruction.op = ir::Op::load;
            instruction.global = globals[instruction.number - function.parameters.size()];
            std::vector<ValueId>& entry = function.blocks[ir::BlockId::entry].code;
            entry.insert(entry.begin(), value);
        }
        return globals;
    }

    ValueId add(ir::Instruction instruction) {
        return code_.emplace_back(function_->values.add(std::move(instruction)));
    }

    void rewrite(ValueId value) {
        ir::Instruction instruction = function_->values[value];
        if (instruction.op == ir::Op::call) {
            const std::vector<ir::GlobalId>& globals = overflows_[instruction.callee];
            for (auto global = globals.rbegin(); global != globals.rend(); ++global) {
                add({.op = ir::Op::store,
                     .global = *global,
                     .operands = {instruction.operands.back()},
                     .span = instruction.span});
                instruction.operands.pop_back();
            }
        } else if (needs_help(instruction)) {
            const auto result =
                ir::is_shift(instruction.op) ? shift_by_table(instruction) : multiply_inline(instruction);
            if (result) {
                replacements_.set(value, *result);
                return;
            }
            narrow_second_operand(instruction);
            const ValueId second = instruction.operands[1];
            instruction.callee = runtime(runtime_for(instruction.op, instruction.type, function_->values[second].type,
                                                     ir::constant_of(*function_, second)));
            instruction.op = ir::Op::call;
        }
        function_->values[value] = std::move(instruction);
        code_.push_back(value);
    }

    bool needs_help(const ir::Instruction& instruction) const {
        if (ir::is_shift(instruction.op)) return !ir::constant_of(*function_, instruction.operands[1]);
        return instruction.op >= ir::Op::multiply && instruction.op <= ir::Op::remainder_unsigned;
    }

    /// The byte that a word is made of, if its high half is zero.
    std::optional<ValueId> as_byte(ValueId value) {
        const ir::Instruction word = function_->values[value];
        if (word.op == ir::Op::constant && word.number <= 0xFF)
            return ir::constant(*function_, Type::byte, word.number);
        if (word.op == ir::Op::pair && ir::constant_of(*function_, word.operands[1]) == 0) return word.operands[0];
        return std::nullopt;
    }

    void narrow_second_operand(ir::Instruction& instruction) {
        std::vector<ValueId>& operands = instruction.operands;
        if (instruction.type != Type::word || ir::is_shift(instruction.op)) return;
        if (instruction.op == ir::Op::multiply && !as_byte(operands[1])) std::swap(operands[0], operands[1]);
        operands[1] = as_byte(operands[1]).value_or(operands[1]);
    }

    /// A constant byte, shifted by a count that a mask keeps below 8, is looked up.
    std::optional<ValueId> shift_by_table(const ir::Instruction& shift) {
        constexpr std::uint16_t length = 8;
        const auto shifted = ir::constant_of(*function_, shift.operands[0]);
        const ir::Instruction& count = function_->values[shift.operands[1]];
        const bool is_short =
            count.op == ir::Op::bit_and && ir::constant_of(*function_, count.operands[1]).value_or(length) < length;
        if (shift.type != Type::byte || !shifted || !is_short) return std::nullopt;
        const auto [table, is_new] = tables_.emplace(std::pair(shift.op, *shifted), ir::GlobalId());
        if (is_new) {
            ir::Global made{.name = "shifted bits", .length = length, .constant = true};
            for (std::uint16_t by = 0; by < length; ++by)
                made.initial.push_back({ir::evaluate(shift.op, Type::byte, *shifted, by)});
            table->second = module_.globals.add(std::move(made));
        }
        return add({.op = ir::Op::load,
                    .type = Type::byte,
                    .global = table->second,
                    .operands = {shift.operands[1]},
                    .span = shift.span});
    }

    /// Horner's rule over the digits of a constant factor, unless there are too many.
    std::optional<ValueId> multiply_inline(const ir::Instruction& product) {
        constexpr std::ptrdiff_t most_terms = 5;
        const std::size_t side = ir::constant_of(*function_, product.operands[0]) ? 0 : 1;
        const auto factor = ir::constant_of(*function_, product.operands[side]);
        if (product.op != ir::Op::multiply || !factor) return std::nullopt;
        const std::vector<int> digits = signed_digits(*factor, product.type == Type::word ? 16 : 8);
        const bool is_long = std::ssize(digits) - std::ranges::count(digits, 0) > most_terms;
        if (is_long && product.type == Type::word && function_->heat != ir::Heat::hot) return std::nullopt;

        const auto apply = [&](ir::Op op, ValueId x, ValueId y) {
            return add({.op = op, .type = product.type, .operands = {x, y}, .span = product.span});
        };
        ValueId sum = ir::constant(*function_, product.type, 0);
        std::uint16_t shift = 0;
        for (std::size_t at = digits.size(); at-- > 0;) {
            ++shift;
            if (digits[at] == 0 && at > 0) continue;
            sum = apply(ir::Op::shift_left, sum, ir::constant(*function_, Type::byte, std::exchange(shift, 0)));
            if (digits[at] != 0)
                sum = apply(digits[at] > 0 ? ir::Op::add : ir::Op::subtract, sum, product.operands[1 - side]);
        }
        return sum;
    }

    ir::FunctionId runtime(ir::Function function) {
        const auto [found, is_new] =
            runtime_.emplace(function.name, static_cast<ir::FunctionId>(count_ + added_.size()));
        if (is_new) added_.push_back(std::move(function));
        return found->second;
    }

    ir::Module& module_;
    std::size_t count_;
    Table<ir::FunctionId, std::vector<ir::GlobalId>> overflows_;
    std::map<std::string, ir::FunctionId> runtime_;
    std::map<std::pair<ir::Op, std::uint16_t>, ir::GlobalId> tables_;
    std::vector<ir::Function> added_;
    ir::Function* function_ = nullptr;
    std::vector<ValueId> code_;
    ir::Replacements replacements_;
};

}  // namespace

void legalise(ir::Module& module) { Legaliser(module).run(); }

}  // namespace pulo::codegen
