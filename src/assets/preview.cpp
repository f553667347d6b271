#include "assets/preview.hpp"

#include "assets/gallery.hpp"

namespace pulo::assets {

std::optional<Art> draw_preview(const std::string& path, Files& files, Sources& sources, Diagnostics& diagnostics) {
    Gallery gallery(files, sources, diagnostics);
    const Sheet* sheet = gallery.sheet(path, {sources.add({path, files.display_name(path)})});
    if (sheet == nullptr) return std::nullopt;
    return sheet->art;
}

}  // namespace pulo::assets
