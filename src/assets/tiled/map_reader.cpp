// Follows Tiled's "TMX Map Format".
#include "assets/tiled/map_reader.hpp"

#include "assets/limits.hpp"
#include "assets/paint.hpp"

namespace pulo::assets::tiled {
namespace {

constexpr int chunk_side = 16;
constexpr int largest_tile = 256;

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

/// An object, and its template's. With no template they are the same.
struct Instance {
    const Element& own;
    const Element& model;

    /// The one that gives this attribute.
    const Element& with(std::string_view attribute) const { return own.find(attribute) != nullptr ? own : model; }

    bool is_any_of(std::initializer_list<std::string_view> shapes) const {
        return std::any_of(shapes.begin(), shapes.end(), [&](std::string_view shape) {
            return own.child(shape) != nullptr || truth(own, shape) || model.child(shape) != nullptr ||
                   truth(model, shape);
        });
    }
};

class MapReader {
public:
    explicit MapReader(Atlas& atlas) : atlas_(atlas), reading_(atlas.reading) { reading_.failed = false; }

    std::optional<Map> read(const std::string& path, Span wanted_at) {
        const std::optional<Element> root = reading_.open(path, wanted_at, "map");
        if (root) read_header(*root);
        if (!root || reading_.failed) return std::nullopt;
        map_.tilesets = atlas_.tilesets_in(*root);
        read_layers(*root, {});
        if (map_.is_infinite) measure_infinite(*root);
        if (reading_.failed) return std::nullopt;
        return std::move(map_);
    }

private:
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

    void read_layers(const Element& holder, const Layer& group) {
        for (const Element& element : holder.children) {
            if (reading_.failed) return;
            if (element.name == "group") {
                read_layers(element, start_layer(element, group, {}));
            } else if (element.name == "layer") {
                read_layer_tiles(reading_, element, map_.is_infinite,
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
                    .name = reading_.name(element, "name"),
                    .class_name = element["class"].empty() ? group.class_name : reading_.name(element, "class"),
                    .visible = group.visible && truth(element, "visible", true),
                    .opacity = group.opacity * std::clamp(reading_.number(element, "opacity", 1), 0.0, 1.0),
                    .tint = reading_.colour(element, "tintcolor"),
                    .offset_x = group.offset_x + reading_.number(element, "offsetx"),
                    .offset_y = group.offset_y + reading_.number(element, "offsety"),
                    .has_parallax = group.has_parallax || reading_.number(element, "parallaxx", 1) != 1 ||
                                    reading_.number(element, "parallaxy", 1) != 1};
        if (++layers_ > most_layers) {
            reading_.refuse(element, "this map has more than {} layers, which is the limit; merge some", most_layers);
        }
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
            if (element.name != "object" || reading_.failed) continue;
            if (std::optional<Object> object = read_object(element, layer)) layer.objects.push_back(std::move(*object));
        }
        if (holder["draworder"] == "index") return;
        std::stable_sort(layer.objects.begin(), layer.objects.end(), [](const Object& one, const Object& other) {
            return one.area.bottom() < other.area.bottom();
        });
    }

    /// Nothing if it is hidden.
    std::optional<Object> read_object(const Element& own, const Layer& layer) {
        const Template* model = atlas_.template_of(own);
        if (model != nullptr && !reading_.afford(own.span, model->bytes)) return std::nullopt;
        const Instance from{own, model == nullptr ? own : model->object};
        if (!truth(from.with("visible"), "visible", true)) return std::nullopt;
        const TilesetsById& tilesets = &from.with("gid") == &own ? map_.tilesets : model->tilesets;
        Object object{.span = own.span,
                      .id = own["id"],
                      .class_name = reading_.class_of(own),
                      .tile = find_tile(tilesets, reading_.id(from.with("gid"), "gid")),
                      .is_rotated = reading_.number(from.with("rotation"), "rotation") != 0,
                      .is_rectangle = !from.is_any_of({"ellipse", "polygon", "polyline", "capsule", "point"}),
                      .is_text = from.is_any_of({"text"})};
        if (object.tile.tileset == nullptr && object.tile.id != 0 && !reading_.failed) {
            reading_.refuse(own, "object {} shows tile {}, which is in no tileset; choose its tile again in Tiled",
                            object.id, object.tile.id);
        }
        if (object.class_name.empty()) object.class_name = reading_.class_of(from.model);
        object.properties = properties_of(from, object.tile);
        object.area = area_of(from, object.tile.tileset, layer);
        return object;
    }

    Properties properties_of(const Instance& from, Tile tile) {
        Properties properties = tile.notes().properties;
        if (&from.model != &from.own) reading_.add_properties(from.model, properties);
        reading_.add_properties(from.own, properties);
        std::size_t bytes = 0;
        for (const auto& entry : properties) bytes += sizeof(entry) + entry.first.size() + entry.second.value.size();
        reading_.afford(from.own.span, bytes);
        return properties;
    }

    Rectangle area_of(const Instance& from, const Tileset* tileset, const Layer& layer) {
        const auto number = [&](std::string_view name) { return reading_.number(from.with(name), name); };
        double width = number("width");
        double height = number("height");
        double x = number("x") + layer.offset_x;
        double y = number("y") + layer.offset_y;
        if (tileset != nullptr) {
            if (width <= 0) width = tileset->tile_width;
            if (height <= 0) height = tileset->tile_height;
            const auto [across, down] = anchor_of(tileset->alignment);
            x -= across * width;
            y -= down * height;
        }
        return {nearest_pixel(x), nearest_pixel(y), nearest_pixel(width), nearest_pixel(height)};
    }

    Atlas& atlas_;
    Reading& reading_;
    Map map_;
    std::size_t layers_ = 0;
};

}  // namespace

std::optional<Map> read_map(Atlas& atlas, const std::string& path, Span wanted_at) {
    return MapReader(atlas).read(path, wanted_at);
}

}  // namespace pulo::assets::tiled
