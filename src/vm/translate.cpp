#include "vm/translate.hpp"

#include <algorithm>
#include <array>

#include "ir/calls.hpp"
#include "ir/edit.hpp"
#include "ir/evaluate.hpp"
#include "ir/ops.hpp"
#include "vm/cells.hpp"
#include "vm/layout.hpp"
#include "vm/moves.hpp"
#include "vm/prepare.hpp"

namespace pulo::vm {
namespace {

using ir::BlockId;
using ir::Op;
using ir::ValueId;

template <class Key, std::size_t count>
std::optional<Opcode> look_up(const std::array<std::pair<Key, Opcode>, count>& table, Key key) {
    for (const auto& [candidate, opcode] : table) {
        if (candidate == key) return opcode;
    }
    return std::nullopt;
}

constexpr auto built_in = std::to_array<std::pair<std::string_view, Opcode>>({
    {"begin_tick", Opcode::begin_tick},
    {"wait_frame", Opcode::wait_frame},
    {"read_keys", Opcode::read_keys},
});

constexpr auto plain_arithmetic = std::to_array<std::pair<Op, Opcode>>({
    {Op::add, Opcode::add},
    {Op::subtract, Opcode::subtract},
    {Op::multiply, Opcode::multiply},
    {Op::bit_and, Opcode::bit_and},
    {Op::bit_or, Opcode::bit_or},
    {Op::bit_xor, Opcode::bit_xor},
    {Op::shift_left, Opcode::shift_left},
    {Op::shift_right_unsigned, Opcode::shift_right},
    {Op::pair, Opcode::pair},
});

/// In the order of their opcodes, where each pair are opposites.
constexpr auto tests = std::to_array<std::pair<Op, Opcode>>({
    {Op::equal, Opcode::jump_equal},
    {Op::not_equal, Opcode::jump_not_equal},
    {Op::less_unsigned, Opcode::jump_less},
    {Op::at_least_unsigned, Opcode::jump_at_least},
    {Op::less_signed, Opcode::jump_less_signed},
    {Op::at_least_signed, Opcode::jump_at_least_signed},
    {Op::bit_and, Opcode::jump_any_bits},
});

Opcode opposite(Opcode test) {
    return static_cast<Opcode>(index(Opcode::jump_equal) + ((index(test) - index(Opcode::jump_equal)) ^ 1U));
}

/// What the translation of every function shares.
struct Context {
    const ir::Module& module;
    ir::CallGraph calls;
    ir::ModuleEffects effects;
    Program& program;
    Layout& layout;
    Table<ir::FunctionId, std::vector<Cell>> parameters;
    Table<ir::FunctionId, std::uint32_t> numbers;  ///< where it starts, or which import it is
};

class FunctionTranslator {
public:
    FunctionTranslator(Context& context, ir::FunctionId id)
        : context_(context),
          layout_(context.layout),
          code_(context.program.code),
          id_(id),
          function_(context.module.functions[id]),
          cells_(assign_cells(function_, context.parameters[id], context.effects, layout_)),
          labels_(function_.blocks.size()),
          span_(function_.span) {}

    /// Until the end, jumps hold labels: first the blocks', then those of edges that need moves.
    void run() {
        const std::size_t first_instruction = code_.size();
        std::vector<CodeAddress>& tables = context_.program.jump_tables;
        const std::size_t first_entry = tables.size();
        for (const BlockId block : function_.blocks.ids()) {
            labels_[index(block)] = here();
            for (const ValueId value : function_.blocks[block].code) translate(block, value);
        }
        for (const Detour& detour : detours_) {
            labels_.push_back(here());
            span_ = detour.span;
            emit_moves(edge_moves(detour.from, detour.to));
            emit_jump({Opcode::jump}, index(detour.to));
        }
        for (std::size_t at = first_instruction; at < code_.size(); ++at) {
            if (is_jump(code_[at].opcode)) code_[at].number = labels_[code_[at].number];
        }
        for (std::size_t at = first_entry; at < tables.size(); ++at) tables[at] = labels_[tables[at]];
    }

private:
    struct Detour {
        BlockId from;
        BlockId to;
        Span span;
    };

    CodeAddress here() const { return static_cast<CodeAddress>(code_.size()); }
    Cell operand(const ir::Instruction& instruction, std::size_t at) {
        return at < instruction.operands.size() ? cells_.of[instruction.operands[at]] : layout_.constant(0);
    }

    void emit(Instruction instruction) { code_.push_back(instruction); }
    void emit_at_site(Instruction instruction, std::vector<Cell> live = {}) {
        context_.program.sites.push_back({here(), span_, std::move(live)});
        emit(instruction);
    }
    void emit_move(Cell to, Cell from) {
        if (to != from) emit({Opcode::move, to, from});
    }
    /// A jump that may go back is a site, so that an endless loop can be named.
    void emit_jump(Instruction jump, std::size_t label) {
        jump.number = static_cast<std::uint32_t>(label);
        if (label < labels_.size() && labels_[label] != 0) return emit_at_site(jump);
        emit(jump);
    }

    void emit_moves(const std::vector<Move>& moves) {
        for (const Move move : in_sequence(moves, layout_.scratch())) emit_move(move.to, move.from);
    }

    void translate(BlockId block, ValueId value) {
        const ir::Instruction& instruction = function_.values[value];
        if (instruction.op == Op::phi) return;
        if (instruction.span.file != FileId::none) span_ = instruction.span;
        const Cell result = cells_.of[value];
        const Cell first = operand(instruction, 0);
        const Cell second = operand(instruction, 1);
        switch (instruction.op) {
            case Op::low: return emit({Opcode::bit_and, result, first, layout_.constant(0xFF)});
            case Op::high: return emit({Opcode::shift_right, result, first, layout_.constant(8)});
            case Op::load: return translate_load(instruction.global, result, first);
            case Op::store: return translate_store(instruction.global, first, second);
            case Op::peek: return emit({Opcode::load_byte, result, first});
            case Op::poke: return emit_at_site({Opcode::poke, first, second});
            case Op::check: return emit_at_site({Opcode::check, 0, first, second, instruction.number});
            case Op::call: return translate_call(value);
            case Op::jump: return go(block, function_.blocks[block].successors[0]);
            case Op::branch: return translate_branch(block, instruction);
            case Op::select: return translate_select(block, first);
            case Op::leave: return emit({Opcode::leave, 0, first});
            default: return translate_arithmetic(instruction, {Opcode::evaluate, result, first, second});
        }
    }

    void translate_arithmetic(const ir::Instruction& instruction, Instruction translated) {
        const std::optional<Opcode> plain = look_up(plain_arithmetic, instruction.op);
        if (plain &&
            (!ir::is_shift(instruction.op) || ir::constant_of(function_, instruction.operands[1]).value_or(16) < 16)) {
            translated.opcode = *plain;
            translated.number = ir::mask_of(instruction.type);
        } else {
            translated.number = static_cast<std::uint32_t>(index(instruction.op) | index(instruction.type) << 8);
        }
        emit(translated);
    }

    bool holds_words(ir::GlobalId global) const { return context_.module.globals[global].type == ir::Type::word; }

    void translate_load(ir::GlobalId global, Cell result, Cell element) {
        if (const std::optional<Cell> cell = layout_.cell(global)) return emit_move(result, *cell);
        emit({holds_words(global) ? Opcode::load_word : Opcode::load_byte, result, element, 0, layout_.offset(global)});
    }

    void translate_store(ir::GlobalId global, Cell value, Cell element) {
        if (const std::optional<Cell> cell = layout_.cell(global)) return emit_move(*cell, value);
        emit(
            {holds_words(global) ? Opcode::store_word : Opcode::store_byte, value, element, 0, layout_.offset(global)});
    }

    void translate_call(ValueId value) {
        const ir::Instruction& instruction = function_.values[value];
        const ir::FunctionId callee = instruction.callee;
        const ir::Function& called = context_.module.functions[callee];
        std::vector<Move> arguments;
        for (std::size_t at = 0; at < instruction.operands.size(); ++at) {
            const Move move{context_.parameters[callee][at], operand(instruction, at)};
            if (move.to != move.from) arguments.push_back(move);
        }
        std::vector<Cell> live = cells_.across.at(value);
        const std::vector<Cell> pushed = context_.calls.can_reenter(id_, callee) ? live : std::vector<Cell>();
        const std::optional<Opcode> special = called.external ? look_up(built_in, {called.name}) : std::nullopt;
        if (!pushed.empty() || !(context_.effects[callee].waits || special)) live.clear();

        for (const Cell cell : pushed) emit({Opcode::push, 0, cell});
        Instruction call{Opcode::call, cells_.of[value], 0, layout_.scratch(), static_cast<CodeAddress>(callee)};
        const CodeAddress before_moves = here();
        emit_moves(arguments);
        if (called.external) {
            call = {special.value_or(Opcode::call_import), call.a, 0, ir::mask_of(called.result),
                    context_.numbers[callee]};
        } else if (here() != before_moves) {
            call.b = code_.back().b;
            call.c = code_.back().a;
            code_.pop_back();
        }
        emit_at_site(call, std::move(live));
        std::for_each(pushed.rbegin(), pushed.rend(), [&](Cell cell) { emit({Opcode::pop, cell}); });
    }

    std::vector<Move> edge_moves(BlockId from, BlockId to) const {
        std::vector<Move> moves;
        const std::size_t position = ir::edge_position(function_, from, to);
        for (const ValueId phi : ir::phis_of(function_, to)) {
            const Move move{cells_.of[phi], cells_.of[function_.values[phi].operands[position]]};
            if (move.to != move.from && move.to != layout_.scratch()) moves.push_back(move);
        }
        return moves;
    }

    void go(BlockId from, BlockId to) {
        emit_moves(edge_moves(from, to));
        if (index(to) != index(from) + 1) emit_jump({Opcode::jump}, index(to));
    }

    std::size_t label_of_edge(BlockId from, BlockId to) {
        if (edge_moves(from, to).empty()) return index(to);
        detours_.push_back({from, to, span_});
        return function_.blocks.size() + detours_.size() - 1;
    }

    void translate_branch(BlockId block, const ir::Instruction& branch) {
        BlockId taken = function_.blocks[block].successors[0];
        BlockId other = function_.blocks[block].successors[1];
        const Cell sign_bit = branch.type == ir::Type::word ? 0x8000 : 0x80;
        Instruction jump{look_up(tests, static_cast<Op>(branch.number)).value_or(Opcode::jump), sign_bit,
                         operand(branch, 0), operand(branch, 1)};
        if (index(taken) == index(block) + 1) {
            std::swap(taken, other);
            jump.opcode = opposite(jump.opcode);
        }
        emit_jump(jump, label_of_edge(block, taken));
        go(block, other);
    }

    void translate_select(BlockId id, Cell key) {
        const ir::Block& block = function_.blocks[id];
        std::vector<CodeAddress>& tables = context_.program.jump_tables;
        const auto first = static_cast<std::uint32_t>(tables.size());
        const std::size_t limit =
            block.cases.empty() ? 0 : *std::max_element(block.cases.begin(), block.cases.end()) + 1U;
        tables.resize(first + limit + 1, static_cast<CodeAddress>(label_of_edge(id, block.successors.back())));
        for (std::size_t edge = block.cases.size(); edge-- > 0;) {
            tables[first + block.cases[edge]] = static_cast<CodeAddress>(label_of_edge(id, block.successors[edge]));
        }
        emit_at_site({Opcode::select, 0, key, static_cast<Cell>(limit), first});
    }

    Context& context_;
    Layout& layout_;
    std::vector<Instruction>& code_;
    ir::FunctionId id_;
    const ir::Function& function_;
    Cells cells_;
    std::vector<CodeAddress> labels_;
    std::vector<Detour> detours_;
    Span span_;  ///< the last that was known
};

void declare(Context& context, ir::FunctionId id) {
    const ir::Function& function = context.module.functions[id];
    std::vector<Cell>& parameters = context.parameters[id];
    while (parameters.size() < function.parameters.size()) parameters.push_back(context.layout.new_cell());
    if (!function.external || look_up(built_in, {function.name})) return;
    context.numbers[id] = static_cast<std::uint32_t>(context.program.imports.size());
    context.program.imports.push_back({function.name, function.span, parameters});
}

void define(Context& context, ir::FunctionId id) {
    const ir::Function& function = context.module.functions[id];
    if (function.external) return;
    context.numbers[id] = static_cast<CodeAddress>(context.program.code.size());
    if (function.exported)
        context.program.entries.push_back({function.name, context.numbers[id], context.parameters[id]});
    FunctionTranslator(context, id).run();
}

}  // namespace

std::optional<Program> translate(ir::Module module, Diagnostics& diagnostics) {
    for (ir::Function& function : module.functions) {
        if (function.external && !function.external->assembly.empty()) {
            diagnostics.error(function.span, "the VM cannot run assembly; build this for a machine instead");
            return std::nullopt;
        }
        prepare(function);
    }
    Program program;
    Layout layout(module, program, diagnostics);
    Context context{module, ir::find_calls(module), {}, program, layout};
    context.effects = ir::find_effects(module, context.calls);
    context.parameters.resize(module.functions.size());
    context.numbers.resize(module.functions.size());

    // An outermost function returns to `finish`, and the instruction before that says where its result goes.
    program.code = {{Opcode::finish, layout.scratch()}, {Opcode::finish}};
    for (const ir::FunctionId id : module.functions.ids()) declare(context, id);
    for (const ir::FunctionId id : module.functions.ids()) define(context, id);
    for (Instruction& call : program.code) {
        if (call.opcode == Opcode::call) call.number = context.numbers[static_cast<ir::FunctionId>(call.number)];
    }
    if (!layout.finish()) return std::nullopt;
    return program;
}

}  // namespace pulo::vm
