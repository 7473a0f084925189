// The JSON file that aclInit is given. Only the size of the print buffer concerns a kernel.
#pragma once

#include <cstdint>

namespace ascsim::acl {

// A file that cannot be used draws a warning, and leaves the defaults. `path` may be null.
void configure(const char* path);

std::uint64_t print_buffer_bytes();

}  // namespace ascsim::acl
