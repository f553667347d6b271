#include "pulo/pulo.hpp"

namespace pulo {

std::string_view version() { return PULO_VERSION; }

}  // namespace pulo
