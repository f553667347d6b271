// Runs a Pulo program that needs no engine, on the VM or a CPU, until `main` returns.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/target.hpp"
#include "front/compile.hpp"
#include "support/machine.hpp"
#include "targets/machine/product.hpp"
#include "vm/program.hpp"

namespace pulo::support {

enum class Runner { unoptimised_vm, vm, z80, sm83 };

inline constexpr std::array every_runner = {Runner::unoptimised_vm, Runner::vm, Runner::z80, Runner::sm83};

std::string_view name_of(Runner runner);

/// The elements of each global, by name, as unsigned numbers.
using Values = std::map<std::string, std::vector<std::uint16_t>>;

struct Outcome {
    std::string error;         ///< the compiler's messages, the VM's fault or the machine's crash; empty if all is well
    Values values;             ///< of the game's own variables, and exported ones
    std::uint64_t cycles = 0;  ///< on a CPU: busy ones, from `main` to `finished`
    std::string listing;       ///< on a CPU, if asked for
};

/// The source is trusted, so it may use assembly and raw memory. The code generator's `effort` is by default just
/// enough for every part of its search to run.
Outcome run_program(const std::string& source, Runner runner, bool with_listing = false, int effort = 10);

/// Runs it on every runner. Gives "" if all end well with equal values, and otherwise says what differed.
std::string find_disagreement(const std::string& source);

/// A tape or cartridge, for a test or benchmark that drives the machine itself.
struct Built {
    Target target = Target::zx;
    std::string error;  ///< the compiler's messages, if it failed
    ir::Module module;  ///< optimised
    targets::Product product;
};

/// Makes the packer for one build, if the game has assets.
using PackerMaker = std::function<front::Packer(Files&, Sources&, Diagnostics&)>;

/// Builds `game.pulo`, trusted, for `Target::zx` or `Target::gb`.
Built build_program(Files& files, Target target, const PackerMaker& make_packer = {}, bool with_listing = false);
Built build_program(const std::string& source, Target target, bool with_listing = false);

/// The same for the VM. Throws the compiler's messages if it fails.
vm::Program build_for_host(Files& files, const PackerMaker& make_packer);

/// Those of the .sym file, and also the variables and the labels in assembly that it leaves out.
Symbols all_symbols(const targets::Product& product);

/// A Spectrum with no contention, or an original Game Boy.
std::unique_ptr<Machine> switch_on(const Built& built);

/// A global's elements, however the code generator laid them out. `width` is 1 or 2 bytes.
std::vector<std::uint16_t> read_global(const Machine& machine, const std::string& name, std::size_t length, int width);

}  // namespace pulo::support
