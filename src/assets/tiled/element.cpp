#include "assets/tiled/element.hpp"

#include <algorithm>

#include "assets/limits.hpp"

namespace pulo::assets::tiled {

const std::string* Element::find(std::string_view attribute) const {
    const auto found =
        std::find_if(attributes.begin(), attributes.end(), [&](const auto& one) { return one.first == attribute; });
    return found == attributes.end() ? nullptr : &found->second;
}

std::string Element::operator[](std::string_view attribute) const {
    const std::string* value = find(attribute);
    return value == nullptr ? "" : *value;
}

const Element* Element::child(std::string_view child_name) const {
    const auto found =
        std::find_if(children.begin(), children.end(), [&](const Element& one) { return one.name == child_name; });
    return found == children.end() ? nullptr : &*found;
}

std::optional<Element> parse(FileId file, const Sources& sources, TreeLimits& limits) {
    const std::string_view text = sources[file].text;
    const std::size_t first = text.find_first_not_of("\xEF\xBB\xBF \t\r\n");
    const bool is_json = first != std::string_view::npos && text[first] == '{';
    limits.start_file();
    return is_json ? parse_json(file, text, limits) : parse_xml(file, text, limits);
}

bool TreeLimits::admit_element(Span span, std::size_t depth) {
    if (++elements_ > most_map_elements) {
        diagnostics.error(
            span, "this file has more than {} layers, objects and properties, which is the limit; split the map",
            most_map_elements);
        return false;
    }
    if (depth <= deepest_nesting) return admit_detail(span);
    diagnostics.error(span, "this lies more than {} deep in groups, which is the limit; take it out of some",
                      deepest_nesting);
    return false;
}

bool TreeLimits::admit_attribute(const Element& owner) {
    if (owner.attributes.size() < most_attributes) return admit_detail(owner.span);
    diagnostics.error(owner.span, "this has more than {} attributes, which is the limit; save it again from Tiled",
                      most_attributes);
    return false;
}

bool TreeLimits::admit_detail(Span span) {
    if (++details_ <= most_map_details) return true;
    diagnostics.error(span,
                      "the game's maps have more than {} layers, objects, properties and attributes of those, which is "
                      "the limit; remove some",
                      most_map_details);
    return false;
}

}  // namespace pulo::assets::tiled
