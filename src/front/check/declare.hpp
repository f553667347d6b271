// The first pass: gives every declaration a symbol and a place in a scope, and looks at no expression.
#pragma once

#include "front/model/program.hpp"

namespace pulo::front {

/// Makes what exists before any file: the whole game's settings, and `Actor` with its `kind`.
void declare_builtins(Program& program, File& core);

/// Declares the program's files from `first` on, and ties their members to families and their handlers to events.
void declare_files(Program& program, std::size_t first);

/// Numbers the members and kinds of actor that are in use.
void number_members(Program& program);

/// Puts a member into use. If its family is full, that is reported.
void enrol(Program& program, Owner& member);

/// A function that the compiler writes itself, with `self` as its first parameter if it has a holder.
Function* add_function(Program& program, const std::string& name, Owner* holder, const Type* result);

}  // namespace pulo::front
