// Packed text is trusted, so nothing from a map enters it unless it is a checked number, a plain name or an escaped
// text.
#include "assets/scene/fields.hpp"

#include <charconv>
#include <cmath>

#include "base/text.hpp"

namespace pulo::assets {
namespace {

struct NumberType {
    std::string_view name;
    double least = 0;
    double most = 0;
    double steps = 1;  ///< in a whole one
};

constexpr std::array<NumberType, 6> number_types{{
    {"int", -32768, 32767},
    {"i16", -32768, 32767},
    {"u16", 0, 65535},
    {"i8", -128, 127},
    {"u8", 0, 255},
    {"fixed", -128, 127.996, 256},
}};

Result<std::string> number_literal(const NumberType& type, std::string_view text) {
    double value = 0;
    const auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
    const bool is_number = error == std::errc() && stop == text.end() && value >= type.least && value <= type.most;
    if (is_number && type.steps > 1) return fmt::format("{:.8f}", std::round(value * type.steps) / type.steps);
    if (is_number && value == std::floor(value)) return fmt::format("{}", static_cast<int>(value));
    return failure(fmt::format("a {}number from {} to {}", type.steps > 1 ? "" : "whole ", type.least, type.most));
}

bool holds_text(const front::Field& field) { return field.type == "text" || field.type == "u8[]"; }

Result<std::string> text_literal(std::string_view text) {
    constexpr std::size_t longest_text = 4096;
    if (text.size() > longest_text) return failure(fmt::format("a text of at most {} bytes", longest_text));
    std::string literal = "\"";
    for (const char32_t c : code_points(text)) {
        if (c > 0xFF)
            return failure(fmt::format("a text, which cannot hold '{}' (U+{:04X})", to_utf8(c), std::uint32_t{c}));
        literal += fmt::format("\\x{:02x}", static_cast<int>(c));
    }
    return literal + "\"";
}

Result<std::string> literal_for(const Stage& stage, const front::Field& field, const std::string& text) {
    for (const NumberType& type : number_types) {
        if (type.name == field.type) return number_literal(type, text);
    }
    if (holds_text(field)) return text_literal(text);
    std::vector<std::string> names;
    for (const std::string& name : field.type == "bool" ? std::vector<std::string>{"false", "true"} : field.values) {
        if (name == text) return field.type == "bool" ? text : fmt::format("{}.{}", field.type, text);
        names.push_back(name);
    }
    for (const front::Member& member : stage.family(field.type == "kind" ? "actor" : field.type)) {
        if (member.name.empty()) continue;
        if (member.name == text) return fmt::format("{}({})", field.type, member.id);
        names.push_back(member.name);
    }
    if (names.empty()) return failure(fmt::format("of the type {}, which a map cannot give", field.type));
    return failure("one of " + quoted_list(names));
}

}  // namespace

void set_fields(const Stage& stage, const tiled::Properties& properties, Placement& placement) {
    const front::Member& kind = stage.actor(placement.kind);
    for (const auto& [name, property] : properties) {
        const auto field = std::find_if(kind.fields.begin(), kind.fields.end(),
                                        [&name = name](const front::Field& one) { return one.name == name; });
        if (field == kind.fields.end()) {
            std::vector<std::string> names;
            for (const front::Field& other : kind.fields) names.push_back(other.name);
            std::string hint = did_you_mean(name, names);
            if (hint.empty()) hint = fmt::format("; add 'var {}' to it, or remove the property", name);
            if (kind.settings.contains(name))
                hint = "; that is a setting, which is the same for all of them, so make a kind of actor for each value";
            stage.diagnostics.warning(property.span, "{} has no variable '{}', so this property does nothing{}",
                                      kind.name, name, hint);
        } else if (const Result<std::string> literal = literal_for(stage, *field, composed(property.value))) {
            placement.assignments.push_back(fmt::format("{}(placed).{} = {}", field->owner, name, *literal));
            if (holds_text(*field)) placement.texts.push_back({code_points(composed(property.value)), property.span});
        } else {
            stage.diagnostics.error(property.span,
                                    "the property '{}' is '{:.80}', and {}'s variable is {}; change it in Tiled", name,
                                    property.value, kind.name, literal.error());
        }
    }
}

}  // namespace pulo::assets
