// Copies that move single elements: DN to NZ, the multi-dimensional DMA, pictures (image.h), and run_copy.h.
#pragma once

#include "models/isa/families/copy.h"

namespace ascsim::isa {

// kCopyDnToNz takes NdToNzParams, whose rows and columns are those of the result.
enum NdCopyOpcode : Opcode { kCopyDnToNz = first_opcode(Family::NdCopy), kNdDma, kLoadImage, kCopyRuns };

constexpr unsigned kNdDmaRank = 5;

// Strides and sizes are in elements. Dimension 0 is the innermost.
struct NdDmaParams {
    std::uint64_t pad_value = 0;
    std::uint64_t source_stride[kNdDmaRank] = {};
    std::uint32_t destination_stride[kNdDmaRank] = {};
    std::uint32_t size[kNdDmaRank] = {1, 1, 1, 1, 1};
    std::uint8_t left_padding[kNdDmaRank] = {};
    std::uint8_t right_padding[kNdDmaRank] = {};
    std::uint8_t repeats_edges = 0;  // pad with the nearest element

    std::uint64_t padded_size(unsigned dimension) const {
        return std::uint64_t{size[dimension]} + left_padding[dimension] + right_padding[dimension];
    }
};

}  // namespace ascsim::isa
