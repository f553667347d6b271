#include "assets/scene/stage.hpp"

#include "assets/paint.hpp"

namespace pulo::assets {

const front::Setting& setting(const front::Settings& settings, std::string_view name) {
    static const front::Setting blank;
    const auto found = settings.find(name);
    return found == settings.end() ? blank : found->second;
}

const front::Setting& setting(const front::Member& member, std::string_view name) {
    return setting(member.settings, name);
}

int number(const front::Member& member, std::string_view name) {
    return static_cast<int>(setting(member, name).number);
}

bool has_map(const front::Member& level) {
    return !setting(level, "map").text.empty() || !setting(level, "file").text.empty();
}

std::string quoted_list(std::span<const std::string> words) {
    constexpr std::size_t most_shown = 24;
    std::string list;
    for (std::size_t n = 0; n < words.size(); ++n) {
        if (n == most_shown) return list + " and more";
        list += fmt::format("{}'{}'", n == 0 ? "" : n + 1 == words.size() ? " and " : ", ", words[n]);
    }
    return list;
}

Size size_in(const front::Setting& record) {
    if (record.items.size() != 2) return {};
    return {static_cast<int>(record.items[0].number), static_cast<int>(record.items[1].number)};
}

Rectangle Frames::place_of(int frame) const {
    const int columns = whole->width() / size.width;
    return {frame % columns * size.width, frame / columns * size.height, size.width, size.height};
}

Rectangle Frames::drawn_part(int frame) const {
    const Rectangle place = place_of(frame);
    Rectangle part = visible_part(whole->common.image, place);
    if (whole->zx) part = united(part, visible_part(whole->zx->image, place));
    if (whole->gb) part = united(part, visible_part(whole->gb->image, place));
    return part.empty() ? part : Rectangle{part.x - place.x, part.y - place.y, part.width, part.height};
}

// The library refuses a wrong tile size or view. Here they only have to be usable.
Stage::Stage(const front::Catalogue& declared, Gallery& files)
    : catalogue(declared),
      gallery(files),
      diagnostics(files.diagnostics()),
      tile_size(setting(declared.settings, "tile_size").number == cell_size ? cell_size : 2 * cell_size),
      view(size_in(setting(declared.settings, "view"))) {
    constexpr int longest_side = 256;
    view = {std::clamp(view.width, cell_size, longest_side), std::clamp(view.height, cell_size, longest_side)};
}

std::span<const front::Member> Stage::family(std::string_view name) const {
    const auto found = catalogue.families.find(name);
    if (found == catalogue.families.end()) return {};
    return found->second;
}

std::optional<Colour> Stage::colour_in(const front::Setting& text) const {
    if (text.text.empty()) return std::nullopt;
    const std::optional<Colour> colour = parse_colour(text.text);
    if (colour && colour->alpha == 255) return colour;
    diagnostics.error(text.span, "'{}' is not a colour; give its red, green and blue, as in \"#ff8040\"", text.text);
    return std::nullopt;
}

const Sheet* Stage::sheet_named(const front::Setting& file) const {
    return file.text.empty() ? nullptr : gallery.sheet(gallery.resolve(file.span, file.text), file.span);
}

const Sheet* Stage::sheet_of(const front::Member& member, const std::string& path) const {
    const Span span = setting(member, "file").span;
    const std::string file = gallery.resolve(span, path);
    const front::Setting& key_setting = setting(member, "key_colour");
    if (!key_setting.given && key_setting.text.empty()) return gallery.sheet_without_usual_key(file, span);
    const std::optional<Colour> key = colour_in(key_setting);
    const Sheet* sheet = gallery.sheet(file, span, key);
    if (sheet != nullptr && key && !sheet->has_key) {
        diagnostics.warning(key_setting.span, "'{}' has no pixel of this colour; its top left one is \"{}\"", file,
                            colour_name(sheet->art.common.image.at(0, 0)));
    }
    return sheet;
}

bool Stage::has_frame(const Frames& frames, std::int64_t frame, Span span) const {
    if (frame < frames.count()) return true;
    const std::string& file = frames.whole->common.origin.file;
    if (frames.count() == 0) {
        diagnostics.error(
            span, "'{}' is {} by {} pixels, which is less than one frame of {} by {}; check 'size' and 'tile_size'",
            file, frames.whole->width(), frames.whole->height(), frames.size.width, frames.size.height);
    } else {
        diagnostics.error(span, "'{}' has no frame {}; its frames of {} by {} pixels are numbered from 0 to {}", file,
                          frame, frames.size.width, frames.size.height, frames.count() - 1);
    }
    return false;
}

}  // namespace pulo::assets
