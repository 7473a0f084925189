// A vector core has no path from GM to L1. While it has a Matmul server, such a copy becomes a message.
#pragma once

#include "kernel_prelude.h"
#pragma ascsim on_demand CubeRelay

namespace ascsim::api {

struct CubeRelay {
    void* link;
    void (*send)(void* link, const isa::Instruction& instruction);
};

}  // namespace ascsim::api
