// Tells the checker that bytes of UB are undefined from the kernel's next instruction for MTE2 on. It takes no time.
#pragma once

#include <cstdint>

namespace ascsim::tile {

void Discard(std::uint64_t address, std::uint64_t bytes, std::uint64_t rows = 1, std::uint64_t pitch = 0);

}  // namespace ascsim::tile
