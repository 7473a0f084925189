// Where simulated memories lie among host addresses. GM's window is its storage. Each local memory has 4 GiB of
// unmapped addresses that all cores share: the device pass turns accesses there into calls of the scalar unit.
#pragma once

#include "models/isa/instruction.h"

namespace ascsim::runtime {

struct Windows {
    static constexpr unsigned kLocalBits = 32;
    // The bits above these hold the tag of a GM pointer's allocation, which survives the kernel's arithmetic.
    static constexpr unsigned kAddressBits = 48;
    static constexpr std::uintptr_t kAddressMask = (std::uintptr_t{1} << kAddressBits) - 1;

    std::uintptr_t gm = 0;
    std::uint64_t gm_bytes = 0;
    std::uintptr_t local = 0;
    std::uint64_t local_bytes = 0;
};
extern Windows windows;

// A library user with a GM of their own calls this with a range that stands for it.
void open_gm_window(const void* begin, std::uint64_t bytes);

inline bool is_simulated(const volatile void* pointer) {
    const auto address = reinterpret_cast<std::uintptr_t>(pointer);
    return (address & Windows::kAddressMask) - windows.gm < windows.gm_bytes ||
           address - windows.local < windows.local_bytes;
}

// The pointer that a kernel gets for one into the allocation that begins at this GM address.
inline std::uintptr_t with_tag(std::uintptr_t pointer, std::uint64_t allocation) {
    return pointer | std::uintptr_t{isa::allocation_tag(allocation)} << Windows::kAddressBits;
}

// Space::None, with the pointer's value as address, for host memory.
isa::Operand locate(const volatile void* pointer);

}  // namespace ascsim::runtime
