#pragma once

#include <cassert>
#include <cstddef>
#include <utility>
#include <vector>

namespace pulo {

/// The position that an id (an `enum class` without members) stands for.
template <class Id>
constexpr std::size_t index(Id id) {
    return static_cast<std::size_t>(id);
}

/// The ids from 0 up to a count, for a range `for`.
template <class Id>
class IdRange {
public:
    struct Iterator {
        std::size_t at;
        Id operator*() const { return static_cast<Id>(at); }
        void operator++() { ++at; }
        bool operator==(const Iterator&) const = default;
    };

    explicit IdRange(std::size_t count) : count_(count) {}
    Iterator begin() const { return {0}; }
    Iterator end() const { return {count_}; }

private:
    std::size_t count_;
};

/// A vector that only its own kind of id can index.
template <class Id, class T>
class Table {
public:
    Table() = default;
    explicit Table(std::size_t count, const T& item = T()) : items_(count, item) {}

    Id add(T item) {
        items_.push_back(std::move(item));
        return static_cast<Id>(items_.size() - 1);
    }
    decltype(auto) operator[](Id id) {
        assert(index(id) < size());
        return items_[index(id)];
    }
    decltype(auto) operator[](Id id) const {
        assert(index(id) < size());
        return items_[index(id)];
    }

    void resize(std::size_t count, const T& item = T()) { items_.resize(count, item); }
    std::size_t size() const { return items_.size(); }
    bool empty() const { return items_.empty(); }
    IdRange<Id> ids() const { return IdRange<Id>(size()); }
    auto begin() { return items_.begin(); }
    auto end() { return items_.end(); }
    auto begin() const { return items_.begin(); }
    auto end() const { return items_.end(); }

private:
    std::vector<T> items_;
};

}  // namespace pulo
