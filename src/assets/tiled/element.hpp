// Tiled saves the same things as XML and as JSON. Both become this tree, in the shape of the XML.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/diagnostics.hpp"

namespace pulo::assets::tiled {

struct Element {
    std::string name;
    Span span;
    std::vector<std::pair<std::string, std::string>> attributes;
    std::vector<Element> children;
    std::string text;  ///< a layer's tiles are here in every encoding: one element for each becomes CSV

    /// These give null, or "", if there is none.
    const std::string* find(std::string_view attribute) const;
    std::string operator[](std::string_view attribute) const;
    const Element* child(std::string_view child_name) const;
};

/// Keeps the trees of a game's files within the limits while they grow.
class TreeLimits {
public:
    explicit TreeLimits(Diagnostics& reports) : diagnostics(reports) {}

    void start_file() { elements_ = 0; }
    // These count one more. They give false, with an error, if it is too many or too deep.
    bool admit_element(Span span, std::size_t depth);
    bool admit_attribute(const Element& owner);

    Diagnostics& diagnostics;

private:
    bool admit_detail(Span span);

    std::size_t elements_ = 0;  ///< in this file
    std::size_t details_ = 0;   ///< elements and attributes, in all files
};

/// Reads a map, tileset or template, in whichever of the two forms it is.
std::optional<Element> parse(FileId file, const Sources& sources, TreeLimits& limits);

std::optional<Element> parse_xml(FileId file, std::string_view text, TreeLimits& limits);
std::optional<Element> parse_json(FileId file, std::string_view text, TreeLimits& limits);

}  // namespace pulo::assets::tiled
