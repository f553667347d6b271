#include "opt/optimise.hpp"

#include "ir/edit.hpp"

namespace pulo::opt {

void optimise(ir::Module& module, Level /*level*/) {
    for (ir::Function& function : module.functions) ir::compact(function);
}

}  // namespace pulo::opt
