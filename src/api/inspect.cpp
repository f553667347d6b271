#include "api/inspect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace pulo::api {
namespace {

using TileKind = Inspection::TileKind;

constexpr int inspected_cell = 8;

/// The bits of a cell that make it of a kind. The first that fits counts.
struct Trait {
    int bits;
    TileKind kind;
};
constexpr Trait engine_traits[] = {{8, TileKind::deadly},
                                   {1, TileKind::solid},
                                   {4, TileKind::ladder},
                                   {2, TileKind::one_way},
                                   {16, TileKind::collectable}};
constexpr Trait classic_traits[] = {{16, TileKind::deadly}, {1, TileKind::solid},         {4, TileKind::ladder},
                                    {2, TileKind::one_way}, {128, TileKind::collectable}, {255, TileKind::other}};

class Inspector {
public:
    Inspector(const Variables& variables, const vm::Machine& machine) : variables_(variables), machine_(machine) {}

    Inspection scene() {
        add_scene_tiles();
        add_actors();
        add_crowded_lines();
        return std::move(found_);
    }

    Inspection canvas() {
        constexpr int border = targets::host::Canvas::border;
        constexpr int columns = 32;
        constexpr int rows = 24;
        for (int cell = 0; cell < columns * rows; ++cell) {
            add_tile(classic_traits, number("lib.cells", cell),
                     {border + cell % columns * inspected_cell, border + cell / columns * inspected_cell,
                      inspected_cell, inspected_cell});
        }
        add_classic_sprites();
        return std::move(found_);
    }

private:
    /// 0 if the game has no such thing.
    int number(std::string_view name, int element = 0) const {
        const Variable* variable = variables_.find(name);
        const auto at = static_cast<std::size_t>(element);
        return variable != nullptr && at < variable->place->length ? number_in(machine_, *variable, at) : 0;
    }

    int view_width() const { return number("lib.scene_layout", 0); }
    int view_height() const { return number("lib.scene_layout", 1); }

    void add_tile(std::span<const Trait> traits, int bits, Box box) {
        const auto trait =
            std::find_if(traits.begin(), traits.end(), [&](Trait one) { return (one.bits & bits) != 0; });
        if (trait != traits.end()) found_.tiles.push_back({trait->kind, box});
    }

    Box part_in_view(int x, int y) const {
        const int left = std::max(x, 0);
        const int top = std::max(y, 0);
        return {left, top, std::min(x + inspected_cell, view_width()) - left,
                std::min(y + inspected_cell, view_height()) - top};
    }

    void add_scene_tiles() {
        const int stride = number("lib.scene_layout", 3);
        const int left = number("lib.scene_camera_x");
        const int top = number("lib.scene_camera_y");
        for (int y = -(top % inspected_cell); stride > 0 && y < view_height(); y += inspected_cell) {
            for (int x = -(left % inspected_cell); x < view_width(); x += inspected_cell) {
                const int cell = (top + y) / inspected_cell * stride + (left + x) / inspected_cell % stride;
                add_tile(engine_traits, number("lib.cell_traits", number("lib.cells", cell)), part_in_view(x, y));
            }
        }
    }

    void add_actors() {
        for (std::size_t slot = 1; slot < variables_.actor_slots(); ++slot) {
            const front::ActorKind* kind = variables_.kind_in_slot(machine_, slot);
            if (kind == nullptr) continue;
            const int at = static_cast<int>(slot);
            const Box box{number("Actor.x", at) - number("lib.camera_x"),
                          number("Actor.y", at) - number("lib.camera_y"), number("Actor.box_width", at),
                          number("Actor.box_height", at)};
            found_.actors.push_back({kind->name, at, box, fields_of(*kind, slot)});
        }
    }

    /// Its place, then the game's own, then the library's.
    std::vector<Inspection::Field> fields_of(const front::ActorKind& kind, std::size_t slot) const {
        std::array<std::vector<Inspection::Field>, 3> ranks;
        for (const auto& [name, global] : kind.fields) {
            const Variable* variable = variables_.find(global);
            if (variable == nullptr || name == "kind") continue;
            const std::size_t rank = variable->meaning.in_game ? 1 : 2;
            ranks[name == "x" || name == "y" ? 0 : rank].push_back(
                {name, variables_.read_field(machine_, *variable, slot).text});
        }
        for (std::size_t rank = 1; rank < ranks.size(); ++rank) {
            ranks[0].insert(ranks[0].end(), ranks[rank].begin(), ranks[rank].end());
        }
        return ranks[0];
    }

    // A Game Boy draws a frame as pieces of 8x16 pixels, and shows ten of them on a line.
    void add_crowded_lines() {
        constexpr int piece_width = 8;
        constexpr int piece_height = 16;
        constexpr int most_pieces = 10;
        constexpr int sprite_margin = 32;
        std::vector<int> pieces(static_cast<std::size_t>(view_height()));
        for (int sprite = 0; sprite < number("lib.scene_sprite_count"); ++sprite) {
            const std::string frame = fmt::format("lib.scene_frame_{}", number("lib.scene_sprites.frame", sprite));
            const int top = number("lib.scene_sprites.y", sprite) - sprite_margin;
            const int bottom = top + (number(frame, 1) + piece_height - 1) / piece_height * piece_height;
            for (int line = std::max(top, 0); line < std::min(bottom, view_height()); ++line) {
                pieces[static_cast<std::size_t>(line)] += (number(frame, 0) + piece_width - 1) / piece_width;
            }
        }
        for (std::size_t line = 0; line < pieces.size(); ++line) {
            if (pieces[line] > most_pieces) found_.crowded_lines.push_back(static_cast<int>(line));
        }
    }

    void add_classic_sprites() {
        constexpr int border = targets::host::Canvas::border;
        constexpr int slots = 12;
        constexpr int free_type = 255;
        constexpr int size = 16;
        for (int slot = 0; slot < slots; ++slot) {
            const int record = number("lib.in_slot", slot);
            const auto field = [&](const char* name) { return number(fmt::format("lib.sprites.{}", name), record); };
            if (field("type") == free_type) continue;
            Inspection::Actor sprite{
                fmt::format("Type {}", field("type")), slot, {border + field("x"), border + field("y"), size, size}};
            for (const char* name :
                 {"x", "y", "image", "frame", "direction", "setting_a", "setting_b", "airborne", "jump_speed"}) {
                sprite.fields.push_back({name, std::to_string(field(name))});
            }
            found_.actors.push_back(std::move(sprite));
        }
    }

    const Variables& variables_;
    const vm::Machine& machine_;
    Inspection found_;
};

}  // namespace

Inspection inspect(const Variables& variables, const runtime::Session& session) {
    Inspector inspector(variables, session.machine());
    return session.canvas() ? inspector.canvas() : inspector.scene();
}

}  // namespace pulo::api
