// A running game's variables, by the names that its author knows them by.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.hpp"
#include "front/compile.hpp"
#include "pulo/play.hpp"
#include "vm/machine.hpp"

namespace pulo::api {

/// What a library's global has before its name.
inline constexpr std::string_view library_scope = "lib.";

/// Where a variable is, and how to read it.
struct Variable {
    const vm::Variable* place = nullptr;
    front::Variable meaning;
};

class Variables {
public:
    /// The program must outlive this.
    Variables(const vm::Program& program, std::vector<front::Variable> meanings, std::vector<front::ActorKind> actors);

    using Map = std::map<std::string, Variable, std::less<>>;
    /// By their names in the IR.
    const Map& all() const { return variables_; }
    const Variable* find(std::string_view name) const;

    /// Slot 0 belongs to `none`.
    std::size_t actor_slots() const { return kind_ == nullptr ? 0 : kind_->place->length; }
    /// Null if the slot is free.
    const front::ActorKind* kind_in_slot(const vm::Machine& machine, std::size_t slot) const;

    /// As `Play::read` takes it. Gives why not, if the name is not known.
    std::optional<std::string> explain_unknown(std::string_view name) const;
    std::optional<Value> read(const vm::Machine& machine, std::string_view name) const;
    /// One of the `fields` of the kind in this slot.
    Value read_field(const vm::Machine& machine, const Variable& field, std::size_t slot) const;
    /// A value of the variable, as source code would say it.
    std::string show(const vm::Machine& machine, const Variable& variable, int number) const;

private:
    /// Elements of a variable. Those of an actor's are counted within its slot.
    struct Selection {
        const Variable* variable = nullptr;
        const front::ActorKind* actor = nullptr;
        std::size_t first = 0;
        std::size_t count = 0;
    };

    std::optional<Selection> select_whole(std::string_view name) const;
    /// The reason is empty if there is no such variable at all.
    Result<Selection> select(std::string_view name) const;
    const front::ActorKind* find_actor(std::string_view name) const;
    Value read_elements(const vm::Machine& machine, const Variable& variable, std::size_t first,
                        std::size_t count) const;

    Map variables_;
    std::vector<front::ActorKind> actors_;
    const Variable* kind_ = nullptr;
};

/// With its sign, if it has one.
int number_in(const vm::Machine& machine, const Variable& variable, std::size_t element = 0);

}  // namespace pulo::api
