#include "asm/usage.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pulo::assembly {
namespace {

constexpr std::size_t parts_in_a_refusal = 3;
constexpr std::size_t names_width_in_a_table = 72;
constexpr std::size_t names_width_in_a_refusal = 50;

}  // namespace

void Usage::add(const Section& section, std::int32_t size) {
    std::size_t weight_left = 0;
    for (const Share& share : section.shares) weight_left += share.weight;
    for (const Share& share : section.shares) {
        if (weight_left == 0) break;
        const auto portion = static_cast<std::int32_t>(static_cast<std::size_t>(size) * share.weight / weight_left);
        add(share.part, share.name, portion);
        size -= portion;
        weight_left -= share.weight;
    }
    add(section.part, section.name, size);
}

void Usage::add(const std::string& part, const std::string& name, std::int32_t size) {
    if (size == 0) return;
    total_ += size;
    parts_[part] += size;
    names_[part][name] += size;
}

std::vector<Usage::Item> Usage::by_size(const ByName& sizes) {
    std::vector<Item> items;
    for (const auto& [name, size] : sizes) items.push_back({name, size});
    std::stable_sort(items.begin(), items.end(), [](const Item& a, const Item& b) { return a.size > b.size; });
    return items;
}

std::string Usage::names_in(const std::string& part, std::size_t width) const {
    std::string text;
    for (const Item& item : by_size(names_.at(part))) {
        const std::string entry = fmt::format("{} {}", item.name, with_commas(item.size));
        if (!text.empty() && text.size() + entry.size() > width) return text + ", ...";
        text += (text.empty() ? "" : ", ") + entry;
    }
    return text;
}

std::string Usage::table() const {
    std::string text;
    for (const Item& part : by_size(parts_)) {
        text += fmt::format("  {:>6}  {:<14} {}\n", with_commas(part.size), part.name,
                            names_in(part.name, names_width_in_a_table));
    }
    return text;
}

std::string Usage::largest() const {
    std::vector<Item> parts = by_size(parts_);
    parts.resize(std::min(parts.size(), parts_in_a_refusal));
    std::string text;
    for (const Item& part : parts) {
        text += fmt::format("{}{} ({} bytes: {})", text.empty() ? "" : ", ", part.name, with_commas(part.size),
                            names_in(part.name, names_width_in_a_refusal));
    }
    return text;
}

std::string with_commas(std::int32_t count) {
    return count < 1000 ? std::to_string(count) : fmt::format("{},{:03}", with_commas(count / 1000), count % 1000);
}

}  // namespace pulo::assembly
