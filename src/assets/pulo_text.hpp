#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pulo::assets {

/// Builds the Pulo declarations that a packer hands to the compiler.
class PuloText {
public:
    /// `const NAME = 12`, or with a type `const NAME: u8 = 12`.
    void constant(std::string_view name, std::int64_t value, std::string_view type = "");
    /// `const NAME = true`
    void truth(std::string_view name, bool value);

    /// `const NAME: TYPE[] = [1, 2, 3]` from any container of whole numbers, with `align N` if one is given. An empty
    /// table gets one zero, so that code which indexes it still compiles.
    template <class Numbers>
    void table(std::string_view name, std::string_view type, const Numbers& numbers, int alignment = 0) {
        std::vector<std::string> items;
        items.reserve(numbers.size());
        for (const auto number : numbers) items.push_back(std::to_string(static_cast<std::int64_t>(number)));
        if (items.empty()) items.emplace_back("0");
        list(name, type, items, alignment);
    }
    /// The same for items that are expressions, such as names or records.
    void list(std::string_view name, std::string_view type, std::span<const std::string> items, int alignment = 0);

    /// Any other text, and a line break.
    void line(std::string_view text);

    const std::string& text() const { return text_; }

private:
    std::string text_;
};

}  // namespace pulo::assets
