#include "front/compile.hpp"

#include <algorithm>

#include "front/check/bodies.hpp"
#include "front/check/declare.hpp"
#include "front/check/flow.hpp"
#include "front/check/limits.hpp"
#include "front/check/settings.hpp"
#include "front/check/stocktake.hpp"
#include "front/load.hpp"
#include "front/lower/lower.hpp"
#include "syntax/parse.hpp"

namespace pulo::front {
namespace {

void add_conditions(Program& program) {
    const std::vector<std::string>& conditions = program.options.conditions;
    for (std::size_t n = 0; n < conditions.size(); ++n) {
        const FileId id = program.sources.add({"<condition>", "<condition>", conditions[n]});
        program.files.push_back(
            {.id = id,
             .realm = File::Realm::game,
             .module = syntax::parse_condition(id, condition_name(n), program.sources, program.diagnostics)});
    }
}

/// `of_packer` is where the packer reports. What it misses in an incomplete member is no news.
/// False if the packer wants more members, so that compiling must start again.
bool add_packed(Program& program, Files& files, Diagnostics& of_packer) {
    const Catalogue catalogue = take_stock(program);
    if (has_given_up(program)) return true;
    const Diagnostics before = of_packer;
    Packed packed = program.options.packer(catalogue);
    if (program.wanted.empty() && !packed.wanted.empty()) {
        program.wanted = std::move(packed.wanted);
        of_packer = before;
        return false;
    }
    const std::vector<Owner*> owners = program.all<Owner>();
    const auto is_incomplete_member = [](const Owner* owner) { return owner->is_incomplete && !owner->is_actor(); };
    if (std::any_of(owners.begin(), owners.end(), is_incomplete_member)) of_packer = before;
    program.font = std::move(packed.font);
    const std::size_t first = program.files.size();
    const std::string path = std::string(library_prefix) + "packed.pulo";
    load(program, program.sources.add({path, "<packed assets>", std::move(packed.source)}), File::Realm::packed, files);
    declare_files(program, first);
    return true;
}

void check_main(Program& program, FileId game) {
    const Function* main = find_main(program);
    if (main == nullptr && !program.diagnostics.has_errors()) {
        program.diagnostics.error({game}, "nothing starts this game; begin the file with: use platformer");
    }
    if (main != nullptr && (!main->parameters.empty() || main->is_external() || main->type != program.types.nothing)) {
        program.diagnostics.error(main->span, "'main' must be an ordinary function that takes and gives nothing");
    }
    if (const Function* own = main_in(program.game_names); own != nullptr && own != main) {
        program.diagnostics.warning(
            own->span, "the engine starts this game, not 'main'; to do something first, write: on start {{ }}");
    }
}

/// Once a game has mistakes of its own, those that follow from them in a library would only bury them.
void report(const Program& program, Diagnostics& diagnostics) {
    const auto in_library = [&](const Diagnostic& one) {
        return one.span.file != FileId::none && program.sources[one.span.file].path.starts_with(library_prefix);
    };
    for (const Diagnostic& one : program.diagnostics.all()) {
        if (!in_library(one)) diagnostics.add(one);
    }
    if (diagnostics.has_errors()) return;
    for (const Diagnostic& one : program.diagnostics.all()) diagnostics.add(one);
}

bool check(Program& program, FileId main, Files& files, Diagnostics& of_packer) {
    load_core(program, files);
    declare_builtins(program, program.files.back());
    if (!load(program, main, File::Realm::game, files)) return false;
    add_conditions(program);
    declare_files(program, 0);
    if (has_given_up(program)) return false;
    number_members(program);
    check_settings(program);
    if (has_given_up(program)) return false;
    if (program.options.packer && !add_packed(program, files, of_packer)) return false;
    check_bodies(program);
    if (has_given_up(program)) return false;
    check_flow(program);
    check_main(program, main);
    return !program.diagnostics.has_errors();
}

}  // namespace

std::string condition_name(std::size_t number) { return fmt::format("condition.{}", number); }

std::optional<Compiled> compile(FileId main, const Options& options, Files& files, Sources& sources,
                                Diagnostics& diagnostics) {
    for (std::set<std::string, std::less<>> wanted;;) {
        Diagnostics own;
        Program program(options, sources, own);
        program.wanted = wanted;
        Compiled compiled;
        if (check(program, main, files, diagnostics) && !diagnostics.has_errors()) lower_program(program, compiled);
        if (std::exchange(wanted, program.wanted) != program.wanted) continue;
        report(program, diagnostics);
        return diagnostics.has_errors() ? std::nullopt : std::optional(std::move(compiled));
    }
}

}  // namespace pulo::front
