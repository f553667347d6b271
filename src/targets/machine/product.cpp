#include "targets/machine/product.hpp"

#include "asm/report.hpp"
#include "asm/shortage.hpp"
#include "assets/credits.hpp"
#include "codegen/limits.hpp"
#include "front/catalogue.hpp"

namespace pulo::targets {
namespace {

constexpr std::string_view packed_part = "tables";

/// By the start of a file's path within the library. What is left is the text that the packers wrote.
constexpr std::pair<std::string_view, std::string_view> library_parts[] = {
    {"drivers/", "drivers"}, {"engine/", "engine"}, {"kits/", "kits"},
    {"classic/", "engine"},  {"core/", "helpers"},  {"", packed_part},
};

std::string_view part_of(Span span, const Sources& sources) {
    if (span.file == FileId::none) return "helpers";
    std::string_view path = sources[span.file].path;
    if (!path.starts_with(front::library_prefix)) return "game";
    path.remove_prefix(front::library_prefix.size());
    for (const auto& [start, part] : library_parts) {
        if (path.starts_with(start)) return part;
    }
    return "";
}

/// Names the part that each section counts towards, from the file that it came from.
void name_parts(assembly::Program& program, const Sources& sources) {
    constexpr std::string_view library_name = "lib.";
    for (assembly::Section& section : program.sections) {
        if (section.part.empty()) section.part = part_of(section.span, sources);
        if (section.name.starts_with(library_name)) section.name.erase(0, library_name.size());
        if (section.part != packed_part) continue;
        for (const assets::Credit& credit : assets::read_credits(sources[section.span.file].text, section.span.begin)) {
            section.shares.push_back({credit.part, credit.name, credit.weight});
        }
    }
}

/// Whether a hasty draft is so far over that no longer search could make it fit.
bool is_hopeless(const assembly::Program& draft, const Hardware& hardware) {
    constexpr int most_saved = 20;  // percent of the code
    assembly::Sizes sizes = assembly::sizes_of(draft);
    sizes[index(assembly::SectionKind::code)] -= sizes[index(assembly::SectionKind::code)] * most_saved / 100;
    return !assembly::could_hold(hardware.regions, sizes);
}

}  // namespace

Attempt<assembly::Linked> link_game(const ir::Module& module, Hardware hardware, const Request& request,
                                    const Sources& sources, Diagnostics& diagnostics) {
    const auto generate = [&](int effort, bool is_short_of_room) {
        hardware.options.effort = effort;
        hardware.options.is_short_of_room = is_short_of_room;
        assembly::Program program = codegen::generate(module, hardware.options, sources, diagnostics);
        program.sections.insert(program.sections.end(), hardware.sections.begin(), hardware.sections.end());
        name_parts(program, sources);
        return program;
    };
    const auto link = [&](assembly::Program program, Diagnostics& of_linking) -> Attempt<assembly::Linked> {
        if (diagnostics.has_errors()) return tl::make_unexpected(Failure::mistake);
        return assembly::link(std::move(program), hardware.regions, request.game, of_linking);
    };

    if (!assembly::could_hold(hardware.regions, codegen::guess_sizes(module))) {
        assembly::Program draft = generate(codegen::Options::hasty, true);
        if (diagnostics.has_errors() || is_hopeless(draft, hardware)) return link(std::move(draft), diagnostics);
    }
    Diagnostics of_first;
    if (auto linked = link(generate(request.effort, false), of_first); linked || linked.error() == Failure::mistake) {
        for (const Diagnostic& message : of_first.all()) diagnostics.add(message);
        return linked;
    }
    return link(generate(request.effort, true), diagnostics);
}

Product make_product(Bytes file, const assembly::Linked& linked, const Request& request, const Sources& sources) {
    return {.file = std::move(file),
            .symbols = assembly::symbol_file(linked),
            .listing = request.listing ? assembly::listing(linked, sources) : "",
            .report = assembly::size_report(linked),
            .linked = linked};
}

}  // namespace pulo::targets
