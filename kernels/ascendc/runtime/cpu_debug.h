// What the rest of the runtime asks about a program in the vendor's CPU mode.
#pragma once

#include <cstdint>

namespace ascsim::api {

// Whether GmAlloc returned `pointer`, for no more than `bytes`.
bool is_test_buffer_within(const void* pointer, std::uint64_t bytes);

}  // namespace ascsim::api
