// What the host tells the kernel.
#pragma once

#include <cstdint>

struct LeakyReluTiling {
    uint32_t count;  // elements in all
    uint32_t share;  // per block; the last block may have fewer
    uint32_t tile;   // per copy; a block's last copy may have fewer
    float slope;
};
