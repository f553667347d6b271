#include "api/variables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/text.hpp"

namespace pulo::api {
namespace {

using Format = front::Variable::Format;

constexpr double fixed_one = 256;

struct IndexedName {
    std::string name;
    std::vector<std::size_t> indexes;
};

/// "shots[2].x" is element 2 of "shots.x".
IndexedName split_indexes(std::string_view name) {
    IndexedName split;
    for (std::size_t open = name.find('['); open != std::string_view::npos; open = name.find('[')) {
        std::size_t index = 0;
        const auto [end, error] = std::from_chars(name.data() + open + 1, name.data() + name.size(), index);
        const std::string_view rest = name.substr(static_cast<std::size_t>(end - name.data()));
        if (error != std::errc() || !rest.starts_with(']')) break;
        split.name += name.substr(0, open);
        split.indexes.push_back(index);
        name = rest.substr(1);
    }
    split.name += name;
    return split;
}

}  // namespace

int number_in(const vm::Machine& machine, const Variable& variable, std::size_t element) {
    const std::uint16_t bits = machine.read(*variable.place, element);
    if (variable.meaning.format != Format::signed_number && variable.meaning.format != Format::fixed) return bits;
    return variable.place->width == 1 ? static_cast<std::int8_t>(bits) : static_cast<std::int16_t>(bits);
}

Variables::Variables(const vm::Program& program, std::vector<front::Variable> meanings,
                     std::vector<front::ActorKind> actors)
    : actors_(std::move(actors)) {
    for (const vm::Variable& place : program.variables) {
        variables_[place.name] = {&place,
                                  {.name = place.name, .format = Format::unsigned_number, .lengths = {place.length}}};
    }
    for (front::Variable& meaning : meanings) {
        const auto found = variables_.find(meaning.name);
        if (found != variables_.end()) found->second.meaning = std::move(meaning);
    }
    kind_ = find("Actor.kind");
}

const Variable* Variables::find(std::string_view name) const {
    const auto found = variables_.find(name);
    return found == variables_.end() ? nullptr : &found->second;
}

const front::ActorKind* Variables::find_actor(std::string_view name) const {
    const auto found = std::find_if(actors_.begin(), actors_.end(), [&](const auto& one) { return one.name == name; });
    return found == actors_.end() ? nullptr : &*found;
}

const front::ActorKind* Variables::kind_in_slot(const vm::Machine& machine, std::size_t slot) const {
    if (slot == 0 || slot >= actor_slots()) return nullptr;
    const std::size_t id = machine.read(*kind_->place, slot);
    return id != 0 && id < kind_->meaning.names.size() ? find_actor(kind_->meaning.names[id]) : nullptr;
}

std::optional<Variables::Selection> Variables::select_whole(std::string_view name) const {
    const std::size_t dot = name.find('.');
    const front::ActorKind* actor = dot == std::string_view::npos ? nullptr : find_actor(name.substr(0, dot));
    if (actor != nullptr && kind_ != nullptr) {
        const auto field = actor->fields.find(std::string(name.substr(dot + 1)));
        const Variable* variable = field == actor->fields.end() ? nullptr : find(field->second);
        if (variable == nullptr) return std::nullopt;
        return Selection{variable, actor, 0, variable->place->length / actor_slots()};
    }
    const Variable* variable = find(name);
    if (variable == nullptr) variable = find(std::string(library_scope).append(name));
    if (variable == nullptr) return std::nullopt;
    return Selection{variable, nullptr, 0, variable->place->length};
}

Result<Variables::Selection> Variables::select(std::string_view name) const {
    const IndexedName indexed = split_indexes(name);
    std::optional<Selection> part = select_whole(indexed.name);
    if (!part) return failure("");
    const std::vector<std::uint32_t>& lengths = part->variable->meaning.lengths;
    std::size_t depth = part->actor == nullptr ? 0 : 1;
    for (const std::size_t index : indexed.indexes) {
        if (depth >= lengths.size()) return failure(fmt::format("there is no '{}'; it has an index too many", name));
        const std::size_t length = lengths[depth++];
        if (index >= length)
            return failure(fmt::format("there is no '{}'; use an index from 0 to {}", name, length - 1));
        part->count /= length;
        part->first += index * part->count;
    }
    return *part;
}

std::optional<std::string> Variables::explain_unknown(std::string_view name) const {
    const Result<Selection> selected = select(name);
    if (selected) return std::nullopt;
    if (!selected.error().empty()) return selected.error();
    const std::string plain = split_indexes(name).name;
    std::vector<std::string> known;
    for (const auto& [global, variable] : variables_) {
        known.push_back(global.starts_with(library_scope) ? global.substr(library_scope.size()) : global);
    }
    for (const front::ActorKind& actor : actors_) {
        for (const auto& field : actor.fields) known.push_back(actor.name + "." + field.first);
    }
    std::erase_if(known, [&](const std::string& candidate) { return !select_whole(candidate); });
    return fmt::format("the game has no variable called '{}'{}", name, did_you_mean(plain, known));
}

std::optional<Value> Variables::read(const vm::Machine& machine, std::string_view name) const {
    const Result<Selection> selected = select(name);
    if (!selected) return std::nullopt;
    const auto& [variable, actor, first, count] = *selected;
    if (actor == nullptr) return read_elements(machine, *variable, first, count);
    for (std::size_t slot = 1; slot < actor_slots(); ++slot) {
        const std::uint16_t kind = machine.read(*kind_->place, slot);
        if (std::find(actor->ids.begin(), actor->ids.end(), kind) == actor->ids.end()) continue;
        return read_elements(machine, *variable, slot * (variable->place->length / actor_slots()) + first, count);
    }
    return std::nullopt;
}

Value Variables::read_field(const vm::Machine& machine, const Variable& field, std::size_t slot) const {
    const std::size_t count = field.place->length / actor_slots();
    return read_elements(machine, field, slot * count, count);
}

Value Variables::read_elements(const vm::Machine& machine, const Variable& variable, std::size_t first,
                               std::size_t count) const {
    Value value{number_in(machine, variable, first)};
    for (std::size_t at = first; at < first + count; ++at) {
        if (at > first) value.text += ',';
        value.text += show(machine, variable, number_in(machine, variable, at));
    }
    if (count > 1) value.text = "[" + value.text + "]";
    return value;
}

std::string Variables::show(const vm::Machine& machine, const Variable& variable, int number) const {
    const auto id = static_cast<std::size_t>(number);
    const std::vector<std::string>& names = variable.meaning.names;
    switch (variable.meaning.format) {
        case Format::fixed: return fmt::format("{}", number / fixed_one);
        case Format::truth: return number != 0 ? "true" : "false";
        case Format::named: return id < names.size() && !names[id].empty() ? names[id] : std::to_string(number);
        case Format::actor: {
            const front::ActorKind* kind = kind_in_slot(machine, id);
            return kind == nullptr ? "none" : fmt::format("{}#{}", kind->name, number);
        }
        default: return std::to_string(number);
    }
}

}  // namespace pulo::api
