#include "front/model/program.hpp"

#include <algorithm>

namespace pulo::front {

bool Owner::is_built_on(const Owner* base) const {
    return base == this || std::find(lineage.begin(), lineage.end(), base) != lineage.end();
}

}  // namespace pulo::front
