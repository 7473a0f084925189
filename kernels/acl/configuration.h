// The JSON file that aclInit is given. Only the size of the print buffer and the default device matter here.
#pragma once

#include <cstdint>
#include <optional>

namespace ascsim::acl {

// Returns the default device, if the file names one. A file that cannot be used draws a warning, and leaves the
// defaults. `path` may be null.
std::optional<std::int32_t> configure(const char* path);

}  // namespace ascsim::acl
