// The temporary space of calls that work on batches of rows. Kernels and host tiling share it.
#pragma once

#include <cstdint>

#pragma ascsim on_demand RowSpace

namespace ascsim::lib {

struct RowSpace {
    static constexpr std::uint32_t kFixedBytes = 1024;
    static constexpr std::uint32_t kStatisticBytes = 424;

    constexpr std::uint32_t row_bytes() const { return kStatisticBytes + matrices * pitch * 4; }
    constexpr std::uint32_t fixed_bytes() const { return kFixedBytes + vectors * pitch * 4; }
    constexpr std::uint32_t bytes(std::uint32_t rows) const { return fixed_bytes() + rows * row_bytes(); }
    constexpr std::uint32_t rows_in(std::uint32_t space) const {
        return space < fixed_bytes() ? 0 : (space - fixed_bytes()) / row_bytes();
    }

    std::uint32_t pitch;
    std::uint32_t matrices;     // float copies of a batch
    std::uint32_t vectors = 0;  // float copies of one row
};

}  // namespace ascsim::lib
