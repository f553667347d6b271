#include "front/check/stocktake.hpp"

#include <span>

#include "front/check/resolve.hpp"
#include "front/check/settings.hpp"
#include "syntax/lexer.hpp"

namespace pulo::front {
namespace {

std::string family_name(const Owner& root) { return root.is_actor() ? "actor" : root.name; }

/// The constants that a view of a table shows.
std::span<const Expression> viewed_items(const Expression& view) {
    const Expression* start = view.operands.data();
    std::size_t skipped = 0;
    for (; start->kind == Expression::Kind::binary; start = start->operands.data()) {
        skipped += static_cast<std::size_t>(start->operands[1].number) / size_of(*view.type->element);
    }
    const Expression* table = start->kind == Expression::Kind::address ? constant_at(start->operands[0]) : nullptr;
    if (table == nullptr) return {};
    return std::span(table->operands).subspan(skipped, static_cast<std::size_t>(view.operands[1].number));
}

Setting describe_value(Program& program, const Expression& value) {
    const Type& type = *value.type;
    Setting setting{.span = value.span, .number = value.number, .text = value.text};
    if (value.kind == Expression::Kind::text && program.sources.text(value.span).starts_with(R"(""")")) {
        setting.lines = syntax::long_text_lines(value.span, program.sources);
    }
    const auto number = static_cast<std::size_t>(value.number);
    if (number < type.values.size()) setting.text = type.values[number];
    if (type.kind == Type::Kind::member) {
        setting.family = family_name(*type.owner);
        if (number > 0) setting.text = type.owner->members[number - 1]->name;
    }
    const bool is_view = type.kind == Type::Kind::view && value.kind == Expression::Kind::record;
    if (type.is_scalar()) return setting;
    for (const Expression& item : is_view ? viewed_items(value) : std::span(value.operands)) {
        if (!spend(program, 1 + item.text.size() / sizeof(Setting), value.span)) break;
        setting.items.push_back(describe_value(program, item));
    }
    return setting;
}

Settings describe_settings(Program& program, Owner& owner) {
    Settings settings;
    for (const Owner* ancestor : owner.lineage) {
        for (SettingSymbol* symbol : ancestor->settings) {
            Setting setting = describe_value(program, setting_value(program, *symbol, owner, symbol->span));
            setting.given =
                !assignments_to(*symbol, owner).empty() || (owner.label && symbol == owner.root->settings[0]);
            settings.emplace(symbol->name, std::move(setting));
        }
    }
    return settings;
}

/// A library's field may start from a packed table, so its type is told from how it is written, or not at all.
std::string spelled_type(Program& program, Global& field) {
    const syntax::Binding& binding = field.source->binding;
    if (binding.type) return binding.type->lengths.empty() ? binding.type->name.text : "";
    const bool is_literal = binding.value && binding.value->kind <= syntax::Expression::Kind::truth;
    if (!is_literal && !field.file->in_game()) return "";
    return resolve(program, field, field.span) && !field.type->is_error() ? field.type->element->name : "";
}

Member describe_member(Program& program, Owner& owner) {
    Member member{owner.name, owner.span, owner.id, describe_settings(program, owner)};
    for (const Owner* ancestor : owner.lineage) {
        if (!spend(program, ancestor->fields.size(), owner.span)) break;
        for (Global* field : ancestor->fields) {
            const std::string type = field->modifiers.is_private ? "" : spelled_type(program, *field);
            if (type.empty()) continue;
            member.fields.push_back({field->name, ancestor->name, type});
            if (field->file->in_game() && resolve(program, *field, field->span) && !field->type->is_error()) {
                member.fields.back().values = field->type->element->values;
            }
        }
    }
    return member;
}

}  // namespace

Catalogue take_stock(Program& program) {
    Catalogue catalogue{describe_settings(program, *program.whole_game)};
    for (const Owner* root : program.families) {
        std::vector<Member>& members = catalogue.families[family_name(*root)];
        for (Owner* owner : root->members) members.push_back(describe_member(program, *owner));
        for (const Owner* owner : root->declared) {
            if (owner->id == 0 && !owner->is_actor() && !owner->modifiers.is_private)
                catalogue.spare.insert(owner->name);
        }
    }
    std::set<char32_t> characters;
    for (const File& file : program.files) {
        characters.insert(file.module.characters.begin(), file.module.characters.end());
        if (file.in_game()) catalogue.names.insert(file.module.names.begin(), file.module.names.end());
    }
    catalogue.characters.assign(characters.begin(), characters.end());
    return catalogue;
}

}  // namespace pulo::front
