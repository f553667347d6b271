// Turns ops into the assembler's instructions, and adds the labels and jumps.

#include "codegen/finish/liveness.hpp"
#include "codegen/finish/order.hpp"
#include "codegen/finish/passes.hpp"

namespace pulo::codegen {
namespace {

using assembly::Instruction;
using assembly::Register;
using assembly::SymbolId;
using Exit = CodeBlock::Exit;

class Writer {
public:
    Writer(const Code& code, const Task& task, const Places& places)
        : blocks_(code.blocks),
          jumps_(code, task.prices.cpu()),
          task_(task),
          places_(places),
          live_(live_registers(code, task)),
          labels_(blocks_.size(), SymbolId::none) {}

    Listing run(ir::FunctionId function) {
        function_ = &task_.surroundings.module.functions[function];
        listing_.function = function;
        labels_[0] = places_.functions[function];
        const std::vector<std::size_t> order = jumps_.best_order();
        for (std::size_t at = 0; at < order.size(); ++at) {
            const CodeBlock& block = blocks_[order[at]];
            weight_ = block.weight;
            add(assembly::label(label_of(order[at])));
            for (const Line& line : block.lines) write(line);
            span_ = block.span;
            write_exit(block, at + 1 < order.size() ? order[at + 1] : no_block);
        }
        for (std::size_t block = 1; block < blocks_.size(); ++block) {
            if (!only_leaves(blocks_[block]) || labels_[block] == SymbolId::none) continue;
            add(assembly::label(labels_[block]));
            add({Mnemonic::ret});
        }
        return std::move(listing_);
    }

private:
    void add(Instruction instruction) {
        if (instruction.mnemonic != Mnemonic::label) instruction.span = span_;
        listing_.code.push_back(instruction);
        listing_.weights.push_back(weight_);
    }

    SymbolId label_of(std::size_t block) {
        if (labels_[block] == SymbolId::none) labels_[block] = places_.program.local();
        return labels_[block];
    }

    assembly::Value locate(const Arg& arg, bool from_iy) const {
        const Layout& layout = task_.surroundings.layout;
        if (from_iy) return assembly::number(arg.value.low.offset() - Layout::iy_offset);
        return arg.form == Arg::Form::byte ? layout.value_of(arg.value.low)
                                           : layout.value_of(arg.value, places_.program);
    }

    void write(const Line& line) {
        span_ = line.span;
        const Op& op = line.op;
        if (op.mnemonic == Mnemonic::call) {
            add({Mnemonic::call, {assembly::address_of(places_.functions[op.callee])}});
            return;
        }
        const SymbolId after = op.guard ? places_.program.local() : SymbolId::none;
        if (op.guard) add({Mnemonic::jump, {opposite(*op.guard), assembly::address_of(after)}});
        add(to_instruction(op, task_.prices.cpu(),
                           [this](const Arg& arg, bool from_iy) { return locate(arg, from_iy); }));
        if (op.guard) add(assembly::label(after));
    }

    void go_to(std::size_t target, std::size_t next, float weight) {
        if (only_leaves(blocks_[target])) {
            add({Mnemonic::ret});
        } else if (target != next) {
            add({jumps_.mnemonic(weight, 1), {assembly::address_of(label_of(target))}});
        }
    }

    void write_branch(const CodeBlock& block, std::size_t next) {
        const std::size_t first = jumps_.tested_edge(block, next);
        const Condition condition = first == 0 ? block.condition : opposite(block.condition);
        const std::size_t target = block.successors[first];
        const Mask live = live_[block.successors[0]] | live_[block.successors[1]];
        const bool counts_down = task_.is_z80() && condition == Condition::nz && (live & both_flags) == 0 &&
                                 !block.lines.empty() && block.lines.back().op == Op{Mnemonic::dec, Arg::of(B)};
        if (only_leaves(blocks_[target])) {
            add({Mnemonic::ret, {condition}});
        } else if (counts_down) {
            listing_.code.back() = {Mnemonic::loop, {assembly::address_of(label_of(target))}, span_};
        } else {
            add({jumps_.mnemonic(block.weight, block.odds[first]),
                 {condition, assembly::address_of(label_of(target))}});
        }
        go_to(block.successors[1 - first], next, block.weight * block.odds[1 - first]);
    }

    void write_table(const CodeBlock& block) {
        const SymbolId table = places_.program.local();
        assembly::Section section{.name = function_->name,
                                  .span = function_->span,
                                  .kind = assembly::SectionKind::constants,
                                  .within_page = true};
        section.code = {assembly::label(table)};
        for (const std::size_t target : block.successors)
            section.code.push_back({Mnemonic::dw, {assembly::address_of(label_of(target))}});
        places_.program.sections.push_back(std::move(section));

        const assembly::Operand entry = assembly::at(Register::hl);
        add({Mnemonic::add, {Register::a, Register::a}});
        add({Mnemonic::add, {Register::a, assembly::low_of(table)}});
        add({Mnemonic::ld, {Register::l, Register::a}});
        add({Mnemonic::ld, {Register::h, assembly::high_of(table)}});
        add({Mnemonic::ld, {Register::a, task_.is_z80() ? entry : assembly::at(Register::hl_up)}});
        if (task_.is_z80()) add({Mnemonic::inc, {Register::l}});
        add({Mnemonic::ld, {Register::h, entry}});
        add({Mnemonic::ld, {Register::l, Register::a}});
        add({Mnemonic::jp, {entry}});
    }

    void write_exit(const CodeBlock& block, std::size_t next) {
        switch (block.exit) {
            case Exit::jump: go_to(block.successors[0], next, block.weight); break;
            case Exit::branch: write_branch(block, next); break;
            case Exit::table: write_table(block); break;
            case Exit::leave: add({Mnemonic::ret}); break;
        }
    }

    const std::vector<CodeBlock>& blocks_;
    Jumps jumps_;
    const Task& task_;
    const Places& places_;
    std::vector<Mask> live_;
    std::vector<SymbolId> labels_;
    const ir::Function* function_ = nullptr;
    Listing listing_;
    float weight_ = 0;
    Span span_;
};

}  // namespace

Listing write_out(const Code& code, ir::FunctionId function, const Task& task, const Places& places) {
    return Writer(code, task, places).run(function);
}

}  // namespace pulo::codegen
