// The size of a core's print buffer on a card, which the host may configure.
#pragma once

#include <cstdint>

namespace ascsim::runtime {

constexpr std::uint64_t kDefaultPrintBytes = 30U << 10U;
inline std::uint64_t print_buffer_bytes = kDefaultPrintBytes;

}  // namespace ascsim::runtime
