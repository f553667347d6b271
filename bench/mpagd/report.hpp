#pragma once

#include <cstddef>
#include <string>

namespace pulo::bench {

struct Request {
    std::string folder;
    std::string baseline;  ///< paths, which may be empty
    std::string kinds;
    std::string keys;
    std::size_t ticks = 1000;
    std::size_t every = 1;
    std::string profile;  ///< "tick", "worst", "room" or ""
};

/// Prints a row for each game, and then the geometric means. Gives the program's exit status.
int report(const Request& request);

}  // namespace pulo::bench
