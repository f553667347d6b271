// Makes a solution fit to watch: cuts out its detours, and lets go of keys that do nothing for it.
#pragma once

#include <functional>

#include "search/probe.hpp"

namespace pulo::search {

/// Gives a solution that is no longer than `findings.solution`, and adds its steps to the count. The work is bounded,
/// and ends sooner if `may_go_on` says no.
Path polish(const Problem& problem, Findings& findings, const std::function<bool()>& may_go_on);

}  // namespace pulo::search
