// The JSON file that aclInit is given. Only the size of the print buffer concerns a kernel.
#pragma once

namespace ascsim::acl {

// A file that cannot be used draws a warning, and leaves the defaults. `path` may be null.
void configure(const char* path);

}  // namespace ascsim::acl
