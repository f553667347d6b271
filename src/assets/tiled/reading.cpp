#include "assets/tiled/reading.hpp"

#include <charconv>
#include <cmath>

#include "assets/paint.hpp"
#include "base/text.hpp"

namespace pulo::assets::tiled {
namespace {

/// No sum of places, sizes and offsets below this can overflow.
constexpr double largest_number = 1 << 20;

template <class Number>
bool parse_all(const std::string& text, Number& number) {
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, number);
    return error == std::errc() && stop == end;
}

}  // namespace

std::optional<Element> Reading::open(const std::string& path, Span wanted_at, std::string_view kind) {
    const std::optional<FileId> file = afford(wanted_at, 0) ? gallery.text_file(path, wanted_at) : std::nullopt;
    const bool fits = file && afford(wanted_at, gallery.sources()[*file].text.size());
    std::optional<Element> root = fits ? parse(*file, gallery.sources(), limits_) : std::nullopt;
    if (root && root->name == kind) return root;
    if (root) refuse(*root, "this is not a {0} of Tiled's; give the file of a {0}", kind);
    failed = true;
    return std::nullopt;
}

bool Reading::afford(Span span, std::size_t bytes) {
    bytes_ += bytes;
    if (bytes_ <= most_map_bytes) return true;
    gallery.diagnostics().error(span,
                                "with their templates filled in, the game's maps take more than {} MB, which is the "
                                "limit; make them smaller",
                                most_map_bytes >> 20);
    failed = true;
    return false;
}

std::string Reading::name(const Element& element, std::string_view attribute) {
    const std::string text = element[attribute];
    if (text.size() <= longest_name) return composed(text);
    refuse(element, "this {}'s {} is longer than {} bytes, which is the limit; shorten it", element.name, attribute,
           longest_name);
    return "";
}

/// Tiled 1.9 alone says "class" for a tile or an object.
std::string Reading::class_of(const Element& element) {
    return name(element, element.find("class") != nullptr ? "class" : "type");
}

void Reading::add_properties(const Element& element, Properties& properties) {
    const Element* list = element.child("properties");
    if (list == nullptr) return;
    if (list->children.size() > most_attributes) {
        return refuse(element, "this {} has more than {} properties, which is the limit; remove some", element.name,
                      most_attributes);
    }
    for (const Element& property : list->children) {
        properties[name(property, "name")] = {property.find("value") != nullptr ? property["value"] : property.text,
                                              property.span};
    }
}

double Reading::number(const Element& element, std::string_view attribute, double usual) {
    const std::string text = element[attribute];
    double value = usual;
    if (text.empty() || (parse_all(text, value) && std::abs(value) <= largest_number)) return value;
    refuse(element, "this {}'s {} is '{}', and it must be a number from -{} to {}; correct it in Tiled", element.name,
           attribute, text, largest_number, largest_number);
    return usual;
}

int Reading::whole(const Element& element, std::string_view attribute, int usual) {
    return static_cast<int>(std::lround(number(element, attribute, usual)));
}

int Reading::size(const Element& element, std::string_view attribute, int least) {
    const int value = whole(element, attribute);
    if (value < least && !failed)
        refuse(element, "this {}'s {} is {}, and it must be at least {}; correct it in Tiled", element.name, attribute,
               value, least);
    return std::max(value, least);
}

std::uint32_t Reading::id(const Element& element, std::string_view attribute) {
    const std::string text = element[attribute];
    std::uint32_t value = 0;
    if (!text.empty() && !parse_all(text, value)) {
        refuse(element, "this {}'s {} is '{}', which is not the number of a tile; save it again from Tiled",
               element.name, attribute, text);
    }
    return value;
}

std::optional<Colour> Reading::colour(const Element& element, std::string_view attribute) {
    const std::string text = element[attribute];
    const std::optional<Colour> value = parse_colour(text);
    if (!value && !text.empty())
        refuse(element, "this {}'s {} is '{}', which is not a colour; correct it in Tiled", element.name, attribute,
               text);
    return value;
}

PictureFile Reading::picture(const Element& element) {
    const Element* image = element.child("image");
    if (image == nullptr) return {};
    if (image->child("data") != nullptr)
        refuse(*image, "this picture is kept inside the file; save it as a PNG, and use that");
    const std::string source = (*image)["source"];
    return {source.empty() ? "" : gallery.resolve(image->span, source), colour(*image, "trans"), image->span};
}

bool truth(const Element& element, std::string_view attribute, bool usual) {
    const std::string text = element[attribute];
    return text.empty() ? usual : text != "0" && text != "false";
}

Tile find_tile(const TilesetsById& tilesets, std::uint32_t gid) {
    // The fourth bit from the top is for hexagons, and may be left over in any map.
    const std::uint32_t number = gid & 0x0FFFFFFF;
    const auto after = tilesets.upper_bound(number);
    if (number == 0 || after == tilesets.begin()) return {.id = number};
    const auto& [first, tileset] = *std::prev(after);
    return {tileset, number - first, {(gid >> 31 & 1) != 0, (gid >> 30 & 1) != 0, (gid >> 29 & 1) != 0}};
}

Tileset read_tileset(Reading& reading, const Element& element) {
    Tileset tileset{.name = reading.name(element, "name"),
                    .span = element.span,
                    .picture = reading.picture(element),
                    .margin = reading.size(element, "margin", 0),
                    .spacing = reading.size(element, "spacing", 0),
                    .fits_grid = element["tilerendersize"] == "grid",
                    .keeps_shape = element["fillmode"] == "preserve-aspect-fit",
                    .alignment = element["objectalignment"]};
    if (!tileset.picture.path.empty()) {
        tileset.tile_width = reading.size(element, "tilewidth", 1);
        tileset.tile_height = reading.size(element, "tileheight", 1);
    }
    if (const Element* offset = element.child("tileoffset")) {
        tileset.offset_x = reading.whole(*offset, "x");
        tileset.offset_y = reading.whole(*offset, "y");
    }
    for (const Element& tile : element.children) {
        if (tile.name != "tile") continue;
        TileNotes& notes = tileset.notes[reading.id(tile, "id")];
        notes = {.span = tile.span,
                 .class_name = reading.class_of(tile),
                 .picture = reading.picture(tile),
                 .part = {reading.size(tile, "x", 0), reading.size(tile, "y", 0), reading.size(tile, "width", 0),
                          reading.size(tile, "height", 0)}};
        reading.add_properties(tile, notes.properties);
        const Element* animation = tile.child("animation");
        if (animation != nullptr && !animation->children.empty())
            notes.first_frame = reading.id(animation->children.front(), "tileid");
    }
    return tileset;
}

}  // namespace pulo::assets::tiled
