// The scratch memory that the high-level data calls need. Host tiling and the kernel library both use these.
#pragma once

#include <cstdint>

#include "lib/common/counts.h"

#pragma ascsim on_demand vector_data

namespace ascsim::vector_data {

constexpr std::uint32_t kBlock = 32;
constexpr std::uint32_t kRepeat = 256;
constexpr std::uint32_t kMostRepeats = 255;

using lib::divide_up, lib::larger, lib::pad_to, lib::smaller;
constexpr std::uint32_t whole_blocks(std::uint32_t bytes) { return pad_to(bytes, kBlock); }

// A call that works in slices needs this much for each element of a slice, and slices of at least kLeastSlice.
constexpr std::uint32_t kLeastSlice = 64;
constexpr std::uint32_t kPermuteBytes = 12;
constexpr std::uint32_t kAffineBytes = 12;
constexpr std::uint32_t sliced_bytes(std::uint32_t per_element, std::uint32_t count = 1) {
    return per_element * pad_to(larger(count, 1), kLeastSlice);
}

// A mask as numbers, and a bit for each.
constexpr std::uint32_t kMaskSlice = 256;
constexpr std::uint32_t byte_mask_bytes(std::uint32_t mask_size, std::uint32_t count = 1) {
    return divide_up(larger(count, 1), kMaskSlice) * (kMaskSlice * (mask_size == 4 ? 4 : 2) + kBlock);
}

// The sums of each repeat of a row.
constexpr std::uint32_t row_sums_bytes(std::uint32_t count, std::uint32_t size) {
    return whole_blocks(larger(1, divide_up(count * size, kRepeat)) * size);
}

// Two lists of records: a float key with its index.
constexpr std::uint32_t sort_bytes(std::uint32_t count, std::uint32_t record) { return 2 * record * pad_to(count, 32); }

}  // namespace ascsim::vector_data
