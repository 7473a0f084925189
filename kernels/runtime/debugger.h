// What a debugger needs to show a tensor's values: where the memories lie, and with --in-order, pipes that have caught
// up.
#pragma once

namespace ascsim::runtime {

extern bool runs_in_order;
void wait_for_pipes();

// Follows the issue of an instruction, on the kernel's own stack.
inline void keep_in_order() {
    if (runs_in_order) {
        wait_for_pipes();
    }
}

}  // namespace ascsim::runtime
