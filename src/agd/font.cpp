#include "agd/font.hpp"

#include "assets/png.hpp"
#include "library/library.hpp"

namespace pulo::agd {

assets::Image own_font() { return assets::read_png(library_file("art/font.png").value()).value(); }

}  // namespace pulo::agd
