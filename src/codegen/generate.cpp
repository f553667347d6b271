#include "codegen/generate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "asm/assembler.hpp"
#include "codegen/data/sections.hpp"
#include "codegen/finish/shrink.hpp"
#include "codegen/legalise.hpp"
#include "codegen/postorder.hpp"
#include "codegen/select/planner.hpp"
#include "codegen/steps/passes.hpp"

namespace pulo::codegen {
namespace {

using ir::FunctionId;

/// How many ops the search may try for a whole program. Counting work, not time, makes every build the same.
constexpr float most_work = 5e6F;
constexpr float most_work_per_step = 2e4F;

/// A function's claim on the work.
float claim_of(const Routine& routine) {
    float claim = 0;
    for (const Block& block : routine.blocks)
        claim += static_cast<float>(block.steps.size()) * std::sqrt(0.05F + block.weight);
    return claim;
}

class Generator {
public:
    Generator(const ir::Module& module, const Options& options)
        : module_(module),
          options_(options),
          calls_(ir::find_calls(module)),
          effects_(ir::find_effects(module, calls_)),
          layout_(sketch_layout(module, options)),
          conventions_(first_conventions(module, calls_)),
          around_{module, calls_, effects_, layout_, conventions_, options.is_short_of_room},
          prices_(options.cpu),
          program_(options.cpu) {}

    assembly::Program run(const Sources& sources, Diagnostics& diagnostics) {
        // The steps show how the data is used, and the layout that follows from that changes the steps.
        layout_ = plan_layout(module_, measure_traffic(prepare(around_), layout_), options_);
        const Routines routines = prepare(around_);
        add_symbols(layout_, module_, program_);
        for (const ir::Function& function : module_.functions) {
            symbols_.add(function.exported ? program_.global(function.name) : program_.local(function.name));
        }

        float steps = 0;
        for (const Routine& routine : routines) {
            for (const Block& block : routine.blocks) steps += static_cast<float>(block.steps.size());
        }
        work_left_ = std::min(most_work, most_work_per_step * steps) * static_cast<float>(options_.effort) / 100;
        for (const Routine& routine : routines) claims_left_ += claim_of(routine);
        callers_.resize(routines.size());
        for (const Routine& routine : routines) {
            for (const Block& block : routine.blocks) {
                for (const Step& step : block.steps) {
                    if (step.action == Action::call) callers_[step.callee] += 2 + 22 * block.weight;
                }
            }
        }
        for (const FunctionId id : calls_.bottom_up) {
            module_.functions[id].external ? assemble(id, sources, diagnostics) : compile(id, routines[id]);
        }
        shorten_jumps(listings_, program_);
        outline(listings_, program_);
        split_for_gaps(listings_, layout_.gap_bytes * 9 / 8, program_);
        for (Listing& listing : listings_) {
            if (!listing.code.empty()) add_section(listing.function, std::move(listing.code));
        }
        add_data(module_, layout_, frames_, program_);
        export_names();
        return std::move(program_);
    }

private:
    /// How far the slots of a function and all that it calls reach, among the near ones and the far ones.
    using FrameEnds = std::array<int, 2>;

    assembly::Section& add_section(FunctionId id, std::vector<assembly::Instruction> code) {
        const ir::Function& function = module_.functions[id];
        return program_.sections.emplace_back(assembly::Section{.name = function.name,
                                                                .span = function.span,
                                                                .heat = static_cast<assembly::Heat>(function.heat),
                                                                .code = std::move(code)});
    }

    void assemble(FunctionId id, const Sources& sources, Diagnostics& diagnostics) {
        const ir::External& external = *module_.functions[id].external;
        std::vector<assembly::Piece> text;
        for (const ir::External::Piece& piece : external.assembly) {
            if (const auto* global = std::get_if<ir::GlobalId>(&piece))
                text.emplace_back(layout_.row_of({*global}).symbol);
            if (const auto* function = std::get_if<FunctionId>(&piece)) text.emplace_back(symbols_[*function]);
            if (const auto* words = std::get_if<std::string>(&piece)) text.emplace_back(*words);
        }
        std::vector<assembly::Instruction> code =
            assembly::assemble(text, external.assembly_span, program_, sources, diagnostics);
        code.insert(code.begin(), assembly::label(symbols_[id]));
        add_section(id, std::move(code)).address = external.at;
    }

    /// Functions that can reach each other save their slots when they do, so they all start at the same place.
    FrameEnds frame_start(FunctionId id) {
        FrameEnds start{};
        for (const FunctionId member : calls_.recursive.contains(id) ? calls_.recursive.members() : std::vector{id}) {
            if (!calls_.can_reenter(id, member)) continue;
            for (const FunctionId callee : calls_.callees[member]) {
                if (calls_.can_reenter(id, callee)) continue;
                const FrameEnds& end = frame_ends_[calls_.component[callee]];
                start = {std::max(start[0], end[0]), std::max(start[1], end[1])};
            }
        }
        return start;
    }

    /// A function that leaves some registers alone may be slower, and yet save its callers more.
    Plan plan_frugally(Task& task, float work, float calls) {
        constexpr Mask ix = pair_bits(IXH);
        constexpr float glance = 0.1F;
        const auto budget = [&](float share) { return static_cast<std::size_t>(work * share); };
        if (calls == 0 || work < 2000 * static_cast<float>(task.routine.blocks.size()))
            return plan_function(task, budget(1));
        std::optional<std::pair<float, Mask>> best;
        for (const Mask spared :
             {ix, ix | pair_bits(D), ix | pair_bits(H), ix | pair_bits(D) | pair_bits(H), Mask{0}}) {
            if (spared == ix && !has(task.usable(), IXL)) continue;
            task.spared = spared;
            Plan plan = plan_function(task, budget(glance));
            work_left_ -= static_cast<float>(plan.work);
            float cost = plan.cost;
            for_each_register(clobbers_of(plan.code, task) & task.usable() & ~bit(A), [&](Reg reg) {
                cost += calls * (has(pair_bits(H), reg) ? 0.3F : reg >= IXH ? 0.08F : 0.2F);
            });
            if (!best || cost < best->first) best = {cost, spared};
        }
        task.spared = best->second;
        return plan_function(task, budget(0.5F));
    }

    void compile(FunctionId id, const Routine& routine) {
        const float claim = claim_of(routine);
        const float work = std::max(0.0F, work_left_ * claim / std::max(claims_left_, claim));
        claims_left_ -= claim;
        const FrameEnds start = frame_start(id);
        Task task{routine, conventions_[id], around_, prices_};
        Plan plan;
        int size = 0;
        for (const bool near_slots : {true, false}) {
            task.near_slots = near_slots;
            plan = plan_frugally(task, work, callers_[id]);
            work_left_ -= static_cast<float>(plan.work);
            sort_in_reverse_postorder(plan.code.blocks);
            remove_dead_ops(plan.code, task);
            use_known_values(plan.code, task);
            remove_dead_ops(plan.code, task);
            size = assign_slots(plan.code, task, start[near_slots ? 0 : 1]);
            if (start[0] + size <= layout_.near_slots) break;
        }
        reshape(plan.code, task);
        use_known_values(plan.code, task);
        remove_dead_ops(plan.code, task);
        combine_ops(plan.code, task);
        settle_convention(id, plan, task);

        const std::size_t side = task.near_slots ? 0 : 1;
        FrameEnds& end = frame_ends_[calls_.component[id]];
        end = {std::max(end[0], start[0]), std::max(end[1], start[1])};
        end[side] = std::max(end[side], start[side] + size);
        frames_.near_size = std::max(frames_.near_size, end[0]);
        frames_.far_size = std::max(frames_.far_size, end[1]);
        listings_.push_back(write_out(plan.code, id, task, {program_, symbols_}));
    }

    void settle_convention(FunctionId id, const Plan& plan, const Task& task) {
        if (calls_.recursive.contains(id)) return;
        Convention& convention = conventions_[id];
        convention.clobbers = clobbers_of(plan.code, task);
        for (const Byte parameter : task.routine.parameters) {
            const Mask holders = plan.entry.find(parameter);
            convention.parameters.push_back(holders != 0 ? std::optional(first_of(holders)) : std::nullopt);
        }
    }

    /// The drivers' labels keep their names, then the variables, then the functions. The others gain a number.
    void export_names() {
        for (const assembly::SymbolId symbol : symbols_) program_.symbols[symbol].exported = true;
        std::set<std::string> taken;
        std::map<std::string, int> clashes;
        for (const assembly::SymbolId id : program_.symbols.ids()) {
            assembly::Symbol& symbol = program_.symbols[id];
            if (!symbol.exported || program_.find_global(symbol.name) == id) continue;
            std::ranges::replace(symbol.name, ' ', '_');
            const std::string wanted = symbol.name;
            while (program_.find_global(symbol.name) || !taken.insert(symbol.name).second)
                symbol.name = fmt::format("{}.{}", wanted, ++clashes[wanted]);
        }
    }

    const ir::Module& module_;
    const Options& options_;
    ir::CallGraph calls_;
    ir::ModuleEffects effects_;
    Layout layout_;
    Conventions conventions_;
    Surroundings around_;
    Prices prices_;
    assembly::Program program_;
    Table<FunctionId, assembly::SymbolId> symbols_;
    Table<FunctionId, float> callers_;  ///< what it would cost to push and pop a pair round every call
    Frames frames_;
    std::map<std::uint32_t, FrameEnds> frame_ends_;  ///< by component of the call graph
    std::vector<Listing> listings_;
    float work_left_ = 0;
    float claims_left_ = 0;
};

}  // namespace

assembly::Program generate(const ir::Module& module, const Options& options, const Sources& sources,
                           Diagnostics& diagnostics) {
    if (module.globals.size() * 2 >= Byte::most_anchors) {
        diagnostics.error(
            module.globals[static_cast<ir::GlobalId>(module.globals.size() - 1)].span,
            "the game has {} variables and tables, and a cartridge or tape can have {}; put some into arrays",
            module.globals.size(), Byte::most_anchors / 2 - 1);
        return assembly::Program(options.cpu);
    }
    ir::Module legal = module;
    legalise(legal);
    return Generator(legal, options).run(sources, diagnostics);
}

}  // namespace pulo::codegen
