// Spends a few bytes on expanding the calls that are likely to run most. A share of the program's time must be bought
// for at most a fixed multiple of that share of its size, and the best bargains come first, up to a small total.
// Frequencies are guesses, from loops, branches and the words `hot` and `cold`.
#include <algorithm>

#include "opt/expand.hpp"
#include "opt/frequency.hpp"
#include "opt/size.hpp"

namespace pulo::opt {
namespace {

constexpr int most_growth = 160;
constexpr double size_per_time = 1;

constexpr double heat_factor = 8;
/// Time is counted in bytes of straight code. This is a call, a return, and saving registers round them.
constexpr double call_time = 10;

struct Site {
    FunctionId caller{};
    ValueId call{};
    double runs = 0;
    int size = 0;
};

/// Some of the calls to one function.
struct Offer {
    std::vector<Site> sites;
    double time_saved = 0;
    int growth = 0;
};

class Market {
public:
    explicit Market(const Context& context) : context_(context), sites_(context.module.functions.size()) {
        std::for_each(context.calls.bottom_up.rbegin(), context.calls.bottom_up.rend(),
                      [this](FunctionId id) { survey(id); });
    }

    /// By caller.
    Table<FunctionId, IdSet<ValueId>> choose() {
        std::vector<Offer> offers;
        for (const FunctionId callee : sites_.ids()) {
            if (can_expand(callee, context_)) offers.push_back(best_offer(callee));
        }
        std::stable_sort(offers.begin(), offers.end(), [](const Offer& a, const Offer& b) {
            return a.time_saved / std::max(a.growth, 1) > b.time_saved / std::max(b.growth, 1);
        });
        Table<FunctionId, IdSet<ValueId>> chosen(sites_.size());
        int spent = 0;
        for (const Offer& offer : offers) {
            if (spent + offer.growth > most_growth) continue;
            spent += std::max(offer.growth, 0);
            for (const Site& site : offer.sites) chosen[site.caller].insert(site.call);
        }
        return chosen;
    }

private:
    void survey(FunctionId id) {
        const Function& function = context_.module.functions[id];
        if (function.external || function.heat == ir::Heat::cold) return;
        double calls = sites_[id].empty() && function.exported ? 1 : 0;
        for (const Site& site : sites_[id]) calls += site.runs;
        const Table<BlockId, double> frequencies = guess_frequencies(function);
        for (const BlockId block : function.blocks.ids()) {
            const double runs = calls * frequencies[block] * (function.heat == ir::Heat::hot ? heat_factor : 1);
            total_size_ += size_of(function, block);
            total_time_ += runs * size_of(function, block);
            for (const ValueId value : function.blocks[block].code) {
                const Instruction& call = function.values[value];
                if (call.op != Op::call) continue;
                const bool passes_heat_on =
                    function.heat == ir::Heat::hot && context_.module.functions[call.callee].heat == ir::Heat::hot;
                sites_[call.callee].push_back(
                    {id, value, passes_heat_on ? runs / heat_factor : runs, size_of(function, call)});
            }
        }
    }

    Offer best_offer(FunctionId id) {
        const Function& callee = context_.module.functions[id];
        std::vector<Site>& sites = sites_[id];
        std::stable_sort(sites.begin(), sites.end(), [](const Site& a, const Site& b) { return a.runs > b.runs; });
        const auto profit = [&](const Offer& it) {
            return it.time_saved * size_per_time * total_size_ - it.growth * total_time_;
        };
        const auto is_cold = [&](FunctionId it) { return context_.module.functions[it].heat == ir::Heat::cold; };
        const std::vector<FunctionId>& callers = context_.calls.callers[id];
        const int size = size_of(callee);
        Offer best;
        if (size > most_growth || is_cold(id)) return best;
        Offer offer;
        for (const Site& site : sites) {
            offer.sites.push_back(site);
            offer.time_saved += site.runs * call_time;
            offer.growth += size - 1 - site.size;
            const bool frees_callee =
                offer.sites.size() == sites.size() && std::none_of(callers.begin(), callers.end(), is_cold);
            if (frees_callee) offer.growth -= size;
            if (offer.growth <= most_growth && profit(offer) > profit(best)) best = offer;
        }
        return best;
    }

    const Context& context_;
    Table<FunctionId, std::vector<Site>> sites_;  ///< by callee, leaving out those in cold functions
    double total_time_ = 0;
    int total_size_ = 0;
};

}  // namespace

void inline_hot_calls(Context& context) {
    const Table<FunctionId, IdSet<ValueId>> chosen = Market(context).choose();
    for (const FunctionId id : context.calls.bottom_up) {
        Function& caller = context.module.functions[id];
        const auto expansion = [&](ValueId call) {
            return chosen[id].contains(call) ? &context.module.functions[caller.values[call].callee] : nullptr;
        };
        if (expand_calls(caller, expansion)) clean_up(caller, context);
    }
}

}  // namespace pulo::opt
