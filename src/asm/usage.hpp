// Who uses how many bytes.
#pragma once

#include <string>
#include <vector>

#include "asm/program.hpp"

namespace pulo::assembly {

/// Adds up the sizes of sections by part, and by name within each part.
class Usage {
public:
    void add(const Section& section, std::int32_t size);
    std::int32_t total() const { return total_; }

    /// A line for each part, largest first, with its largest names.
    std::string table() const;
    /// "levels (9,100 bytes: Meadow 4,000, Cave 3,100), ..." for the few largest parts.
    std::string largest() const;

private:
    struct Item {
        std::string name;
        std::int32_t size = 0;
    };
    using ByName = std::map<std::string, std::int32_t>;

    void add(const std::string& part, const std::string& name, std::int32_t size);
    static std::vector<Item> by_size(const ByName& sizes);
    std::string names_in(const std::string& part, std::size_t width) const;

    ByName parts_;
    std::map<std::string, ByName> names_;
    std::int32_t total_ = 0;
};

/// "12,345"
std::string with_commas(std::int32_t count);

}  // namespace pulo::assembly
