// Vector instructions that fill, spread or transpose elements without arithmetic.
#pragma once

#include "models/isa/families/vector_params.h"

namespace ascsim::isa {

enum RearrangeOpcode : Opcode {
    kBroadcastBlocks = first_opcode(Family::Rearrange),
    kCreateIndex,
    kPadBlocks,  // the variant is padMode, plus kPadRight
    kCopyRows,   // each of `repeats` rows has mask[0] elements
    // These take mask[0] elements from each of operands 1 and 2 and give as many to each of operands 0 and 3.
    kInterleave,
    kDeinterleave,  // without operand 2, operand 1 holds both halves
    kTranspose,     // TransposeFields
    kTransposeImages,
    kTransposeBlocks,  // BlockListFields
};

constexpr std::uint8_t kPadRight = 4;

// A batch of matrices, each written transposed. Operand 2, if present, is scratch memory.
struct TransposeFields {
    std::uint32_t batch = 1;
    std::uint32_t channels = 16;
    std::uint32_t pixels = 16;
    bool channels_first = true;  // in the source
};

constexpr std::uint32_t kListBlocks = 16;

// The operands are the start of UB.
struct BlockListFields {
    std::uint32_t to[kListBlocks] = {};
    std::uint32_t from[kListBlocks] = {};
    std::uint32_t to_stride = 0;  // bytes between repeats
    std::uint32_t from_stride = 0;
    std::uint32_t repeats = 0;
    bool to_high_half = false;  // for 8-bit elements
    bool from_high_half = false;

    // A single repeat starts one stride on.
    constexpr std::uint64_t first_step() const { return repeats == 1 ? 1 : 0; }
};

}  // namespace ascsim::isa
