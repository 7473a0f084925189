// The kernels that a library offers.
#pragma once

#include <boost/json/array.hpp>
#include <string>
#include <vector>

#include "kernels/abi/export_port.h"

namespace ascsim::worker {

// Loads the library, and finds a symbol of it. Throws UsageError.
void* symbol_of(const std::string& library, const char* name);

// In the order of the source.
std::vector<const port::Export*> exports_of(const std::string& library);

// Each export's name, and the names and types of its parameters.
boost::json::array describe(const std::vector<const port::Export*>& exports);

}  // namespace ascsim::worker
