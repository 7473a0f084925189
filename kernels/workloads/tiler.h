// Chooses each kernel's tiles and number of blocks from the platform's sizes and rates.
#pragma once

#include "kernels/workloads/workload.h"
#include "models/spec/chip_spec.h"

namespace ascsim::workloads {

template <typename Tiling>
struct Tiled {
    Tiling tiling{};
    std::uint32_t blocks = 0;
};

// All throw UsageError if the chip cannot run the kernel.
void require_kernels(const ChipSpec& spec);
Tiled<ProductTiling> tile(const Product& product, const ChipSpec& spec);
Tiled<AttentionTiling> tile(const Attention& attention, const ChipSpec& spec);

struct RowWork {
    std::uint32_t buffers;     // of floats, a tile each
    std::uint32_t streams;     // tiles that are loaded or stored for each that is computed
    std::uint64_t copies = 1;  // of the matrix
    bool whole_rows = false;   // a block takes all tiles of a row
    bool one_tile_wide = false;
    std::uint64_t loads_per_row = 0;
};
// Fills in the tile of `tiling`, and returns the number of blocks.
std::uint32_t tile(RowTiling& tiling, const RowWork& work, const ChipSpec& spec);

}  // namespace ascsim::workloads
