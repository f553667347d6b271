#include <algorithm>
#include <pugixml.hpp>

#include "assets/limits.hpp"
#include "assets/tiled/element.hpp"
#include "base/text.hpp"

namespace pulo::assets::tiled {
namespace {

class XmlConverter {
public:
    XmlConverter(FileId file, std::string_view text, TreeLimits& limits)
        : file_(file), size_(std::ssize(text)), limits_(limits) {}

    /// A file that is not in UTF-8 is converted first, so an offset may lie past its end.
    Span span_at(std::ptrdiff_t offset) const {
        const auto begin = static_cast<std::uint32_t>(std::clamp<std::ptrdiff_t>(offset, 0, size_));
        return {file_, begin, begin};
    }

    bool convert(pugi::xml_node node, Element& element, std::size_t depth) {
        element.name = node.name();
        element.span = span_at(node.offset_debug() - 1);
        if (!limits_.admit_element(element.span, depth)) return false;
        for (const pugi::xml_attribute attribute : node.attributes()) {
            if (!limits_.admit_attribute(element)) return false;
            element.attributes.emplace_back(attribute.name(), attribute.value());
        }
        const bool holds_tiles = element.name == "data" || element.name == "chunk";
        for (const pugi::xml_node child : node.children()) {
            if (child.type() != pugi::node_element) {
                element.text += child.value();
            } else if (holds_tiles && std::string_view(child.name()) == "tile") {
                element.text += child.attribute("gid").as_string("0");
                element.text += ',';
            } else if (!convert(child, element.children.emplace_back(), depth + 1)) {
                return false;
            }
        }
        return true;
    }

private:
    FileId file_;
    std::ptrdiff_t size_;
    TreeLimits& limits_;
};

}  // namespace

std::optional<Element> parse_xml(FileId file, std::string_view text, TreeLimits& limits) {
    Diagnostics& diagnostics = limits.diagnostics;
    const auto count = [&](char mark) { return static_cast<std::size_t>(std::count(text.begin(), text.end(), mark)); };
    if (count('<') > most_xml_tags || count('=') > most_xml_tags) {
        diagnostics.error(
            {file},
            "this file has more than {} tags or attributes, which is the limit; set its Tile Layer Format to CSV",
            most_xml_tags);
        return std::nullopt;
    }
    XmlConverter converter(file, text, limits);
    pugi::xml_document document;
    const pugi::xml_parse_result result = document.load_buffer(text.data(), text.size());
    if (!result) {
        diagnostics.error(converter.span_at(result.offset),
                          "this is not a file of Tiled's ({}); save it again from Tiled",
                          lower_case(result.description()));
        return std::nullopt;
    }
    Element root;
    if (!converter.convert(document.document_element(), root, 0)) return std::nullopt;
    return root;
}

}  // namespace pulo::assets::tiled
