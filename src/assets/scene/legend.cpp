#include "assets/scene/legend.hpp"

#include <charconv>

#include "base/text.hpp"

namespace pulo::assets {
namespace {

std::optional<std::int64_t> take_number(std::string_view& text) {
    std::uint32_t value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc()) return std::nullopt;
    text = {end, text.end()};
    return value;
}

/// Takes a mark and the spaces round it.
bool take_mark(std::string_view& text, char mark) {
    const auto skip_spaces = [&] { text.remove_prefix(std::min(text.find_first_not_of(' '), text.size())); };
    skip_spaces();
    if (!text.starts_with(mark)) return false;
    text.remove_prefix(1);
    skip_spaces();
    return true;
}

Meaning meaning_of(std::string_view family, std::int64_t id) {
    if (family == "actor") return {.kind = low_byte(id)};
    return {.tile = family == "tile" ? static_cast<TileId>(id) : TileId::none};
}

std::optional<Meaning> look_up(const std::map<std::string, Meaning>& meanings, const std::string& text) {
    const auto found = meanings.find(text);
    return found == meanings.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

Legend::Legend(const Stage& stage, const front::Member& level) {
    const std::vector<front::Setting>& items = setting(level, "legend").items;
    for (std::size_t n = 0; n + 1 < items.size(); n += 2) {
        const front::Setting& member = items[n + 1];
        if (member.number != 0 && member.family != "actor" && member.family != "tile") {
            stage.diagnostics.error(member.span, "'{}' is a {}; a legend takes tiles and actors", member.text,
                                    member.family);
        }
        entries_[items[n].text] = meaning_of(member.family, member.number);
        add_ranges(items[n].text, entries_[items[n].text]);
    }
    for (const std::string_view family : {"actor", "tile"}) {
        for (const front::Member& member : stage.family(family)) {
            if (member.name.empty()) continue;
            members_.try_emplace(member.name, meaning_of(family, member.id));
            members_in_lower_case_.insert_or_assign(lower_case(member.name), meaning_of(family, member.id));
        }
    }
}

void Legend::add_ranges(std::string_view text, Meaning meaning) {
    std::string tileset;
    if (const std::size_t colon = text.rfind(':'); colon != std::string_view::npos) {
        tileset = text.substr(0, colon);
        text.remove_prefix(colon);
        take_mark(text, ':');
    }
    std::vector<Range> found;
    while (!text.empty()) {
        const std::optional<std::int64_t> first = take_number(text);
        const std::optional<std::int64_t> last = take_mark(text, '-') ? take_number(text) : first;
        if (!first || !last) return;
        found.push_back({tileset, std::min(*first, *last), std::max(*first, *last), meaning});
        take_mark(text, ',');
    }
    ranges_.insert(ranges_.end(), found.begin(), found.end());
}

std::optional<Meaning> Legend::find(const std::string& text) const { return look_up(entries_, text); }

std::optional<Meaning> Legend::find_number(std::int64_t tile, std::string_view tileset) const {
    const auto found = std::find_if(ranges_.rbegin(), ranges_.rend(), [&](const Range& range) {
        return (range.tileset.empty() || range.tileset == tileset) && tile >= range.first && tile <= range.last;
    });
    return found == ranges_.rend() ? std::nullopt : std::optional(found->meaning);
}

std::optional<Meaning> Legend::find_class(const std::string& name) const {
    if (const std::optional<Meaning> entry = find(name)) return entry;
    if (const std::optional<Meaning> member = look_up(members_, name)) return member;
    return look_up(members_in_lower_case_, lower_case(name));
}

std::vector<std::string> Legend::texts() const {
    std::vector<std::string> texts;
    for (const auto& entry : entries_) texts.push_back(entry.first);
    return texts;
}

std::vector<std::string> Legend::classes() const {
    std::vector<std::string> names = texts();
    for (const auto& member : members_) names.push_back(member.first);
    return names;
}

}  // namespace pulo::assets
