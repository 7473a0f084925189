// A kernel's pointers remember the allocation that they came from, so that an overrun into another one shows.
#pragma once

#include <cstddef>

namespace ascsim::acl {

// Tags each word of a kernel's arguments that points into a live allocation, also within structs.
void tag_pointers(void* arguments, std::size_t bytes);

}  // namespace ascsim::acl
