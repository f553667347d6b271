#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

namespace pulo::front {

struct Owner;

/// Each type exists once, so types compare by address.
struct Type {
    enum class Kind : std::uint8_t {
        error,    ///< of whatever has been reported; it fits everywhere
        nothing,  ///< what a function without a result gives
        plain,    ///< a number that has not met a type yet
        none,
        legend,
        u8,
        i8,
        u16,
        i16,
        fixed,
        truth,
        enumeration,
        member,  ///< of the family whose root is `owner`; a `kind` is a member of the actors' family
        actor,   ///< a living one, built on `owner`
        record,
        array,
        view,  ///< its fields are its address and its length
    };

    struct Field {
        std::string name;
        const Type* type;
    };

    Kind kind = Kind::error;
    std::string name;
    const Type* element = nullptr;
    std::uint32_t length = 0;
    std::vector<Field> fields;
    std::vector<std::string> values;  ///< of an enumeration
    Owner* owner = nullptr;
    std::size_t leaf_count = 0;  ///< which `Types::add` works out

    bool is_error() const { return kind == Kind::error; }
    /// A whole number, plain or not.
    bool is_whole() const { return kind == Kind::plain || (kind >= Kind::u8 && kind <= Kind::i16); }
    bool is_number() const { return is_whole() || kind == Kind::fixed; }
    /// Held in one byte or one word.
    bool is_scalar() const { return kind >= Kind::u8 && kind <= Kind::actor; }
    bool is_word() const { return kind >= Kind::u16 && kind <= Kind::fixed; }
    bool is_signed() const { return kind == Kind::i8 || kind == Kind::i16 || kind == Kind::fixed; }
    bool holds_array() const;

    /// The range of a scalar, with a `fixed` in 256ths.
    std::int64_t least() const { return is_signed() ? (is_word() ? -0x8000 : -0x80) : 0; }
    std::int64_t most() const { return least() + (is_word() ? 0xFFFF : 0xFF); }
    bool fits(std::int64_t number) const { return number >= least() && number <= most(); }
    std::int64_t wrap(std::int64_t number) const { return ((number - least()) & (most() - least())) + least(); }
};

/// One scalar of a type. A variable is stored as one row for each of its leaves.
struct Leaf {
    std::string path;  ///< ".position.x"
    const Type* type;
    std::uint32_t count;                 ///< the product of the lengths of the arrays on the way to it
    std::vector<std::uint32_t> lengths;  ///< those lengths, the outermost first
};

std::vector<Leaf> leaves_of(const Type& type);
/// The bytes of a value, with its leaves laid end to end.
std::uint64_t size_of(const Type& type);

/// "an int", "a text", "a Coin": for messages.
std::string describe(const Type& type);

class Types {
    std::deque<Type> all_;
    std::map<std::pair<const Type*, std::uint32_t>, const Type*> sequences_;

public:
    Types() = default;
    Types(const Types&) = delete;
    Types& operator=(const Types&) = delete;
    ~Types() = default;

    Type* add(Type type);
    const Type* array_of(const Type* element, std::uint32_t length);
    const Type* view_of(const Type* element);

    const Type* const error = add({Type::Kind::error, "error"});
    const Type* const nothing = add({Type::Kind::nothing, "nothing"});
    const Type* const plain = add({Type::Kind::plain, "number"});
    const Type* const none = add({Type::Kind::none, "none"});
    const Type* const legend = add({Type::Kind::legend, "legend"});
    const Type* const u8 = add({Type::Kind::u8, "u8"});
    const Type* const i8 = add({Type::Kind::i8, "i8"});
    const Type* const u16 = add({Type::Kind::u16, "u16"});
    const Type* const i16 = add({Type::Kind::i16, "int"});
    const Type* const fixed = add({Type::Kind::fixed, "fixed"});
    const Type* const truth = add({Type::Kind::truth, "bool"});
    const Type* const text = view_of(u8);
};

}  // namespace pulo::front
