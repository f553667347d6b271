#pragma once

#include "front/model/program.hpp"

namespace pulo::front {

inline ir::Type ir_type(const Type& scalar) { return scalar.is_word() ? ir::Type::word : ir::Type::byte; }

/// Hands out names that differ from all that it has handed out before.
class UniqueNames {
public:
    std::string claim(const std::string& wanted);

private:
    std::map<std::string, int> counts_;
};

/// The module's globals. A variable becomes one row for each of its leaves, when it is first used.
class Storage {
public:
    Storage(Program& program, Compiled& compiled);

    /// The first of a variable's rows. The others follow it in order.
    ir::GlobalId rows_of(const Global& global);
    /// A constant scalar as a starting value, which may be an address.
    ir::Datum datum(const Expression& constant);
    ir::Datum text_address(const Expression& text);
    /// A variable of the compiler's own.
    ir::GlobalId scratch(const std::string& name, ir::Type type, Span span);

    void describe_actors();

private:
    void count_variable(const Global& global);
    ir::Datum address_of(const Expression& place);
    /// A constant table of records with each record's bytes together, as a view reads them.
    ir::GlobalId packed(const Expression& table, const std::string& name);
    ir::GlobalId add_bytes(const std::string& name, Span span, std::vector<ir::Datum> bytes);

    Program& program_;
    Compiled& compiled_;
    UniqueNames unique_;
    std::unordered_map<const Global*, std::string> names_;
    std::unordered_map<const Global*, ir::GlobalId> rows_;
    std::unordered_map<const Expression*, ir::GlobalId> packed_;
    std::map<std::string, ir::GlobalId> texts_;
    std::uint64_t variable_bytes_ = 0;
    std::uint32_t groups_ = 1;  // the actors are group 1
};

/// How many leaves come before a field of a record or view.
std::size_t leaves_before(const Type& record, std::size_t field);

constexpr ir::GlobalId operator+(ir::GlobalId row, std::size_t offset) {
    return static_cast<ir::GlobalId>(index(row) + offset);
}

}  // namespace pulo::front
