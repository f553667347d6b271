// Reads Tiled's JSON as it streams by, so that a large layer is never held as one value for each tile, and then gives
// the tree the shape of the XML.
#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "assets/limits.hpp"
#include "assets/tiled/element.hpp"

namespace pulo::assets::tiled {
namespace {

/// Lets the builder see how far the parser has read, which is its only way to know a value's line.
struct WatchedPlace {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    const char* at;
    const char** furthest;

    reference operator*() const { return *at; }
    WatchedPlace& operator++() {
        *furthest = ++at;
        return *this;
    }
    bool operator==(const WatchedPlace&) const = default;
};

/// An object becomes an element named by its key, or by its array's. An array of numbers becomes CSV text.
class JsonBuilder : public nlohmann::json_sax<nlohmann::json> {
public:
    JsonBuilder(FileId file, std::string_view text, TreeLimits& limits)
        : file_(file), text_(text), furthest_(text.data()), limits_(limits) {}

    std::optional<Element> build() {
        const WatchedPlace first{text_.data(), &furthest_};
        const WatchedPlace last{text_.data() + text_.size(), &furthest_};
        if (!nlohmann::json::sax_parse(first, last, this)) return std::nullopt;
        return std::move(top_.children.front());
    }

    bool null() override { return true; }
    bool boolean(bool truth) override { return add(truth ? "true" : "false"); }
    bool number_integer(number_integer_t number) override { return add(std::to_string(number)); }
    bool number_unsigned(number_unsigned_t number) override { return add(std::to_string(number)); }
    bool number_float(number_float_t /*number*/, const string_t& written) override { return add(written); }
    bool string(string_t& text) override { return add(std::move(text)); }
    bool binary(binary_t& /*bytes*/) override { return true; }

    bool key(string_t& name) override {
        open_.back().key = name.substr(0, longest_name);  // each object in an array takes a copy
        return true;
    }
    bool start_object(std::size_t /*size*/) override {
        Element& element = open_.back().element->children.emplace_back(Element{open_.back().key, here()});
        open_.push_back({&element});
        return limits_.admit_element(element.span, open_.size() / 2);
    }
    bool start_array(std::size_t /*size*/) override {
        open_.push_back({open_.back().element, open_.back().key, true});
        return limits_.admit_element(here(), open_.size() / 2);
    }
    bool end_object() override { return end_array(); }
    bool end_array() override {
        open_.pop_back();
        return true;
    }
    bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                     const nlohmann::json::exception& /*error*/) override {
        limits_.diagnostics.error(here(), "this JSON is damaged; save it again from Tiled");
        return false;
    }

private:
    struct Open {
        Element* element = nullptr;
        std::string key;
        bool is_array = false;
    };

    Span here() const {
        const auto offset = static_cast<std::uint32_t>(std::max<std::ptrdiff_t>(furthest_ - text_.data() - 1, 0));
        return {file_, offset, offset};
    }

    bool add(std::string value) {
        auto& [element, name, is_array] = open_.back();
        if (name == "data" && element->name != "properties") {
            element->text += value;
            if (is_array) element->text += ',';
        } else if (!is_array) {
            if (!limits_.admit_attribute(*element)) return false;
            element->attributes.emplace_back(name, std::move(value));
        }
        return true;
    }

    FileId file_;
    std::string_view text_;
    const char* furthest_;
    TreeLimits& limits_;
    Element top_;
    std::vector<Open> open_{{&top_}};
};

constexpr std::array<std::pair<std::string_view, std::string_view>, 6> xml_names{{
    {"tilesets", "tileset"},
    {"tiles", "tile"},
    {"objects", "object"},
    {"chunks", "chunk"},
    {"tilelayer", "layer"},
    {"polyline", "polygon"},
}};

/// Moves the children called `from` into a new child called `holder`, where they are called `to`.
void gather(Element& element, std::string_view from, const std::string& holder, const std::string& to) {
    const auto rest = std::stable_partition(element.children.begin(), element.children.end(),
                                            [&](const Element& child) { return child.name != from; });
    if (rest == element.children.end()) return;
    Element gathered{
        holder, element.span, {}, {std::make_move_iterator(rest), std::make_move_iterator(element.children.end())}};
    for (Element& child : gathered.children) child.name = to;
    element.children.erase(rest, element.children.end());
    element.children.push_back(std::move(gathered));
}

/// Before Tiled 1.2, properties were one object by name, and a tileset's tiles one object by id.
void modernise(Element& element) {
    std::vector<Element> children;
    for (Element& child : element.children) {
        if (child.name == "properties" && (child.find("name") == nullptr || child.find("type") == nullptr)) {
            for (auto& [name, value] : child.attributes) {
                children.push_back({child.name, child.span, {{"name", name}, {"value", value}}});
            }
        } else if (child.name == "tiles" && child.find("id") == nullptr) {
            for (Element& tile : child.children) {
                tile.attributes.emplace_back("id", std::exchange(tile.name, child.name));
                children.push_back(std::move(tile));
            }
        } else {
            children.push_back(std::move(child));
        }
    }
    element.children = std::move(children);
}

void reshape(Element& element) {
    if (element.name == "layers") element.name = element["type"];
    for (const auto& [json, xml] : xml_names) {
        if (element.name == json) element.name = xml;
    }
    if (element.name == "properties") return;
    modernise(element);
    for (Element& child : element.children) reshape(child);
    gather(element, "properties", "properties", "property");
    gather(element, "animation", "animation", "frame");
    if (element.name == "layer") {
        gather(element, "chunk", "data", "chunk");
        if (element.child("data") == nullptr) element.children.push_back({"data", element.span});
        element.children.back().text = std::move(element.text);
        element.children.back().attributes = {{"encoding", element["encoding"]},
                                              {"compression", element["compression"]}};
    }
    if (!element["image"].empty()) {
        element.children.push_back(
            {"image", element.span, {{"source", element["image"]}, {"trans", element["transparentcolor"]}}});
    }
}

/// Old files do not say what they are.
std::string type_of(const Element& root) {
    if (root.find("type") != nullptr) return root["type"];
    return root.find("orientation") != nullptr ? "map" : "tileset";
}

}  // namespace

std::optional<Element> parse_json(FileId file, std::string_view text, TreeLimits& limits) {
    std::optional<Element> root = JsonBuilder(file, text, limits).build();
    if (!root) return std::nullopt;
    root->name = type_of(*root);
    reshape(*root);
    return root;
}

}  // namespace pulo::assets::tiled
