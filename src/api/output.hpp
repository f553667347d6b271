// Writing to the disk without ever losing what is there. `write_files` is in the public API.
#pragma once

#include <map>
#include <string>

#include "pulo/project.hpp"

namespace pulo::api {

/// Writes files, by their paths within the folder, all or none. None of them may exist yet.
Outcome<Done> write_new_files(const std::string& folder, const std::map<std::string, std::string>& files);

}  // namespace pulo::api
