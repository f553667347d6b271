#include "front/model/types.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pulo::front {
namespace {

/// `way` holds all that is known so far of the leaves below `way.type`.
void add_leaves(Leaf way, std::vector<Leaf>& leaves) {
    const Type& type = *way.type;
    for (const Type::Field& field : type.fields) {
        add_leaves({way.path + "." + field.name, field.type, way.count, way.lengths}, leaves);
    }
    if (type.is_scalar()) {
        leaves.push_back(std::move(way));
    } else if (type.kind == Type::Kind::array) {
        way.lengths.push_back(type.length);
        add_leaves({std::move(way.path), type.element, way.count * type.length, std::move(way.lengths)}, leaves);
    }
}

/// `u8[2][3]` is two arrays of three, so a new length goes before those of the element.
std::string with_length(const Type& element, const std::string& length) {
    std::string name = element.name;
    return name.insert(std::min(name.find('['), name.size()), "[" + length + "]");
}

}  // namespace

bool Type::holds_array() const {
    return kind == Kind::array ||
           std::any_of(fields.begin(), fields.end(), [](const Field& field) { return field.type->holds_array(); });
}

std::vector<Leaf> leaves_of(const Type& type) {
    std::vector<Leaf> leaves;
    add_leaves({"", &type, 1}, leaves);
    return leaves;
}

std::uint64_t size_of(const Type& type) {
    if (type.kind == Type::Kind::array) return size_of(*type.element) * type.length;
    std::uint64_t size = type.is_word() ? 2 : type.is_scalar() ? 1 : 0;
    for (const Type::Field& field : type.fields) size += size_of(*field.type);
    return size;
}

std::string describe(const Type& type) {
    switch (type.kind) {
        case Type::Kind::nothing: return "nothing";
        case Type::Kind::none: return "'none'";
        case Type::Kind::fixed: return "a number with a fraction (fixed)";
        case Type::Kind::i16: return "a whole number (int)";
        case Type::Kind::truth: return "true or false (a bool)";
        default: break;
    }
    if (type.name == "kind") return "a kind of actor";
    const bool vowel = std::string_view("aeioAEIOU").find(type.name[0]) != std::string_view::npos;
    return fmt::format("{} {}", vowel ? "an" : "a", type.name);
}

Type* Types::add(Type type) {
    type.leaf_count = type.kind == Type::Kind::array ? type.element->leaf_count : type.is_scalar() ? 1 : 0;
    for (const Type::Field& field : type.fields) type.leaf_count += field.type->leaf_count;
    return &all_.emplace_back(std::move(type));
}

const Type* Types::array_of(const Type* element, std::uint32_t length) {
    const Type*& type = sequences_[{element, length}];
    if (type == nullptr)
        type = add({Type::Kind::array, with_length(*element, std::to_string(length)), element, length});
    return type;
}

const Type* Types::view_of(const Type* element) {
    const Type*& type = sequences_[{element, UINT32_MAX}];
    if (type == nullptr) {
        const std::string name = element == u8 ? "text" : with_length(*element, "");
        type = add({Type::Kind::view, name, element, 0, {{"address", u16}, {"length", i16}}});
    }
    return type;
}

}  // namespace pulo::front
