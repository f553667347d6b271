#include "front/check/settings.hpp"

#include <algorithm>
#include <set>

#include "front/check/actors.hpp"
#include "front/check/conversions.hpp"
#include "front/check/declare.hpp"
#include "front/check/expressions.hpp"
#include "front/check/names.hpp"
#include "front/check/resolve.hpp"
#include "syntax/habits.hpp"

namespace pulo::front {
namespace {

Expression nameless_member(Context& context, Owner& root, Expression label) {
    Program& program = context.program;
    for (Owner* member : root.members) {
        if (member->label && member->file == &context.file && member->label->text == label.text) {
            return make::member(member, label.span);
        }
    }
    if (program.members_are_final) return make::member(&root, label.span);  // for something that is not in use
    auto* member = program.add<Owner>("", label.span, &context.file);
    member->root = &root;
    member->type = root.member_type;
    member->lineage = {&root, member};
    member->progress = Symbol::Progress::done;
    member->label = std::move(label);
    enrol(program, *member);
    return make::member(member, member->span);
}

Expression check_one_value(Context& context, const syntax::Expression& source, const Type* type) {
    Expression value = check_expression(context, source, type);
    if (value.kind == Expression::Kind::text && type->kind == Type::Kind::member && !type->owner->is_actor()) {
        const std::vector<SettingSymbol*>& settings = type->owner->settings;
        if (!settings.empty() && resolve(context.program, *settings[0], source.span) &&
            settings[0]->type == value.type) {
            return nameless_member(context, *type->owner, std::move(value));
        }
    }
    return require_constant(context, coerce(context, std::move(value), type));
}

/// One line's values, as one value of this type.
Expression check_line(Context& context, const syntax::Declaration& line, const Type* type) {
    const std::vector<syntax::Expression>& values = line.values;
    const bool is_record = type->kind == Type::Kind::record;
    const std::size_t wanted = is_record ? type->fields.size() : 1;
    const bool is_whole_record =
        is_record && wanted > 1 && values.size() == 1 &&
        (values[0].kind == syntax::Expression::Kind::name || values[0].kind == syntax::Expression::Kind::call);
    if (is_whole_record || (!is_record && values.size() == 1)) return check_one_value(context, values[0], type);
    if (values.size() != wanted) {
        std::vector<std::string> parts;
        for (const Type::Field& field : type->fields) parts.push_back(field.name);
        return context.fail(line.name().span, "'{}' takes {}", line.name().text,
                            is_record ? fmt::format("{} values{}", wanted, listed(": ", parts)) : "one value");
    }
    Expression record = make::node(Expression::Kind::record, type, values[0].span);
    for (std::size_t n = 0; n < wanted; ++n) {
        record.operands.push_back(check_one_value(context, values[n], type->fields[n].type));
        if (record.operands.back().is_error()) return record.operands.back();
    }
    return record;
}

Expression check_list_lines(Context& context, const std::vector<Assignment>& lines, const Type* view) {
    const syntax::Expression& first = lines[0].source->values[0];
    if (lines[0].source->values.size() == 1 && view->element->kind != Type::Kind::record) {
        // One value may be the whole list, or its only item.
        const bool is_literal_list =
            first.kind == syntax::Expression::Kind::list || first.kind == syntax::Expression::Kind::comprehension;
        const bool is_text = view == context.types.text;
        Expression whole = check_expression(context, first, is_literal_list || is_text ? view : view->element);
        const bool is_item = is_text ? whole.type->is_whole() : whole.type->element != view->element;
        if (whole.is_error() || !is_item || is_literal_list) {
            return require_constant(context, coerce(context, std::move(whole), view));
        }
    }
    std::vector<Expression> items;
    for (const Assignment& line : lines) {
        if (view->element->kind == Type::Kind::record) {
            items.push_back(check_line(context, *line.source, view->element));
            continue;
        }
        for (const syntax::Expression& value : line.source->values) {
            items.push_back(check_one_value(context, value, view->element));
        }
    }
    Expression list = finish_list(context, std::move(items), view->element, first.span);
    return coerce(context, make::stored(context.program, std::move(list), lines[0].source->name().text), view);
}

/// Names mean what they do where the line was written, but `self` is the owner whose value is wanted.
Context context_for(Program& program, File& file, Owner* inside, Owner& owner) {
    Context context(program, file, inside);
    if (context.owner != nullptr) context.self = make::member(&owner, owner.span);
    return context;
}

std::optional<Expression> given_value(Program& program, SettingSymbol& setting, Owner& owner) {
    if (owner.label && &setting == owner.root->settings[0]) return owner.label;
    const auto forced = program.options.settings.find(setting.name);
    if (&owner == program.whole_game && forced != program.options.settings.end() && !setting.file->in_game()) {
        return make::number(setting.type, forced->second, setting.span);
    }
    const std::vector<Assignment> lines = assignments_to(setting, owner);
    if (lines.empty()) return std::nullopt;
    Context context = context_for(program, *lines[0].file, lines[0].holder, owner);
    const bool is_list = setting.type->kind == Type::Kind::view;
    if (lines.size() > 1 && !(is_list && setting.type->element->kind == Type::Kind::record)) {
        return context.fail(lines[1].source->name().span, "'{}' is set twice; remove one of the two lines",
                            setting.name);
    }
    return is_list ? check_list_lines(context, lines, setting.type)
                   : check_line(context, *lines[0].source, setting.type);
}

Expression default_value(Program& program, SettingSymbol& setting, Owner& owner) {
    Context context = context_for(program, *setting.file, setting.holder, owner);
    const std::optional<syntax::Expression>& value = setting.source->binding.value;
    if (value) return check_one_value(context, *value, setting.type);
    if (setting.type == context.types.legend) return make::node(Expression::Kind::list, setting.type, setting.span);
    return make::zero(setting.type, setting.span);
}

/// The members in use that are built on `bound`, with `none` if that may be meant.
std::vector<Owner*> candidates(Owner& bound) {
    std::vector<Owner*> found = members_built_on(bound);
    if (found.empty() || (&bound == bound.root && !bound.is_actor())) found.insert(found.begin(), &bound);
    return found;
}

Global* table_of(Program& program, SettingSymbol& setting, Span use) {
    if (setting.table != nullptr) return setting.table;
    const std::vector<Owner*> owners = candidates(*setting.holder);
    const auto length = static_cast<std::uint32_t>(setting.holder->root->members.size() + 1);
    Expression list = make::node(Expression::Kind::list, program.types.array_of(setting.type, length), setting.span);
    list.operands.assign(length, setting_value(program, setting, *owners[0], use));
    for (Owner* owner : owners) list.operands[owner->id] = setting_value(program, setting, *owner, use);
    setting.table = make::stored(program, std::move(list), setting.holder->name + "." + setting.name).global;
    return setting.table;
}

void report_stray_line(Program& program, const Assignment& line, const std::set<std::string_view>& settings) {
    const syntax::Name& name = line.source->name();
    const Context context(program, *line.file, line.holder);
    std::vector<std::string> known(settings.begin(), settings.end());
    if (line.holder == nullptr) known.emplace_back("use");
    std::string advice = where_it_belongs(program, name.text);
    if (advice.empty()) advice = syntax::suggest(name.text, known);
    if (advice.empty()) advice = fmt::format("; to make a variable, write: var {} = 0", name.text);
    if (line.source->values[0].kind == syntax::Expression::Kind::legend && name.text != "legend") {
        context.fail(name.span, "{}", syntax::advice_for_bare_block);
        return;
    }
    Symbol* symbol = find_symbol(context, name.text);
    if (symbol != nullptr && (symbol->as<Global>() != nullptr || symbol->as<Function>() != nullptr)) {
        advice = "; statements belong inside a function or a handler, such as 'on tick { }'";
    }
    context.fail(name.span, "{} has no setting '{}'{}", describe_holder(line.holder), name.text, advice);
}

void check_lines_name_settings(Program& program, Owner& owner) {
    if (owner.assignments.empty() || owner.is_incomplete || has_given_up(program)) return;
    std::set<std::string_view> settings;
    for (const Owner* ancestor : owner.lineage) {
        for (const SettingSymbol* setting : ancestor->settings) settings.insert(setting->name);
    }
    spend(program, settings.size(), owner.span);
    for (const auto& [name, line] : owner.assignments) {
        if (!settings.contains(name) && !has_given_up(program)) report_stray_line(program, line, settings);
    }
}

void work_out_all(Program& program, Owner& owner) {
    for (const Owner* ancestor : owner.lineage) {
        for (SettingSymbol* setting : ancestor->settings) setting_value(program, *setting, owner, setting->span);
    }
}

}  // namespace

std::vector<Assignment> assignments_to(const SettingSymbol& setting, const Owner& owner) {
    std::vector<Assignment> lines;
    for (auto ancestor = owner.lineage.rbegin(); ancestor != owner.lineage.rend() && lines.empty(); ++ancestor) {
        if (setting.holder != nullptr && !(*ancestor)->is_built_on(setting.holder)) continue;
        for (auto [entry, end] = (*ancestor)->assignments.equal_range(setting.name); entry != end; ++entry) {
            const Assignment& line = entry->second;
            // A file is loaded after those that it uses, and overrules them.
            if (!lines.empty() && lines.back().file != line.file) lines.clear();
            lines.push_back(line);
        }
    }
    return lines;
}

Expression setting_value(Program& program, SettingSymbol& setting, Owner& owner, Span use) {
    const Context context(program, setting);
    if (!resolve(program, setting, use) || setting.type->is_error()) return context.invalid(use);
    if (has_given_up(program)) return context.invalid(use);
    const auto [entry, is_new] = setting.values.try_emplace(&owner);
    std::optional<Expression>& value = entry->second;
    if (is_new) {
        std::optional<Expression> given = given_value(program, setting, owner);
        value = given && !given->is_error() ? std::move(given) : default_value(program, setting, owner);
        spend_on(program, *value, owner.span);
    }
    return value ? *value : context.fail(use, "'{}' cannot be worked out, because it depends on itself", setting.name);
}

Expression read_setting(Context& context, SettingSymbol& setting, Expression subject, Owner& bound, Span span) {
    Program& program = context.program;
    if (!resolve(program, setting, span) || setting.type->is_error()) return context.invalid(span);
    if (setting.type == context.types.legend) return context.fail(span, "only the asset packers can read a legend");
    const bool is_known = subject.is_number() && subject.owner != nullptr;
    const std::vector<Owner*> owners = is_known ? std::vector{subject.owner} : candidates(bound);
    Expression first = setting_value(program, setting, *owners[0], span);
    const bool all_agree = std::all_of(owners.begin() + 1, owners.end(), [&](Owner* owner) {
        return same_constant(first, setting_value(program, setting, *owner, span));
    });
    if (all_agree && !has_effects(subject)) return first;
    return make::element(program, make::global(table_of(program, setting, span), span),
                         id_of(program, std::move(subject)));
}

void check_settings(Program& program) {
    for (Owner* owner : program.all<Owner>()) check_lines_name_settings(program, *owner);
    work_out_all(program, *program.whole_game);
    // Working out a setting can add an owner.
    for (std::size_t n = 0; n < program.symbols.size() && !has_given_up(program); ++n) {
        auto* owner = program.symbols[n]->as<Owner>();
        if (owner != nullptr && (owner->id != 0 || (owner == owner->root && !owner->is_actor())))
            work_out_all(program, *owner);
    }
    program.members_are_final = true;
}

}  // namespace pulo::front
