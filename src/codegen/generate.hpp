// From an optimised program to Z80 or SM83 instructions and data. docs/codegen.md describes how.
#pragma once

#include "asm/program.hpp"
#include "base/diagnostics.hpp"
#include "ir/ir.hpp"

namespace pulo::codegen {

struct Options {
    static constexpr int hasty = 1;

    assembly::Cpu cpu = assembly::Cpu::z80;
    /// How many bytes of `high_ram` sections an SM83 program may have.
    int high_ram_bytes = 90;
    /// The size of the stack that `boot` sets up. A program that may need more gets another from `initialise`.
    int stack_bytes = 256;
    /// How long to search for better code, in percent of the default. At `hasty` it takes the first code found,
    /// and at 0 values go through memory at each step.
    int effort = 100;
    /// Gives up nearly all speed for size, and leaves few gaps. For a program that would not fit otherwise.
    bool is_short_of_room = false;
};

/// Functions and observed globals have exported symbols, and an exported function is `program.global(its name)`.
/// `boot` zeroes the variables, and calls `initialise` before any other compiled code. Bad assembly is reported.
assembly::Program generate(const ir::Module& module, const Options& options, const Sources& sources,
                           Diagnostics& diagnostics);

}  // namespace pulo::codegen
