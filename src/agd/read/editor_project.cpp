// An .apj is a header, then counted tables. Each table of pictures is stored once for each machine, Spectrum first.
#include "agd/read/editor_project.hpp"

#include <algorithm>
#include <array>

#include "agd/font.hpp"
#include "agd/read/source.hpp"
#include "base/table.hpp"

namespace pulo::agd {
namespace {

constexpr std::string_view signature = "AGD*";
constexpr int known_version = 10;
constexpr std::size_t status_positions = 10;
constexpr std::size_t other_machines_block_bytes = 16 + 24 + 8 + 16 + 8;
constexpr std::size_t other_machines_object_bytes = 35 + 67 + 35 + 67 + 35 + 19;

struct FrameFormat {
    std::string_view machine;
    std::size_t bytes;
};
constexpr std::array<FrameFormat, 5> other_frame_formats{
    {{"Timex", 32}, {"Amstrad CPC", 80}, {"Acorn Atom", 32}, {"Acorn Atom", 32}, {"VZ", 16}}};

bool is_drawn(const Bytes& picture) {
    return std::any_of(picture.begin(), picture.end(), [](std::uint8_t byte) { return byte != 0; });
}

class ProjectReader {
public:
    ProjectReader(ByteView bytes, Game& game, Diagnostics& diagnostics)
        : rest_(bytes), game_(game), diagnostics_(diagnostics) {}

    void run() {
        if (as_text(take(signature.size())) != signature) return refuse("it does not start as MPAGD's projects do");
        const int version = take(4)[0];
        if (version != known_version) {
            return refuse(fmt::format("it is of version {}, and Pulo knows only version {}", version, known_version));
        }
        const Bytes window = take(4);
        game_.window = Window{window[0], window[1], window[2], window[3]};
        if (!game_.window->fits()) return refuse("its window does not fit the Spectrum's screen");
        take(status_positions);
        set_controls(game_, take(default_controls.size()), game_.span, diagnostics_);
        read_blocks();
        read_images();
        read_objects();
        game_.rooms.resize(byte());
        for (Room& room : game_.rooms) room = {.blocks = take(index(game_.window->cells())), .span = game_.span};
        read_world();
        for (Room& room : game_.rooms) read_placings(room);
        game_.font = take(mpagd_font_bytes);
        if (cut_short_) refuse("it is cut short");
    }

private:
    void refuse(std::string_view reason) {
        diagnostics_.error(game_.span, "cannot read this project, since {}; export an .agd from MPAGD instead", reason);
    }

    /// Past the end of the file come zeros.
    Bytes take(std::size_t count) {
        const ByteView present = rest_.first(std::min(count, rest_.size()));
        rest_ = rest_.subspan(present.size());
        cut_short_ = cut_short_ || present.size() < count;
        Bytes result(present.begin(), present.end());
        result.resize(count);
        return result;
    }
    std::uint8_t byte() { return take(1)[0]; }

    void read_blocks() {
        game_.blocks.resize(byte());
        for (Block& block : game_.blocks) block.type = known_block_type(byte(), game_.span, diagnostics_);
        for (Block& block : game_.blocks) {
            block.rows = take(cell_side);
            block.colour = byte();
        }
        take(game_.blocks.size() * other_machines_block_bytes);
    }

    void read_images() {
        game_.images.resize(byte(), {.span = game_.span});
        for (SpriteImage& image : game_.images) image.frames.resize(take(2)[1]);
        std::size_t frames = 0;
        std::size_t drawn = 0;
        for (SpriteImage& image : game_.images) {
            for (Shape& frame : image.frames) {
                frame = take(shape_bytes(object_height));
                ++frames;
                if (is_drawn(frame)) ++drawn;
            }
        }
        for (const FrameFormat& format : other_frame_formats) {
            std::size_t drawn_there = 0;
            for (std::size_t frame = 0; frame < frames; ++frame) drawn_there += is_drawn(take(format.bytes)) ? 1U : 0U;
            if (drawn_there <= 2 * drawn || cut_short_) continue;
            diagnostics_.warning(game_.span,
                                 "this project was drawn for the {}, and only {} of its {} frames have a picture for "
                                 "the Spectrum, which is what Pulo shows; draw the rest",
                                 format.machine, drawn, frames);
        }
    }

    void read_objects() {
        game_.objects.resize(byte());
        for (Object& object : game_.objects) {
            object.shape = take(shape_bytes(object_height));
            object.colour = byte();
            object.room = byte();
            object.y = byte();
            object.x = byte();
        }
        take(game_.objects.size() * other_machines_object_bytes);
    }

    /// The editor exports the part of its grid that holds rooms, with an empty column on each side.
    void read_world() {
        const Bytes header = take(4);  // the grid's size, then the row and column where the game starts
        const int height = header[0];
        const int width = header[1];
        const Bytes grid = take(index(height * width));
        const auto room_at = [&](int row, int column) {
            return row < height && column >= 0 && column < width ? grid[index(row * width + column)] : no_room;
        };
        int top = height;
        int bottom = 0;
        int left = width;
        int right = 0;
        for (int cell = 0; cell < height * width; ++cell) {
            if (grid[index(cell)] == no_room) continue;
            top = std::min(top, cell / width);
            bottom = cell / width;
            left = std::min(left, cell % width);
            right = std::max(right, cell % width);
        }
        World& world = game_.world;
        world = {.width = right - left + 3, .start = room_at(header[2], header[3]), .span = game_.span};
        for (int row = top; row <= bottom; ++row) {
            for (int column = left - 1; column <= right + 1; ++column) world.rooms.push_back(room_at(row, column));
        }
        if (world.rooms.size() > most_things && !cut_short_)
            refuse(fmt::format("its map has over {} cells", most_things));
        world.spans.resize(world.rooms.size(), game_.span);
    }

    void read_placings(Room& room) {
        for (std::uint8_t type = byte(); type != no_type && !cut_short_; type = byte()) {
            const Bytes given = take(4);  // the image, a byte that is not used, y and x
            room.placings.push_back({type, given[0], given[3], given[2], game_.span});
        }
    }

    ByteView rest_;
    Game& game_;
    Diagnostics& diagnostics_;
    bool cut_short_ = false;
};

}  // namespace

void read_editor_project(ByteView bytes, Game& game, Diagnostics& diagnostics) {
    ProjectReader(bytes, game, diagnostics).run();
}

}  // namespace pulo::agd
