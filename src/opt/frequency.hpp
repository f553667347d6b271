#pragma once

#include "opt/passes.hpp"

namespace pulo::opt {

/// A guess at how often each block runs in one call: branches go each way alike, and loops go round a few times.
Table<BlockId, double> guess_frequencies(const Function& function);

}  // namespace pulo::opt
