// Gives one place to the variables that are never in memory at the same time.

#include <algorithm>
#include <map>

#include "codegen/finish/liveness.hpp"
#include "codegen/finish/passes.hpp"

namespace pulo::codegen {
namespace {

/// For each variable whose slot is written: those whose slots are alive then, and the other way round.
std::map<Byte, VariableSet> find_rival_slots(const Code& code) {
    std::map<Byte, VariableSet> rivals;
    std::vector<VariableSet> live = live_slots(code);
    for (std::size_t at = 0; at < code.blocks.size(); ++at) {
        const std::vector<Line>& lines = code.blocks[at].lines;
        for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
            if (const Byte written = slot_in(line->op.to); written.exists()) {
                rivals[written].insert_all(live[at]);
                for (const Byte other : live[at]) rivals[other].insert(written);
            }
            step_slots_back(live[at], line->op);
        }
    }
    assert(live[0].begin() == live[0].end() && "a slot is read before it is written");
    return rivals;
}

std::map<Byte, int> choose_places(const std::map<Byte, VariableSet>& rivals) {
    std::map<Byte, int> places;
    for (const auto& [variable, others] : rivals) {
        std::vector<int> taken;
        for (const Byte other : others) {
            if (const auto found = places.find(other); found != places.end()) taken.push_back(found->second);
        }
        std::ranges::sort(taken);
        int lowest_free = 0;
        for (const int place : taken) lowest_free += place == lowest_free ? 1 : 0;
        places[variable] = lowest_free;
    }
    return places;
}

}  // namespace

int assign_slots(Code& code, const Task& task, int first) {
    std::map<Byte, int> places = choose_places(find_rival_slots(code));
    int size = 0;
    for (const auto& [variable, place] : places) size = std::max(size, place + 1);
    for (CodeBlock& block : code.blocks) {
        for (Line& line : block.lines) {
            for (Arg* arg : {&line.op.to, &line.op.from}) {
                if (!arg->slot().exists()) continue;
                const Word address =
                    task.surroundings.layout.slot_address(task.near_slots, first + places[arg->slot()]);
                arg->value = arg->is_indirect() ? Word() : address;
            }
        }
    }
    return size;
}

}  // namespace pulo::codegen
