#include "front/model/program.hpp"

namespace pulo::front {

std::vector<Owner*> members_built_on(const Owner& base) {
    std::vector<Owner*> found = base.root->members;
    std::erase_if(found, [&](const Owner* member) { return !member->is_built_on(&base); });
    return found;
}

Function* main_in(const Names& names) {
    const auto found = names.values.find("main");
    return found != names.values.end() ? found->second->as<Function>() : nullptr;
}

Function* find_main(const Program& program) {
    Function* engine = main_in(program.library_names);
    return engine != nullptr ? engine : main_in(program.game_names);
}

}  // namespace pulo::front
