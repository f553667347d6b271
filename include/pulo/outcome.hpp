// How libpulo reports success and failure.
#pragma once

#include <optional>
#include <string>

namespace pulo {

/// A value, or none if there were errors. Either way there may be something to tell the user.
template <class T>
struct [[nodiscard]] Outcome {
    std::optional<T> value;
    std::string messages;  ///< errors and warnings as whole lines, ready to print

    explicit operator bool() const { return value.has_value(); }
    T& operator*() { return *value; }
    const T& operator*() const { return *value; }
    T* operator->() { return &*value; }
    const T* operator->() const { return &*value; }
};

/// The value of an outcome that has only to succeed.
struct Done {};

}  // namespace pulo
