// Follows Tiled's "TMX Map Format".
#include "assets/tiled/map.hpp"

#include <cmath>

#include "assets/limits.hpp"
#include "assets/paint.hpp"
#include "assets/tiled/reading.hpp"

namespace pulo::assets::tiled {
namespace {

constexpr int chunk_side = 16;
constexpr int largest_tile = 256;

using TilesetsById = std::map<std::uint32_t, const Tileset*>;

Rectangle whole_chunks(Rectangle places) {
    if (places.empty()) return {};
    const auto down = [](int place) { return place & -chunk_side; };
    const int x = down(places.x);
    const int y = down(places.y);
    return {x, y, down(places.right() - 1) + chunk_side - x, down(places.bottom() - 1) + chunk_side - y};
}

Colour multiplied(Colour one, Colour other) {
    return {times(one.red, other.red), times(one.green, other.green), times(one.blue, other.blue),
            times(one.alpha, other.alpha)};
}

/// How far across and down a tile object's place lies within it, from 0 to 1.
std::pair<double, double> anchor_of(std::string_view alignment) {
    if (alignment.empty() || alignment == "unspecified") return {0, 1};
    return {alignment.ends_with("left")    ? 0
            : alignment.ends_with("right") ? 1
                                           : 0.5,
            alignment.starts_with("top")      ? 0
            : alignment.starts_with("bottom") ? 1
                                              : 0.5};
}

class MapReader {
public:
    explicit MapReader(Gallery& gallery) : reading_(gallery) {}

    std::optional<Map> read(const std::string& path, Span wanted_at) {
        const std::optional<Element> root = reading_.open(path, wanted_at, "map");
        if (root) read_header(*root);
        if (!root || reading_.failed) return std::nullopt;
        map_.tilesets = read_tilesets(*root);
        read_layers(*root, {});
        if (map_.is_infinite) measure_infinite(*root);
        if (reading_.failed) return std::nullopt;
        return std::move(map_);
    }

private:
    struct Template {
        Element object;
        TilesetsById tilesets;
    };

    void read_header(const Element& root) {
        if (root["orientation"] != "orthogonal") {
            reading_.refuse(root,
                            "this map is {}, and Pulo's levels are square grids; set its Orientation to Orthogonal in "
                            "Tiled's Map Properties",
                            root.find("orientation") != nullptr ? root["orientation"] : "of no orientation");
        }
        map_.span = root.span;
        map_.tile_width = reading_.size(root, "tilewidth", 1);
        map_.tile_height = reading_.size(root, "tileheight", 1);
        map_.is_infinite = truth(root, "infinite");
        map_.is_drawn_leftwards = root["renderorder"].starts_with("left");
        map_.is_drawn_upwards = root["renderorder"].ends_with("up");
        map_.background = reading_.colour(root, "backgroundcolor");
        if (std::max(map_.tile_width, map_.tile_height) > largest_tile) {
            reading_.refuse(root,
                            "this map's tiles are {} by {} pixels, and the limit is {} on a side; make them smaller",
                            map_.tile_width, map_.tile_height, largest_tile);
        }
        if (!map_.is_infinite)
            set_places(root, {0, 0, reading_.size(root, "width", 1), reading_.size(root, "height", 1)});
    }

    void set_places(const Element& root, Rectangle places) {
        map_.places = places;
        if (places.width > longest_map_side || places.height > longest_map_side) {
            reading_.refuse(root, "this map is {} by {} tiles, and the limit is {} on a side; split it", places.width,
                            places.height, longest_map_side);
        }
    }

    void measure_infinite(const Element& root) {
        Rectangle places;
        for (const Layer& layer : map_.layers) places = united(places, whole_chunks(layer.used_places()));
        set_places(root, places.empty() ? Rectangle{0, 0, 1, 1} : places);
    }

    TilesetsById read_tilesets(const Element& holder) {
        TilesetsById tilesets;
        for (const Element& element : holder.children) {
            if (element.name != "tileset") continue;
            const Tileset* tileset = element["source"].empty() ? own(element) : external_tileset(element);
            tilesets[std::max(reading_.id(element, "firstgid"), 1U)] = tileset;
        }
        return tilesets;
    }

    const Tileset* own(const Element& element) {
        return map_.owned.emplace_back(std::make_unique<Tileset>(read_tileset(reading_, element))).get();
    }

    const Tileset* external_tileset(const Element& element) {
        const auto [entry, is_new] =
            tileset_files_.try_emplace(reading_.gallery.resolve(element.span, element["source"]));
        if (is_new) {
            const std::optional<Element> root = reading_.open(entry->first, element.span, "tileset");
            if (root) entry->second = own(*root);
        }
        return entry->second;
    }

    void read_layers(const Element& holder, const Layer& group) {
        for (const Element& element : holder.children) {
            if (reading_.failed) return;
            if (element.name == "group") {
                read_layers(element, start_layer(element, group, {}));
            } else if (element.name == "layer") {
                read_layer_tiles(reading_, element, map_.is_infinite, room_,
                                 map_.layers.emplace_back(start_layer(element, group, Layer::Type::tiles)));
            } else if (element.name == "objectgroup") {
                read_objects(element, map_.layers.emplace_back(start_layer(element, group, Layer::Type::objects)));
            } else if (element.name == "imagelayer") {
                read_picture_layer(element,
                                   map_.layers.emplace_back(start_layer(element, group, Layer::Type::picture)));
            }
        }
    }

    Layer start_layer(const Element& element, const Layer& group, Layer::Type type) {
        Layer layer{.type = type,
                    .span = element.span,
                    .name = element["name"],
                    .class_name = element["class"].empty() ? group.class_name : element["class"],
                    .visible = group.visible && truth(element, "visible", true),
                    .opacity = group.opacity * std::clamp(reading_.number(element, "opacity", 1), 0.0, 1.0),
                    .tint = reading_.colour(element, "tintcolor"),
                    .offset_x = group.offset_x + reading_.number(element, "offsetx"),
                    .offset_y = group.offset_y + reading_.number(element, "offsety"),
                    .has_parallax = group.has_parallax || reading_.number(element, "parallaxx", 1) != 1 ||
                                    reading_.number(element, "parallaxy", 1) != 1};
        if (group.tint) layer.tint = layer.tint ? multiplied(*layer.tint, *group.tint) : group.tint;
        if (layer.visible && !element["mode"].empty() && element["mode"] != "normal") {
            reading_.refuse(element,
                            "the layer '{}' has the blend mode '{}', and Pulo has only one; set it to Normal in Tiled",
                            layer.name, element["mode"]);
        }
        return layer;
    }

    void read_picture_layer(const Element& element, Layer& layer) {
        layer.picture = reading_.picture(element);
        layer.repeats_x = truth(element, "repeatx");
        layer.repeats_y = truth(element, "repeaty");
        if (element.find("offsetx") != nullptr) return;
        layer.offset_x += reading_.number(element, "x");  // as before Tiled 0.15
        layer.offset_y += reading_.number(element, "y");
    }

    void read_objects(const Element& holder, Layer& layer) {
        for (const Element& element : holder.children) {
            if (element.name != "object" || properties_ > most_map_elements) continue;
            const Template* model = element["template"].empty() ? nullptr : template_of(element);
            if (std::optional<Object> object = read_object(element, model, layer))
                layer.objects.push_back(std::move(*object));
        }
        if (holder["draworder"] == "index") return;
        std::stable_sort(layer.objects.begin(), layer.objects.end(), [](const Object& one, const Object& other) {
            return one.area.bottom() < other.area.bottom();
        });
    }

    const Template* template_of(const Element& element) {
        const auto [entry, is_new] =
            templates_.try_emplace(reading_.gallery.resolve(element.span, element["template"]));
        if (is_new) {
            const std::optional<Element> root = reading_.open(entry->first, element.span, "template");
            if (root && root->child("object") != nullptr)
                entry->second = {*root->child("object"), read_tilesets(*root)};
        }
        return &entry->second;
    }

    /// Nothing if it is hidden.
    std::optional<Object> read_object(const Element& own, const Template* model, const Layer& layer) {
        const auto with = [&](std::string_view name) -> const Element& {
            return model == nullptr || own.find(name) != nullptr ? own : model->object;
        };
        const auto number = [&](std::string_view name) { return reading_.number(with(name), name); };
        const auto has = [&](std::string_view shape) {
            return own.child(shape) != nullptr || truth(own, shape) ||
                   (model != nullptr && (model->object.child(shape) != nullptr || truth(model->object, shape)));
        };
        if (!truth(with("visible"), "visible", true)) return std::nullopt;
        const Element& with_gid = with("gid");
        Object object{
            .span = own.span,
            .id = own["id"],
            .class_name = class_of(own),
            .tile = find_tile(&with_gid == &own ? map_.tilesets : model->tilesets, reading_.id(with_gid, "gid")),
            .is_rotated = number("rotation") != 0,
            .is_rectangle = !has("ellipse") && !has("polygon") && !has("polyline") && !has("capsule") && !has("point"),
            .is_text = has("text")};
        if (object.tile.tileset == nullptr && object.tile.id != 0 && !reading_.failed) {
            reading_.refuse(own, "object {} shows tile {}, which is in no tileset; choose its tile again in Tiled",
                            object.id, object.tile.id);
        }
        object.properties = object.tile.notes().properties;
        if (model != nullptr) read_properties(model->object, object.properties);
        read_properties(own, object.properties);
        properties_ += object.properties.size();
        if (properties_ > most_map_elements) {
            reading_.refuse(own,
                            "with their templates and tiles, this map's objects have more than {} properties, which is "
                            "the limit; remove some",
                            most_map_elements);
        }
        if (object.class_name.empty() && model != nullptr) object.class_name = class_of(model->object);

        double width = number("width");
        double height = number("height");
        double x = number("x") + layer.offset_x;
        double y = number("y") + layer.offset_y;
        if (const Tileset* tileset = object.tile.tileset) {
            if (width <= 0) width = tileset->tile_width;
            if (height <= 0) height = tileset->tile_height;
            const auto [across, down] = anchor_of(tileset->alignment);
            x -= across * width;
            y -= down * height;
        }
        object.area = {nearest_pixel(x), nearest_pixel(y), nearest_pixel(width), nearest_pixel(height)};
        return object;
    }

    Reading reading_;
    Map map_;
    std::int64_t room_ = most_map_places;
    std::size_t properties_ = 0;
    std::map<std::string, const Tileset*> tileset_files_;
    std::map<std::string, Template> templates_;
};

}  // namespace

int nearest_pixel(double place) {
    constexpr double far_away = 1 << 27;  // beyond any map, and still safe to add to
    return static_cast<int>(std::clamp(std::floor(place + 0.5), -far_away, far_away));
}

const TileNotes& Tile::notes() const {
    static const TileNotes blank;
    if (tileset == nullptr) return blank;
    const auto found = tileset->notes.find(id);
    return found == tileset->notes.end() ? blank : found->second;
}

Tile Map::tile(std::uint32_t gid) const { return find_tile(tilesets, gid); }

Rectangle Layer::used_places() const {
    Rectangle used;
    for (int row = places.y; row < places.bottom(); ++row) {
        for (int column = places.x; column < places.right(); ++column) {
            if (gid_at(column, row) != 0) used = united(used, {column, row, 1, 1});
        }
    }
    return used;
}

bool is_map_file(const std::string& path) {
    const std::string extension = extension_of(path);
    return extension == ".tmx" || extension == ".tmj" || extension == ".json" || extension == ".xml";
}

std::optional<Map> read_map(Gallery& gallery, const std::string& path, Span wanted_at) {
    return MapReader(gallery).read(path, wanted_at);
}

}  // namespace pulo::assets::tiled
