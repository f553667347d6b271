#include "front/lower/storage.hpp"

#include <algorithm>
#include <cctype>

#include "base/bytes.hpp"
#include "base/text.hpp"
#include "front/catalogue.hpp"
#include "front/check/limits.hpp"
#include "front/model/make.hpp"

namespace pulo::front {
namespace {

constexpr std::uint32_t actors_group = 1;
constexpr std::size_t most_variables = 50'000;
constexpr std::uint64_t most_variable_bytes = 1'000'000;
/// A tool's name for an actor's variable takes about the work of this many values.
constexpr std::size_t description_cost = 4;

bool is_games_own(const Global& global) { return global.file != nullptr && global.file->in_game(); }

std::string qualified_name(const Global& global) {
    if (global.holder != nullptr) return global.holder->name + "." + global.name;
    if (global.file == nullptr) return (global.constant ? "const." : "local.") + global.name;
    if (!global.file->in_game()) return "lib." + global.name;
    // A record with one of these names could pass its fields off as what tools look for.
    return global.name == "lib" || global.name == "Actor" ? "game." + global.name : global.name;
}

/// "text.GAME_OVER", so that a size report shows which text it means.
std::string name_for_text(const std::string& text) {
    constexpr std::size_t longest = 12;
    std::string name = text.substr(0, longest);
    std::replace_if(
        name.begin(), name.end(), [](char c) { return std::isalnum(static_cast<unsigned char>(c)) == 0; }, '_');
    return "text." + name;
}

Variable describe_row(const std::string& name, const Leaf& leaf, bool in_game) {
    using Format = Variable::Format;
    const Type& type = *leaf.type;
    Variable variable{name, type.is_signed() ? Format::signed_number : Format::unsigned_number, type.values, in_game};
    variable.lengths = leaf.lengths;
    if (type.kind == Type::Kind::fixed) variable.format = Format::fixed;
    if (type.kind == Type::Kind::truth) variable.format = Format::truth;
    if (type.kind == Type::Kind::actor) variable.format = Format::actor;
    if (leaf.path.ends_with(".address")) variable.format = Format::address;
    if (type.kind == Type::Kind::member) {
        variable.names = {"none"};
        for (const Owner* member : type.owner->members)
            variable.names.push_back(member->label ? member->label->text : member->name);
    }
    if (!variable.names.empty()) variable.format = Format::named;
    return variable;
}

/// Calls `visitor` with each scalar of a constant, in order, and the number of its leaf.
template <class Visitor>
void visit_scalars(const Expression& constant, std::size_t leaf, const Visitor& visitor) {
    if (constant.type->is_scalar()) return visitor(constant, leaf);
    if (constant.kind == Expression::Kind::list) {
        for (const Expression& item : constant.operands) visit_scalars(item, leaf, visitor);
    }
    for (std::size_t n = 0; n < constant.type->fields.size(); ++n) {
        if (constant.kind == Expression::Kind::record) {
            visit_scalars(constant.operands[n], leaf, visitor);
        } else {
            visit_scalars(make::field(constant, n), leaf, visitor);
        }
        leaf += constant.type->fields[n].type->leaf_count;
    }
}

ir::Datum half_of(ir::Datum word, bool high) {
    if (word.base) return {word.number, word.base, high};
    return {high ? high_byte(word.number) : low_byte(word.number)};
}

/// A fixed place as a leaf of its variable, and an index into that leaf's row.
struct Spot {
    const Global* global;
    std::size_t leaf = 0;
    std::int64_t position = 0;
};

Spot spot_of(const Expression& place) {
    if (place.kind == Expression::Kind::global) return {place.global};
    const Expression& whole = place.operands[0];
    Spot spot = spot_of(whole);
    if (place.kind == Expression::Kind::field) {
        spot.leaf += leaves_before(*whole.type, static_cast<std::size_t>(place.number));
    } else {
        spot.position = spot.position * whole.type->length + place.operands[1].number;
    }
    return spot;
}

void check_font(Program& program, const std::u32string& text, Span span) {
    constexpr char32_t last_of_latin_1 = 0xFF;
    const auto missing = std::find_if(text.begin(), text.end(), [&](char32_t c) {
        return c > last_of_latin_1 || (c >= ' ' && program.font && program.font->find(c) == std::u32string::npos);
    });
    if (missing == text.end()) return;
    const char* advice = "draw it in the font's picture, or write another";
    if (*missing > last_of_latin_1)
        advice = R"(a font has only Western Europe's letters and plain signs, such as - " ' and ...)";
    if (program.sources[span.file].path.starts_with(library_prefix))
        advice = "the game prints these words of Pulo's own, so draw it in the font's picture";
    program.diagnostics.error(span, "the game's font has no '{}' (U+{:04X}); {}", to_utf8(*missing),
                              std::uint32_t{*missing}, advice);
}

}  // namespace

std::size_t leaves_before(const Type& record, std::size_t field) {
    std::size_t count = 0;
    for (std::size_t n = 0; n < field; ++n) count += record.fields[n].type->leaf_count;
    return count;
}

std::string UniqueNames::claim(const std::string& wanted) {
    const int count = ++counts_[wanted];
    return count == 1 ? wanted : claim(fmt::format("{}.{}", wanted, count));
}

Storage::Storage(Program& program, Compiled& compiled) : program_(program), compiled_(compiled) {
    // Tools find variables by name, so the shared ones choose first.
    std::vector<Global*> globals = program.all<Global>();
    std::stable_partition(globals.begin(), globals.end(),
                          [](const Global* global) { return !global->modifiers.is_private; });
    for (const Global* global : globals) names_[global] = unique_.claim(qualified_name(*global));
    for (const Global* global : globals) {
        if (has_given_up(program)) return;
        const bool is_watched = is_games_own(*global) && !global->constant &&
                                (global->holder == nullptr || program.options.target == Target::host);
        if (is_watched || global->modifiers.exported || global->modifiers.saved) rows_of(*global);
    }
}

void Storage::count_variable(const Global& global) {
    variable_bytes_ += size_of(*global.type);
    if (variable_bytes_ <= most_variable_bytes && compiled_.variables.size() <= most_variables) return;
    give_up(
        program_, global.span,
        fmt::format("with '{}', the game has more than {} variables, or {} bytes of them; use fewer or smaller ones",
                    global.name, most_variables, most_variable_bytes));
}

ir::GlobalId Storage::rows_of(const Global& global) {
    if (const auto found = rows_.find(&global); found != rows_.end()) return found->second;
    Table<ir::GlobalId, ir::Global>& globals = compiled_.module.globals;
    const auto first = rows_[&global] = static_cast<ir::GlobalId>(globals.size());
    const std::vector<Leaf> leaves = leaves_of(*global.type);
    const bool is_array = global.type->kind == Type::Kind::array;
    const std::uint32_t group = global.holder != nullptr ? actors_group : is_array && leaves.size() > 1 ? ++groups_ : 0;
    // The host finds an exported table by its name, so the window's pixels take no room in the address space.
    const bool is_on_host = program_.options.target == Target::host;
    const bool is_seen = is_on_host || (is_games_own(global) && global.holder == nullptr);
    for (const Leaf& leaf : leaves) {
        const std::string name = leaf.path.empty() ? names_.at(&global) : unique_.claim(names_.at(&global) + leaf.path);
        globals.add({.name = name,
                     .span = global.span,
                     .type = ir_type(*leaf.type),
                     .length = std::max(leaf.count, 1U),
                     .group = leaf.count == global.type->length ? group : 0,
                     .constant = global.constant,
                     .observed = global.modifiers.exported || global.modifiers.saved || (is_seen && !global.constant),
                     .exposed = global.modifiers.saved || global.at.has_value() ||
                                (global.constant && global.modifiers.exported && !is_on_host),
                     .saved = global.modifiers.saved,
                     .alignment = global.alignment,
                     .at = global.at});
        if (global.constant) continue;
        compiled_.variables.push_back(describe_row(name, leaf, is_games_own(global)));
        if (global.holder != nullptr) compiled_.variables.back().field_start = static_cast<int>(global.field_start);
    }
    if (!global.constant) count_variable(global);
    std::vector<std::vector<ir::Datum>> data(leaves.size());
    if (global.initial) {
        visit_scalars(*global.initial, 0,
                      [&](const Expression& scalar, std::size_t leaf) { data[leaf].push_back(datum(scalar)); });
    }
    for (std::size_t n = 0; n < data.size(); ++n) {
        const bool all_zero =
            std::all_of(data[n].begin(), data[n].end(), [](const ir::Datum& one) { return one == ir::Datum{}; });
        if (global.constant || !all_zero) globals[first + n].initial = std::move(data[n]);
    }
    return first;
}

ir::Datum Storage::datum(const Expression& constant) {
    switch (constant.kind) {
        case Expression::Kind::address: return address_of(constant.operands[0]);
        case Expression::Kind::field: return text_address(constant.operands[0]);
        case Expression::Kind::binary: {
            ir::Datum sum = datum(constant.operands[0]);
            sum.number = low_word(calculate(constant.op, sum.number, constant.operands[1].number));
            return sum;
        }
        case Expression::Kind::convert: {
            const Expression& word = constant.operands[0];
            const bool high = word.kind == Expression::Kind::binary && word.op == Operator::shift_right;
            return half_of(datum(high ? word.operands[0] : word), high);
        }
        default:
            return {constant.type->is_word() || !constant.type->is_scalar() ? low_word(constant.number)
                                                                            : std::uint16_t{low_byte(constant.number)}};
    }
}

ir::Datum Storage::address_of(const Expression& place) {
    const Spot spot = spot_of(place);
    if (place.type->leaf_count > 1) return {0, packed(*constant_at(place), names_.at(spot.global))};
    const ir::GlobalId row = rows_of(*spot.global) + spot.leaf;
    compiled_.module.globals[row].exposed = true;
    return {low_word(spot.position * static_cast<std::int64_t>(size_of(*place.type))), row};
}

ir::GlobalId Storage::add_bytes(const std::string& name, Span span, std::vector<ir::Datum> bytes) {
    if (bytes.empty()) bytes.emplace_back();
    const auto length = static_cast<std::uint32_t>(bytes.size());
    return compiled_.module.globals.add({.name = unique_.claim(name),
                                         .span = span,
                                         .length = length,
                                         .initial = std::move(bytes),
                                         .constant = true,
                                         .exposed = true});
}

ir::GlobalId Storage::packed(const Expression& table, const std::string& name) {
    if (const auto found = packed_.find(&table); found != packed_.end()) return found->second;
    std::vector<ir::Datum> bytes;
    visit_scalars(table, 0, [&](const Expression& scalar, std::size_t /*leaf*/) {
        const ir::Datum value = datum(scalar);
        if (!scalar.type->is_word()) return bytes.push_back(value);
        bytes.insert(bytes.end(), {half_of(value, false), half_of(value, true)});
    });
    return packed_[&table] = add_bytes(name + ".view", table.span, std::move(bytes));
}

ir::Datum Storage::text_address(const Expression& text) {
    if (text.text.empty()) return {};
    if (const auto found = texts_.find(text.text); found != texts_.end()) return {0, found->second};
    const std::u32string characters = code_points(text.text);
    check_font(program_, characters, text.span);
    std::vector<ir::Datum> bytes;
    for (const char32_t c : characters) bytes.push_back({low_byte(c)});
    if (const std::int64_t most = program_.types.i16->most(); std::ssize(bytes) > most) {
        program_.diagnostics.error(text.span, "a text can have at most {} characters", most);
    }
    return {0, texts_[text.text] = add_bytes(name_for_text(text.text), text.span, std::move(bytes))};
}

ir::GlobalId Storage::scratch(const std::string& name, ir::Type type, Span span) {
    return compiled_.module.globals.add({.name = unique_.claim("local." + name), .span = span, .type = type});
}

void Storage::describe_actors() {
    std::vector<Owner*> kinds = program_.actors->declared;
    kinds.push_back(program_.actors);
    std::stable_partition(kinds.begin(), kinds.end(), [](const Owner* kind) { return kind->file->in_game(); });
    for (const Owner* kind : kinds) {
        ActorKind& described = compiled_.actors.emplace_back(ActorKind{kind->name});
        for (const Owner* member : members_built_on(*kind)) described.ids.push_back(member->id);
        if (rows_.contains(program_.kinds)) described.fields["kind"] = names_.at(program_.kinds);
        for (const Owner* ancestor : kind->lineage) {
            for (const Global* field : ancestor->fields) {
                if (!rows_.contains(field)) continue;
                if (!spend(program_, field->type->leaf_count * description_cost, kind->span)) return;
                for (const Leaf& leaf : leaves_of(*field->type)) {
                    if (field->modifiers.is_private && described.fields.contains(field->name + leaf.path)) continue;
                    described.fields[field->name + leaf.path] = names_.at(field) + leaf.path;
                }
            }
        }
    }
}

}  // namespace pulo::front
