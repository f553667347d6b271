// A tape whose only code is the scene driver and a loop that does as a test says, with a model of what it should show.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "support/spectrum.hpp"
#include "targets/zx/look.hpp"

namespace pulo::support {

struct PuppetOptions {
    std::string settings;  ///< Pulo text
    int tile_kinds = 6;    ///< of 16x16 pixels, each of them noise
    int ground_rows = 2;   ///< of tiles
    int floating_tiles_in_100 = 6;
    int level_rows = 8;
    int level_columns = 32;
    int sprite_width = 16;
    int sprite_height = 16;
    std::uint32_t sprite_colour = 0xFFFFFF;
    bool light_background = false;
    int logic_cycles = 0;  ///< spent in every tick
};

struct PuppetSprite {
    std::uint8_t frame = 0;
    int x = 0;  ///< within the view
    int y = 0;
    bool flip_x = false;
    bool flip_y = false;
};

struct CellEdit {
    int column = 0;
    int row = 0;
    std::uint8_t value = 0;  ///< a cell, or a character
};

struct PuppetTick {
    int camera_x = 0;
    int camera_y = 0;
    bool redraw = false;
    std::vector<PuppetSprite> sprites;
    std::vector<CellEdit> changes;
    std::vector<CellEdit> characters;
};

class Puppet {
public:
    static constexpr std::uint8_t frames = 3;

    /// Throws if the tape cannot be built.
    explicit Puppet(const PuppetOptions& options);

    /// Gives the frames and cycles that the tick took.
    Counters play(const PuppetTick& tick);

    /// Which pixels of the view should be lit after that tick, as rows of '#' and '.'.
    std::string expected_view() const;
    /// The same of a picture of the screen.
    std::string view_in(const Screenshot& screen) const;

    Spectrum& machine() { return *machine_; }
    const Bytes& tape() const { return tape_; }
    const assets::SceneArt& art() const { return art_; }
    int view_left() const { return (32 - art_.view_width / 8) / 2 * 8; }
    int view_top() const;

private:
    void write(const std::string& array, std::size_t at, int value);
    void write_edits(const std::string& name, const std::vector<CellEdit>& edits);
    bool is_scenery_lit(int x, int y) const;

    assets::SceneArt art_;
    targets::zx::Look look_;
    Bytes tape_;
    std::unique_ptr<Spectrum> machine_;
    assets::CellMap map_;
    Bytes characters_;  ///< over each cell of the map, or 0
    PuppetTick last_;
};

}  // namespace pulo::support
