// The random-program test: the VM at three levels of optimisation, and both CPUs, must agree.
#include <fmt/core.h>

#include <charconv>
#include <optional>
#include <vector>

#include "random/compare.hpp"
#include "random/generator.hpp"
#include "random/shrink.hpp"
#include "support/scratch.hpp"

namespace pulo::random_programs {
namespace {

constexpr std::string_view usage = R"(random_programs COMMAND [--vm-only], where PROGRAM is a seed or a .pulo file:
    run FIRST COUNT   tests the programs of these seeds
    check PROGRAM     tests one, and says what failed
    print PROGRAM     shows its source
    shrink PROGRAM    shows the smallest part of it that fails in the same way
    ir PROGRAM        shows its IR before and after optimisation
)";

std::optional<std::uint64_t> number_in(std::string_view text) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::optional<std::string> source_of(const std::string& program) {
    if (const auto seed = number_in(program)) return generate_program(*seed);
    return std::filesystem::exists(program) ? std::optional(support::read_file(program)) : std::nullopt;
}

std::string first_lines(const std::string& text, int count) {
    std::size_t end = 0;
    for (; count > 0 && end != std::string::npos; --count) end = text.find('\n', end + 1);
    return text.substr(0, end);
}

int run_seeds(std::uint64_t first, std::uint64_t count, Reach reach) {
    constexpr std::uint64_t programs_between_reports = 1000;
    std::uint64_t failures = 0;
    for (std::uint64_t done = 1; done <= count; ++done) {
        const std::string failure = compare(generate_program(first + done - 1), reach);
        if (!failure.empty()) fmt::print("seed {}: {}\n", first + done - 1, first_lines(failure, 3));
        failures += failure.empty() ? 0U : 1U;
        if (done % programs_between_reports == 0 || done == count)
            fmt::print("{} programs, {} failed\n", done, failures);
    }
    return failures == 0 ? 0 : 1;
}

int check(std::string source, bool shrinks, Reach reach) {
    const std::string way = first_lines(compare(source, reach), 1);
    if (way.empty()) {
        fmt::print("It passes.\n");
        return 0;
    }
    if (shrinks) {
        source = shrink(source, [&](const std::string& cut) { return first_lines(compare(cut, reach), 1) == way; });
        fmt::print("{}", source);
    }
    fmt::print(stderr, "{}\n", compare(source, reach));
    return 1;
}

int run_command(std::vector<std::string> words) {
    const Reach reach = std::erase(words, "--vm-only") != 0 ? Reach::vm_only : Reach::machines_too;
    if (words.size() == 3 && words[0] == "run") {
        const std::optional<std::uint64_t> first = number_in(words[1]);
        const std::optional<std::uint64_t> count = number_in(words[2]);
        if (first && count) return run_seeds(*first, *count, reach);
    }
    if (const std::optional<std::string> source = words.size() == 2 ? source_of(words[1]) : std::nullopt) {
        if (words[0] == "check" || words[0] == "shrink") return check(*source, words[0] == "shrink", reach);
        if (words[0] == "print" || words[0] == "ir") {
            fmt::print("{}", words[0] == "ir" ? show_ir(*source) : *source);
            return 0;
        }
    }
    fmt::print(stderr, "{}", usage);
    return 2;
}

}  // namespace
}  // namespace pulo::random_programs

int main(int count, char** words) { return pulo::random_programs::run_command({words + 1, words + count}); }
