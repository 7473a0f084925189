// Repeats a tensor along the axes where it has one element.
#pragma once

#include "lib/common/in_registers.h"
#include "lib/data_common/permute.h"
#include "lib/data_common/rows.h"

#pragma ascsim on_demand Broadcast BroadCast BroadcastTiling GetBroadcastTilingInfo

namespace ascsim::vector_data {

template <typename T>
void broadcast_column(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::uint32_t rows, std::uint32_t columns,
                      const Bytes& memory) {
#if ASCSIM_ARCH == 3510
    if constexpr (sizeof(T) <= 4) {
        lib::spread_column_in_registers(dst, src, rows, columns);
        return;
    }
#endif
    constexpr std::uint32_t kLeastRows = larger(8, kPerBlock<T>);  // a whole block of the source, and a repeat of Brcb
    const Scratch work("Broadcast", memory, kLeastRows * kBlock);
    const std::uint32_t step = smaller(work.size() / kBlock, 8 * kMostRepeats) / kLeastRows * kLeastRows;
    const LocalTensor<T> blocks = as<T>(work.rest());
    for (std::uint32_t row = 0; row < rows; row += step) {
        const std::uint32_t count = smaller(step, rows - row);
        AscendC::Brcb(blocks, src[row], divide_up(count, 8), {1, 8});
        vector_fence();
        copy_rows<T>({dst[row * columns], columns}, {blocks, kPerBlock<T>, true}, count, columns);
        vector_fence();
    }
}

template <typename T>
void broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::uint32_t rank, const std::uint32_t* to,
               const std::uint32_t* from, const Bytes& memory) {
    require(rank >= 1 && rank <= 9, "Broadcast", "has a rank outside 1..9", "merge neighbouring axes");
    std::uint32_t elements = 1;
    std::uint32_t total = 1;
    for (std::uint32_t i = 0; i < rank; ++i) {
        require(from[i] == to[i] || from[i] == 1, "Broadcast",
                "has a source axis that is neither 1 nor the destination's", "check srcShape and dstShape");
        elements *= from[i];
        total *= to[i];
    }
    check_call("Broadcast", kOperandsApart,
               {as_result("dst", dst, total), as_source("src", src, elements), as_temporary(memory)});
    if (total == 0) {
        return;
    }
    const std::uint32_t columns = to[rank - 1];
    const std::uint32_t rows = total / columns;
    const bool aligned = columns % kPerBlock<T> == 0;
    if (aligned && from[rank - 1] == columns && (elements == columns || elements == total)) {
        copy_rows<T>({dst, columns}, {src, elements == columns ? 0 : columns}, rows, columns);
        return;
    }
    if constexpr (sizeof(T) != 1 || kRegisterBased) {
        if ((aligned || (rows == 1 && sizeof(T) != 1)) && from[rank - 1] == 1 && elements == rows &&
            (sizeof(T) != 1 || rows <= 16)) {
            broadcast_column(as<BitsOf<T>>(dst), as<BitsOf<T>>(src), rows, columns, memory);
            return;
        }
    }
    StridedView view(elements);
    for (std::uint32_t i = 0, stride = elements; i < rank; ++i) {
        stride /= from[i];
        view.axis(to[i], from[i] == 1 ? 0 : stride);
    }
    view.gather("Broadcast", dst, src, memory);
}

}  // namespace ascsim::vector_data

namespace AscendC {

template <typename T, std::int32_t kRank, std::int32_t kAxis, bool = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const std::uint32_t* dst_shape,
               const std::uint32_t* src_shape,
               const LocalTensor<std::uint8_t>& scratch = ascsim::vector_data::stack_bytes()) {
    static_assert(kRank >= 1 && kRank <= 2 && kAxis >= 0 && kAxis <= 1,
                  "[parameter] Broadcast has dim 1 or 2 and axis 0 or 1; merge neighbouring axes");
    if constexpr (kRank == 2 && (kAxis == 0 ? ASCSIM_ARCH != 3510 : ASCSIM_ARCH == 2002)) {
        ascsim::api::check_limits("Broadcast", {{kAxis == 0 ? "srcShape[1]" : "srcShape[0]", src_shape[1 - kAxis],
                                                 ascsim::vector_data::kPerBlock<T>}});
    }
    ascsim::vector_data::broadcast(dst, src, kRank, dst_shape, src_shape, scratch);
}

template <typename T, std::int32_t kRank, std::int32_t kAxis, bool = false>
void BroadCast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const std::uint32_t* dst_shape,
               const std::uint32_t* src_shape,
               const LocalTensor<std::uint8_t>& scratch = ascsim::vector_data::stack_bytes()) {
    Broadcast<T, kRank, kAxis>(dst, src, dst_shape, src_shape, scratch);
}

struct BroadcastTiling {
    std::uint32_t rank = 0;
};

template <typename T, int kRank = -1, std::uint32_t* = nullptr, std::uint32_t* = nullptr>
void GetBroadcastTilingInfo(std::uint32_t rank, const std::uint32_t* /*dst_shape*/, const std::uint32_t* /*src_shape*/,
                            bool inner_pad, BroadcastTiling& tiling) {
    ascsim::port::require("GetBroadcastTilingInfo");
    ascsim::vector_data::require(!inner_pad && (kRank < 0 || rank == static_cast<std::uint32_t>(kRank)),
                                 "GetBroadcastTilingInfo", "has srcInnerPad set, or a rank other than constRank",
                                 "pass false and the same rank");
    tiling.rank = rank;
}

template <typename T, int = -1, std::uint32_t* = nullptr, std::uint32_t* = nullptr, bool = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const std::uint32_t* dst_shape,
               const std::uint32_t* src_shape, const BroadcastTiling* tiling) {
    ascsim::vector_data::broadcast(dst, src, tiling->rank, dst_shape, src_shape, ascsim::vector_data::stack_bytes());
}

}  // namespace AscendC
