// Sprites and objects are stored unshifted, once each, and without their blank top and bottom rows.
#include <algorithm>
#include <map>

#include "agd/pack/packing.hpp"
#include "assets/credits.hpp"
#include "base/table.hpp"

namespace pulo::agd {
namespace {

/// The fields of `SpriteImage` and `Object`, in `lib/classic/art.pulo`.
enum ShapeField : std::size_t { picture_field = 1, colour_field, room_field, x_field, y_field };

/// The table `shapes`, in which each is the count of rows skipped, the count of rows kept, and those rows as words.
class ShapeTable {
public:
    int add(const Shape& shape, const std::string& path) {
        const auto [entry, is_new] = offsets_.try_emplace(shape, static_cast<int>(bytes_.size()));
        if (!is_new) return entry->second;
        const auto is_blank = [&](std::size_t row) { return shape[2 * row] == 0 && shape[2 * row + 1] == 0; };
        std::size_t top = 0;
        std::size_t end = shape.size() / 2;
        while (end > 1 && is_blank(end - 1)) --end;
        while (top + 1 < end && is_blank(top)) ++top;
        sizes_[path] += 2 * (1 + end - top);
        bytes_.push_back(static_cast<std::uint8_t>(top));
        bytes_.push_back(static_cast<std::uint8_t>(end - top));
        for (std::size_t row = top; row < end; ++row) bytes_.insert(bytes_.end(), {shape[2 * row + 1], shape[2 * row]});
        return entry->second;
    }

    void write(assets::PuloText& out) const {
        for (const auto& [path, size] : sizes_) {
            if (!path.empty()) assets::credit(out, {"pictures", path, size});
        }
        out.table("shapes", "u8", bytes_);
    }

private:
    Bytes bytes_;
    std::map<Shape, int> offsets_;
    std::map<std::string, std::size_t> sizes_;  ///< by the file that they came from
};

void write_addresses(Packing& packing, std::string_view name, const std::vector<int>& offsets) {
    std::vector<std::string> addresses;
    addresses.reserve(offsets.size());
    for (const int offset : offsets) addresses.push_back(fmt::format("address(shapes) + {}", offset));
    if (addresses.empty()) addresses.emplace_back("0");
    packing.out.list(name, "u16", addresses);
}

/// At least one, even after an error.
std::vector<Shape> read_frames(Packing& packing, const front::Setting& path, int height) {
    const assets::Image image = packing.read_picture(path);
    if (!image.empty() && (image.height != height || image.width % sprite_width != 0)) {
        packing.diagnostics.error(path.span, "'{}' is {} by {} pixels; make it a row of frames, each {} by {}",
                                  path.text, image.width, image.height, sprite_width, height);
    }
    const assets::Colour paper = paper_of(image);
    std::vector<Shape> frames;
    for (int left = 0; left < std::max(image.width, 1); left += sprite_width) {
        frames.push_back(ink_bits(image, {left, 0, sprite_width, height}, paper));
    }
    return frames;
}

int checked_sprite_height(Packing& packing) {
    const front::Setting& height = packing.setting("sprite_height");
    if (height.number == tall_sprite_height) return tall_sprite_height;
    if (height.number != object_height) {
        packing.diagnostics.error(height.span, "sprites are {} or {} pixels high; choose one", object_height,
                                  tall_sprite_height);
    }
    return object_height;
}

void pack_images(Packing& packing, ShapeTable& shapes) {
    const int height = checked_sprite_height(packing);
    std::vector<std::size_t> counts;
    std::vector<std::size_t> firsts;
    std::vector<int> offsets;
    for (const front::Setting* image : packing.by_number("sprite_image")) {
        counts.push_back(0);
        firsts.push_back(offsets.size());
        if (image == nullptr) continue;
        const std::vector<Shape> frames = read_frames(packing, image->items[picture_field], height);
        if (offsets.size() + frames.size() > most_things) {
            packing.diagnostics.error(image->items[picture_field].span,
                                      "a game can have only {} frames in all; remove some", most_things);
            break;
        }
        counts.back() = frames.size();
        for (const Shape& frame : frames) offsets.push_back(shapes.add(frame, image->items[picture_field].text));
    }
    packing.out.constant("image_count", std::ssize(counts), "u8");
    packing.out.table("image_frames", "u8", counts);
    packing.out.table("image_pictures", "u8", firsts);
    packing.out.constant("picture_count", std::ssize(offsets), "u8");
    write_addresses(packing, "picture_shapes", offsets);
}

int most_in_a_room(const std::vector<const front::Setting*>& objects) {
    std::map<int, int> counts;
    int most = 1;
    for (const front::Setting* object : objects) {
        const int room = object == nullptr ? nowhere : byte_of(object->items[room_field]);
        if (room < nowhere) most = std::max(most, ++counts[room]);
    }
    return most;
}

void pack_objects(Packing& packing, ShapeTable& shapes) {
    const std::vector<const front::Setting*> objects = packing.by_number("object");
    const auto pack_field = [&](std::string_view name, ShapeField field, std::uint8_t absent) {
        Bytes values;
        for (const front::Setting* object : objects) {
            values.push_back(object == nullptr ? absent : byte_of(object->items[field]));
        }
        packing.out.table(name, "u8", values);
    };
    std::map<std::string, int> by_path;
    std::vector<int> offsets;
    for (const front::Setting* object : objects) {
        const std::string path = object == nullptr ? "" : object->items[picture_field].text;
        if (!by_path.contains(path)) {
            const Shape shape =
                object == nullptr ? Shape(2) : read_frames(packing, object->items[picture_field], object_height)[0];
            by_path[path] = shapes.add(shape, path);
        }
        offsets.push_back(by_path[path]);
    }
    packing.out.constant("object_count", std::ssize(objects), "u8");
    packing.out.constant("object_slots", std::max<std::int64_t>(std::ssize(objects), 1));
    packing.out.constant("most_objects_in_a_room", most_in_a_room(objects));
    write_addresses(packing, "object_shapes", offsets);
    const bool starts_odd = std::any_of(objects.begin(), objects.end(), [](const front::Setting* object) {
        return object != nullptr && object->items[x_field].number % 2 != 0;
    });
    packing.out.truth("has_odd_shapes", starts_odd || packing.uses({"put"}));
    pack_field("object_colours", colour_field, 0);
    pack_field("object_start_rooms", room_field, nowhere);
    pack_field("object_start_xs", x_field, 0);
    pack_field("object_start_ys", y_field, 0);
}

}  // namespace

void pack_shapes(Packing& packing) {
    ShapeTable shapes;
    pack_objects(packing, shapes);
    pack_images(packing, shapes);
    shapes.write(packing.out);
}

}  // namespace pulo::agd
