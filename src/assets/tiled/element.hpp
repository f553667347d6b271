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

/// Reads a map, tileset or template, in whichever of the two forms it is.
std::optional<Element> parse(FileId file, const Sources& sources, Diagnostics& diagnostics);

std::optional<Element> parse_xml(FileId file, std::string_view text, Diagnostics& diagnostics);
std::optional<Element> parse_json(FileId file, std::string_view text, Diagnostics& diagnostics);

/// Keeps a tree within the limits while it grows.
class TreeLimits {
public:
    explicit TreeLimits(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

    /// Counts an element. False, with an error, if it is one too many or too deep.
    bool admit(Span span, std::size_t depth);

private:
    Diagnostics& diagnostics_;
    std::size_t count_ = 0;
};

}  // namespace pulo::assets::tiled
