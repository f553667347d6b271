// A tileset names no other file of Tiled's, and a template only tilesets, so files that name each other cannot loop.
#include "assets/tiled/atlas.hpp"

namespace pulo::assets::tiled {

TilesetsById Atlas::tilesets_in(const Element& holder) {
    TilesetsById tilesets;
    for (const Element& entry : holder.children) {
        if (entry.name != "tileset" || reading.gallery.diagnostics().is_full()) continue;
        tilesets[std::max(reading.id(entry, "firstgid"), 1U)] = tileset_for(entry);
    }
    return tilesets;
}

const Tileset* Atlas::tileset_for(const Element& entry) {
    if (entry["source"].empty()) return &tilesets_.emplace_back(read_tileset(reading, entry));
    const auto [known, is_new] = tileset_files_.try_emplace(reading.gallery.resolve(entry.span, entry["source"]));
    if (is_new) {
        const std::optional<Element> root = reading.open(known->first, entry.span, "tileset");
        if (root) known->second = &tilesets_.emplace_back(read_tileset(reading, *root));
    }
    if (known->second == nullptr) reading.failed = true;
    return known->second;
}

const Template* Atlas::template_of(const Element& object) {
    if (object["template"].empty()) return nullptr;
    const auto [known, is_new] = templates_.try_emplace(reading.gallery.resolve(object.span, object["template"]));
    std::optional<Template>& model = known->second;
    if (const std::optional<Element> root =
            is_new ? reading.open(known->first, object.span, "template") : std::nullopt) {
        if (const Element* own = root->child("object")) {
            model = {*own, tilesets_in(*root), reading.gallery.sources()[root->span.file].text.size()};
        } else {
            reading.refuse(*root, "this template holds no object; save it again from Tiled");
        }
    }
    if (!model) reading.failed = true;
    return model ? &*model : nullptr;
}

}  // namespace pulo::assets::tiled
