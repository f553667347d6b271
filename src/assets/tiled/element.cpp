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

std::optional<Element> parse(FileId file, const Sources& sources, Diagnostics& diagnostics) {
    const std::string_view text = sources[file].text;
    const std::size_t first = text.find_first_not_of("\xEF\xBB\xBF \t\r\n");
    const bool is_json = first != std::string_view::npos && text[first] == '{';
    return is_json ? parse_json(file, text, diagnostics) : parse_xml(file, text, diagnostics);
}

bool TreeLimits::admit(Span span, std::size_t depth) {
    if (++count_ > most_map_elements) {
        diagnostics_.error(
            span, "this file has more than {} layers, objects and properties, which is the limit; split the map",
            most_map_elements);
    } else if (depth > deepest_nesting) {
        diagnostics_.error(span, "this lies more than {} deep in groups, which is the limit; take it out of some",
                           deepest_nesting);
    }
    return count_ <= most_map_elements && depth <= deepest_nesting;
}

}  // namespace pulo::assets::tiled
