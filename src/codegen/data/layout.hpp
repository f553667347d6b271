// Where the globals go. The linker picks the addresses; this says what may be assumed of them.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "asm/program.hpp"
#include "codegen/byte.hpp"
#include "codegen/generate.hpp"

namespace pulo::codegen {

/// The low bytes of a global, or its high bytes.
struct Part {
    ir::GlobalId global{};
    std::uint8_t half = 0;

    auto operator<=>(const Part&) const = default;
};

/// The uses of one value as an index. Worths count how often code would save a byte and four cycles, in bytes.
struct Indexing {
    std::map<std::size_t, float> rows;
    bool is_counter = false;  ///< it could be kept as an address at no cost
    int last = 0;             ///< the number that it is most often compared with
    float last_worth = 0;
};

/// How the program reaches its rows.
struct Traffic {
    std::map<std::size_t, float> direct;
    std::vector<Indexing> indexings;
    /// How many places reach each row by an index, and how many of those take it from each one-byte row.
    std::map<std::size_t, int> places;
    std::map<std::size_t, std::map<std::size_t, int>> places_by_index;
    /// One row is reached right after the other, which takes just `inc h` if they are neighbours. The lower is first.
    std::map<std::pair<std::size_t, std::size_t>, float> steps_between;
};

/// Bytes that lie together: a whole global, or one plane of a global that is split.
struct Row {
    Part part;
    int size = 0;
    int stride = 1;  ///< 2 if it holds whole words
    bool is_plane = false;
    bool within_page = false;
    std::optional<AnchorId> anchor;  ///< without one, `offset` is its address
    int offset = 0;
    assembly::SymbolId symbol = assembly::SymbolId::none;
};

/// Rows that the linker places as one. They lie a page apart, or else they follow each other.
struct Anchor {
    std::vector<std::size_t> rows;
    std::optional<int> page_offset;
    bool is_packed = false;
    int room = 0;  ///< how many bytes from its start are sure to share a page
    assembly::Heat heat = assembly::Heat::normal;
    assembly::SymbolId symbol = assembly::SymbolId::none;
};

/// On the Z80, a variable that is nearly the only index of some rows lives in IXL. Those rows are packed on either side
/// of the start of the page that IXH holds, so that `(ix + n)` reaches the chosen element of each.
struct Focus {
    ir::GlobalId index{};
    AnchorId anchor{};
    int centre = 0;  ///< the offset of that page's start
};

struct Layout {
    /// The hottest variables: in high RAM on the SM83, and around IY on the Z80. The frames follow them.
    static constexpr AnchorId near{};
    static constexpr AnchorId far_frames{1};  ///< for the slots that the near area has no room for
    static constexpr int iy_offset = 128;

    assembly::Cpu cpu = assembly::Cpu::z80;
    std::vector<Row> rows;
    Table<ir::GlobalId, std::size_t> first_row;
    Table<AnchorId, Anchor> anchors;
    std::optional<Focus> focus;
    int gap_bytes = 0;   ///< about how much memory the layout leaves in pieces of less than a page
    int near_size = 0;   ///< of the globals there
    int near_slots = 0;  ///< how many bytes of frames may follow them

    const Row& row_of(Part part) const;
    /// Of the byte that lies `offset` after the start of a row.
    Word address(const Row& row, int offset) const;
    /// The same for an offset that may lead out of the row, and so out of its page.
    Word any_address(const Row& row, int offset) const;
    Word slot_address(bool is_near, int slot) const;
    bool is_near(Word address) const;
    /// Whether `high` is the address right after `low`.
    static bool are_neighbours(Word low, Word high);

    assembly::Value value_of(Byte constant) const;
    assembly::Value value_of(Word constant, assembly::Program& program) const;
};

/// Every row at the start of a page: the layout for which the traffic is measured.
Layout sketch_layout(const ir::Module& module, const Options& options);
Layout plan_layout(const ir::Module& module, const Traffic& traffic, const Options& options);

/// Gives the rows and anchors their symbols. The high plane of `x` is `x.high`.
void add_symbols(Layout& layout, const ir::Module& module, assembly::Program& program);

}  // namespace pulo::codegen
