// Replaces a load by the value that the element is known to hold, and drops a store of what is there already.
// Knowledge flows forward: through joins as phis, past the calls that cannot change it, and into the loops that do
// not. This lets every other pass see through variables; the code generator may still leave a value in its global.
#include "ir/edit.hpp"
#include "ir/ops.hpp"
#include "opt/memory.hpp"

namespace pulo::opt {
namespace {

class Forwarder {
public:
    Forwarder(Function& function, const Context& context)
        : function_(function), context_(context), flow_(function, context), first_phi_(function.values.size()) {}

    bool run() {
        for (const BlockId block : function_.blocks.ids()) {
            Contents contents =
                flow_.on_entry(block, [&](const Holding&, const auto& inputs) { return merge(block, inputs); });
            for (const ValueId value : function_.blocks[block].code) visit(value, contents);
            flow_.set_at_end(block, std::move(contents));
        }
        place_used_phis();
        replaced_.apply(function_);
        return !replaced_.empty();
    }

private:
    std::optional<ValueId> merge(BlockId block, const std::vector<ValueId>& inputs) {
        if (context_.level == Level::light) return std::nullopt;
        phi_homes_.push_back(block);
        return function_.values.add({.op = Op::phi, .type = function_.values[inputs[0]].type, .operands = inputs});
    }

    void visit(ValueId value, Contents& contents) {
        Instruction& it = function_.values[value];
        if (it.op == Op::load || it.op == Op::store) {
            for (ValueId& operand : it.operands) operand = replaced_(operand);
            const std::optional<ValueId> held = contents.find(it.global, ir::index_of(it));
            if (held && (it.op == Op::load ? is_worth_forwarding(it, *held) : it.operands[0] == *held)) {
                if (it.op == Op::load) used_.push_back(*held);
                return replaced_.set(value, *held);
            }
            if (held && it.op == Op::load) return;
        }
        contents.pass(function_, value, context_);
    }

    /// On the VM a single variable is as good as a register.
    bool is_worth_forwarding(const Instruction& load, ValueId held) const {
        return context_.level == Level::full || !load.operands.empty() || ir::constant_of(function_, held);
    }

    void place_used_phis() {
        IdSet<ValueId> placed;
        while (!used_.empty()) {
            const ValueId value = used_.back();
            used_.pop_back();
            if (index(value) < first_phi_ || !placed.insert(value)) continue;
            std::vector<ValueId>& code = function_.blocks[phi_homes_[index(value) - first_phi_]].code;
            code.insert(code.begin(), value);
            used_.insert(used_.end(), function_.values[value].operands.begin(), function_.values[value].operands.end());
        }
    }

    Function& function_;
    const Context& context_;
    ContentsFlow flow_;
    ir::Replacements replaced_;
    /// Values from here on are phis that go into their blocks only if a load needs them.
    std::size_t first_phi_;
    std::vector<BlockId> phi_homes_;
    std::vector<ValueId> used_;
};

}  // namespace

bool forward_memory(Function& function, const Context& context) { return Forwarder(function, context).run(); }

}  // namespace pulo::opt
