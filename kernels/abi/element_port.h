// What the tensors' elements and CheckLocalMemoryIA ask of the core. The host runtime implements it.
#pragma once

#include "models/isa/instruction.h"

extern "C" {

struct AscsimElement {
    std::uint64_t bits;
    void* shadow;  // null unless the value is undefined
};
// Loads an integer from GM. Kernels read ahead in index tables, so one that lies past the end of its allocation is a
// fault only if its value is used, which the device pass follows.
AscsimElement ascsim_load_element(const ascsim::isa::Operand* place, std::uint32_t bytes);
}

namespace ascsim::port {

// The host pointer to an element. The next load and store through it count as the tensor's, not as a raw pointer's.
void* name_element(const isa::Operand& element, std::uint32_t bytes);

// One of a core's registers that trap accesses to a range of UB.
struct AccessTrap {
    static constexpr unsigned kRegisters = 4;

    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    std::uint8_t reading_pipes = 0;  // a bit per Pipe
    std::uint8_t writing_pipes = 0;
};
void set_access_trap(unsigned index, const AccessTrap& trap);

}  // namespace ascsim::port
