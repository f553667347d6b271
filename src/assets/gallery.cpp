#include "assets/gallery.hpp"

#include "assets/aseprite/aseprite.hpp"
#include "assets/limits.hpp"
#include "assets/paint.hpp"
#include "assets/png.hpp"
#include "front/catalogue.hpp"
#include "library/library.hpp"

namespace pulo::assets {
namespace {

/// What artists put behind a picture that has no transparency: magenta, and GB Studio's green.
constexpr std::array usual_keys = {rgb(0xFF00FF), rgb(0x65FF00)};

/// By what the file holds, whatever it is called.
Result<Sheet> read_picture(std::string_view bytes) {
    if (is_png(bytes)) return read_png(bytes).map([](Image image) { return Sheet{{{std::move(image)}}}; });
    if (aseprite::is_aseprite(bytes)) return aseprite::read(bytes);
    return failure("it is neither a PNG nor an Aseprite file; save it as one of those");
}

}  // namespace

std::string Gallery::resolve(Span span, const std::string& path) const {
    return resolve_path(span.file == FileId::none ? "" : sources_[span.file].path, path);
}

Result<std::string> Gallery::read(const std::string& path) {
    if (!path.starts_with(front::library_prefix)) return files_.read(path);
    const auto contents = library_file(std::string_view(path).substr(front::library_prefix.size()));
    if (!contents) return failure(std::string(no_such_file));
    return std::string(*contents);
}

void Gallery::report_unreadable(const std::string& path, const std::string& reason, Span wanted_at) {
    // Tiled writes a whole Windows path if the file was on another drive than the map.
    const std::size_t colon = path.find(":/");
    if (colon == std::string::npos || colon == 0) {
        return diagnostics_.error(wanted_at, "{}", explain_unreadable(files_, path, reason));
    }
    diagnostics_.error(wanted_at, "cannot read '{}': it is outside the game's folder; copy it in, and name the copy",
                       path.substr(colon - 1));
}

std::optional<FileId> Gallery::text_file(const std::string& path, Span wanted_at) {
    Result<std::string> text = read(path);
    if (text) return sources_.add({path, files_.display_name(path), std::move(*text)});
    report_unreadable(path, text.error(), wanted_at);
    return std::nullopt;
}

const Sheet* Gallery::sheet(const std::string& path, Span wanted_at, std::optional<Colour> key) {
    const auto [entry, is_new] = sheets_.try_emplace({path, key});
    std::optional<Sheet>& found = entry->second;
    if (is_new) found = load(path, wanted_at);
    if (is_new && found) {
        if (key)
            found->art.change_each([&](Drawing& drawing) { found->has_key |= remove_colour(drawing.image, *key); });
        found->is_opaque = is_opaque(found->art.common.image);
    }
    return found ? &*found : nullptr;
}

const Sheet* Gallery::sheet_without_usual_key(const std::string& path, Span wanted_at) {
    const Sheet* plain = sheet(path, wanted_at);
    if (plain == nullptr || !plain->is_opaque) return plain;
    const auto [entry, is_new] = without_usual_key_.try_emplace(plain, plain);
    const std::vector<Colour>& pixels = plain->art.common.image.pixels;
    for (const Colour key : usual_keys) {
        if (is_new && std::find(pixels.begin(), pixels.end(), key) != pixels.end()) {
            return entry->second = sheet(path, wanted_at, key);
        }
    }
    return entry->second;
}

std::optional<Sheet> Gallery::load(const std::string& path, Span wanted_at) {
    const Result<std::string> bytes = read(path);
    if (!bytes) {
        report_unreadable(path, bytes.error(), wanted_at);
        return std::nullopt;
    }
    std::optional<Sheet> sheet = decode(path, *bytes, wanted_at);
    if (sheet) {
        sheet->art.zx = load_for(Target::zx, sheet->art.common);
        sheet->art.gb = load_for(Target::gb, sheet->art.common);
    }
    return sheet;
}

std::optional<Sheet> Gallery::decode(const std::string& path, std::string_view bytes, Span wanted_at) {
    Result<Sheet> sheet = pixels_held_ < most_painted_pixels
                              ? read_picture(bytes)
                              : failure(fmt::format("the game's pictures already hold {} pixels, which is the limit; "
                                                    "make some smaller",
                                                    most_painted_pixels));
    if (!sheet) {
        diagnostics_.error(wanted_at, "cannot read '{}': {}", path, sheet.error());
        return std::nullopt;
    }
    pixels_held_ += std::ssize(sheet->art.common.image.pixels);
    sheet->art.common.origin = {wanted_at, path};
    return std::move(*sheet);
}

std::optional<Drawing> Gallery::load_for(Target target, const Drawing& common) {
    const std::string& path = common.origin.file;
    const std::size_t dot = path.size() - extension_of(path).size();
    for (const std::string& extension : {path.substr(dot), std::string(".png")}) {
        const std::string own_path = fmt::format("{}.{}{}", path.substr(0, dot), name_of(target), extension);
        const Result<std::string> bytes = read(own_path);
        if (!bytes && bytes.error() != no_such_file) report_unreadable(own_path, bytes.error(), common.origin.span);
        if (!bytes) continue;
        std::optional<Sheet> own = decode(own_path, *bytes, common.origin.span);
        if (!own) break;
        if (own->art.width() == common.image.width && own->art.height() == common.image.height) {
            return std::move(own->art.common);
        }
        diagnostics_.error(common.origin.span,
                           "'{}' is {} by {} pixels, but '{}' is {} by {}; give both one size, or delete the first",
                           own_path, own->art.width(), own->art.height(), path, common.image.width,
                           common.image.height);
        break;
    }
    return std::nullopt;
}

}  // namespace pulo::assets
