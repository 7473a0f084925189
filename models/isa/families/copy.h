// DataCopy and DataCopyPad. With a third operand in GM, a copy from UB to L1 may take the way through GM.
#pragma once

#include "models/isa/instruction.h"

namespace ascsim {
struct ChipSpec;
}

namespace ascsim::isa {

enum CopyOpcode : Opcode {
    kCopyCount = first_opcode(Family::Copy),
    kCopyBlocks,
    kCopyPad,
    kCopyNdToNz,
    kCopyBias,
    kCopyFractals,
    kCopyScales,
    kCopyNzToNd,
    kCopySlice,
    kCopyL1ToUb
};

// Lengths and gaps keep the API's units, which depend on the path.
struct CopyParams {
    std::uint64_t length = 0;
    std::int64_t source_gap = 0;
    std::int64_t destination_gap = 0;
    std::uint64_t pad_value = 0;
    std::uint32_t count = 1;
    std::uint8_t left_padding = 0;  // elements
    std::uint8_t right_padding = 0;
    bool pads = false;         // `pad_value` is known; otherwise the hardware chooses
    std::uint8_t compact = 0;  // bursts touch in local memory, and only the last one is padded
    // Two more loops round the bursts, with strides in bytes.
    std::uint32_t inner_count = 1;
    std::uint32_t outer_count = 1;
    std::uint64_t inner_source_stride = 0;
    std::uint64_t inner_destination_stride = 0;
    std::uint64_t outer_source_stride = 0;
    std::uint64_t outer_destination_stride = 0;
};

struct NdToNzParams {
    std::uint64_t source_matrix_stride = 0;  // elements
    std::uint64_t source_row_stride = 0;
    std::uint32_t matrices = 0;
    std::uint32_t rows = 0;
    std::uint32_t columns = 0;
    std::uint32_t column_stride = 0;  // 32-byte blocks
    std::uint32_t row_stride = 0;
    std::uint32_t matrix_stride = 0;  // elements
    std::uint8_t small_c0 = 0;        // rows of up to 4 elements are packed
    // DataCopyPad from UB first lays bursts out in GM. Unless `bursts` is 0, the matrix is taken from that layout.
    std::uint32_t bursts = 0;
    std::uint32_t burst_bytes = 0;
    std::uint32_t burst_source_gap = 0;  // 32-byte blocks
    std::uint32_t burst_staged_gap = 0;  // bytes
};

struct NzToNdParams {
    std::uint16_t matrices = 0;
    std::uint16_t rows = 0;
    std::uint16_t columns = 0;
    std::uint16_t source_matrix_stride = 0;  // 256 elements
    std::uint16_t source_column_stride = 0;  // 16 elements
    std::uint16_t row_stride = 0;            // elements
    std::uint16_t matrix_stride = 0;
};

// The bytes between the starts of bursts and their length, for copies that convert as they go.
struct Bursts {
    std::uint64_t count = 0;
    std::uint64_t elements = 0;
    std::uint64_t to_stride = 0;
    std::uint64_t from_stride = 0;
};
Bursts bursts_of(const Instruction& instruction, const ChipSpec& spec);

}  // namespace ascsim::isa
