// Measures the kernels on both CPUs. Run it from the project's root: kernels [--listing] [FILE...]
//
// `cycles` is the sum of 64 calls of `run`, from its first instruction to its last `ret`, with no interrupts or
// contention. `code_bytes` is `run` and everything that it calls or jumps to, jump tables included.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>
#include <sstream>

#include "support/programs.hpp"
#include "support/scratch.hpp"

namespace pulo {
namespace {

constexpr std::string_view folder = "bench/kernels";
constexpr int calls = 64;

struct Figures {
    std::uint64_t cycles = 0;
    int code_bytes = 0;
    std::string checksum;
};

/// SDCC 4.2's best cycles and best bytes for the same kernels in C, by kernel and CPU.
std::map<std::pair<std::string, std::string>, Figures> read_baseline() {
    std::istringstream lines(support::read_file(std::filesystem::path(folder) / "harness/sdcc.tsv"));
    std::map<std::pair<std::string, std::string>, Figures> rows;
    std::string kernel;
    std::string cpu;
    std::getline(lines, kernel);
    for (Figures row; lines >> kernel >> cpu >> row.cycles >> row.code_bytes >> row.checksum;)
        rows[{kernel, cpu}] = row;
    return rows;
}

/// The sections of code that `run` can reach. A jump table has the name of its function.
std::set<std::size_t> sections_of_run(const assembly::Program& program) {
    std::map<assembly::SymbolId, std::size_t> homes;
    for (std::size_t at = 0; at < program.sections.size(); ++at) {
        for (const assembly::Instruction& instruction : program.sections[at].code) {
            if (instruction.mnemonic == assembly::Mnemonic::label) homes[instruction.operands[0].value.symbol] = at;
        }
    }
    std::vector<std::size_t> waiting{homes.at(program.find_global("run").value())};
    std::set<std::size_t> reached{waiting[0]};
    while (!waiting.empty()) {
        const assembly::Section& section = program.sections[waiting.back()];
        waiting.pop_back();
        for (const assembly::Instruction& instruction : section.code) {
            for (const assembly::Operand& operand : instruction.operands) {
                const auto home = homes.find(operand.value.symbol);
                if (home == homes.end()) continue;
                const assembly::Section& other = program.sections[home->second];
                const bool is_code = other.kind == assembly::SectionKind::code || other.name == section.name;
                if (is_code && reached.insert(home->second).second) waiting.push_back(home->second);
            }
        }
    }
    return reached;
}

Result<Figures> measure(const std::string& source, Target target, bool shows_listing) {
    const support::Built built = support::build_program(source, target, shows_listing);
    if (!built.error.empty()) return failure(built.error);
    fmt::print(stderr, "{}", built.product.listing);
    const assembly::Linked& linked = built.product.linked.value();
    if (!linked.program.find_global("run")) return failure("a kernel needs an `export function run()`");

    Figures figures;
    for (const std::size_t section : sections_of_run(linked.program)) figures.code_bytes += linked.placed[section].size;
    const std::unique_ptr<support::Machine> machine = support::switch_on(built);
    for (int call = 0; call < calls; ++call) {
        if (!machine->run_to("run")) return failure(machine->whereabouts());
        machine->start_profile();
        if (!machine->run_to("ran")) return failure(machine->whereabouts());
        for (const support::ProfileEntry& entry : machine->profile())
            figures.cycles += entry.symbol == "main" ? 0 : entry.cycles;
    }
    if (!machine->run_to("finished")) return failure(machine->whereabouts());
    figures.checksum = fmt::format("{:04x}", machine->read_word("result"));
    return figures;
}

struct Ratios {
    double cycles = 1;
    double bytes = 1;
    int count = 0;
};

int run_kernels(std::vector<std::filesystem::path> paths) {
    const bool shows_listing = std::erase(paths, "--listing") > 0;
    if (paths.empty()) {
        std::error_code ignored;
        for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
            if (entry.path().extension() == ".pulo") paths.push_back(entry.path());
        }
        std::ranges::sort(paths);
    }
    const std::string harness = support::read_file(std::filesystem::path(folder) / "harness/harness.pulo");
    if (harness.empty()) {
        fmt::print(stderr, "Run this from the project's root.\n");
        return 2;
    }
    const auto baseline = read_baseline();
    std::map<std::string, Ratios> products;
    std::string comparisons;
    int status = 0;
    fmt::print("kernel\tcpu\tcycles\tcode_bytes\tchecksum\n");
    for (const std::filesystem::path& path : paths) {
        for (const auto& [cpu, target] : {std::pair("z80", Target::zx), std::pair("sm83", Target::gb)}) {
            const std::string kernel = path.stem().string();
            const Result<Figures> own = measure(support::read_file(path) + "\n" + harness, target, shows_listing);
            if (!own) {
                fmt::print(stderr, "{} on {}: {}\n", path.string(), cpu, own.error());
                status = 1;
                continue;
            }
            fmt::print("{}\t{}\t{}\t{}\t{}\n", kernel, cpu, own->cycles, own->code_bytes, own->checksum);
            const auto peer = baseline.find({kernel, cpu});
            if (peer == baseline.end()) continue;
            const double cycles = static_cast<double>(own->cycles) / static_cast<double>(peer->second.cycles);
            const double bytes = static_cast<double>(own->code_bytes) / peer->second.code_bytes;
            const bool agrees = own->checksum == peer->second.checksum;
            comparisons += fmt::format("{:<10}{:<6}{:>6.3f}{:>7.3f}{}\n", kernel, cpu, cycles, bytes,
                                       agrees ? "" : "  wrong checksum");
            status = agrees ? status : 1;
            Ratios& product = products[cpu];
            product = {product.cycles * cycles, product.bytes * bytes, product.count + 1};
        }
    }
    for (const auto& [cpu, product] : products) {
        const double root = 1.0 / product.count;
        comparisons += fmt::format("{:<10}{:<6}{:>6.3f}{:>7.3f}\n", "mean", cpu, std::pow(product.cycles, root),
                                   std::pow(product.bytes, root));
    }
    std::fflush(stdout);
    if (!comparisons.empty()) fmt::print(stderr, "\nAgainst SDCC    cycles  bytes\n{}", comparisons);
    return status;
}

}  // namespace
}  // namespace pulo

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape): a benchmark may end that way
    return pulo::run_kernels({arguments + 1, arguments + count});
}
