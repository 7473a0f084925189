// The temporary space of calls that work on batches of rows. Kernels and host tiling share it.
#pragma once

#include "lib/common/counts.h"

#pragma ascsim on_demand RowSpace kRowBatch

namespace ascsim::lib {

// The most rows that one call takes: within 255 repeats, and a whole number of blocks of packed results.
constexpr std::uint32_t kRowBatch = 240;

struct RowSpace {
    // A reduction takes a repeat for each row, and a float and a block for rows in eights.
    constexpr std::uint32_t bytes(std::uint32_t rows) const {
        const std::uint32_t widening = values == 0 ? 0 : 4 * pad_to(rows + 16, 8);
        return rows * row_bytes() + 36 * pad_to(rows, 8) + widening + vectors * pitch * 4;
    }
    // At most kRowBatch.
    constexpr std::uint32_t rows_in(std::uint32_t space) const {
        if (space < bytes(1)) {
            return 0;
        }
        std::uint32_t rows =
            smaller(kRowBatch, (space - vectors * pitch * 4) / (row_bytes() + (values == 0 ? 36 : 40)));
        while (bytes(rows) > space) {
            --rows;
        }
        return rows;
    }
    constexpr std::uint32_t row_bytes() const { return 256 + 32 * values + matrices * pitch * 4; }

    std::uint32_t pitch;
    std::uint32_t matrices;     // float copies of a batch
    std::uint32_t values = 3;   // arrays of a block per row
    std::uint32_t vectors = 0;  // float copies of one row
};

}  // namespace ascsim::lib
