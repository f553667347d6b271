#pragma once

#include "asm/assembler.hpp"
#include "asm/linker.hpp"

namespace pulo::assembly {

/// Builds a program from texts, and links it into memory from 0x8000.
struct Workbench {
    explicit Workbench(Cpu cpu = Cpu::z80) : program(cpu) {}

    /// The section starts at the global `name`.
    Section& add(const std::string& name, const std::string& text, SectionKind kind = SectionKind::code) {
        const FileId file = sources.add({.name = name + ".s", .text = text});
        const Piece piece = text;
        Section section{.name = name, .part = "tests", .kind = kind};
        section.code = assemble({&piece, 1}, {file}, program, sources, diagnostics);
        section.code.insert(section.code.begin(), label(program.global(name)));
        return program.sections.emplace_back(std::move(section));
    }

    bool link() {
        if (diagnostics.has_errors()) return false;
        linked = assembly::link(program, regions, {}, diagnostics);
        return linked.has_value();
    }

    int address(std::string_view name) const { return linked->address_of(name).value(); }
    Bytes bytes() const {
        return {linked->memory.begin() + regions[0].begin, linked->memory.begin() + linked->extents[0].end};
    }
    std::string messages() const { return diagnostics.render(sources); }

    Program program;
    Sources sources;
    Diagnostics diagnostics;
    std::vector<Region> regions{{"ram", "memory", 0x8000, 0xC000, {SectionKind::code, SectionKind::variables}}};
    Attempt<Linked> linked = tl::make_unexpected(Failure::mistake);
};

}  // namespace pulo::assembly
