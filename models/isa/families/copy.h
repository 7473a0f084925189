// DataCopy and DataCopyPad.
#pragma once

#include "models/isa/instruction.h"

namespace ascsim::isa {

enum CopyOpcode : Opcode {
    kCopyCount = first_opcode(Family::Copy),
    kCopyBlocks,
    kCopyPad,
    kCopyNdToNz,
    kCopyBias,
    kCopyFractals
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
    bool pads = false;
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
};

// The bytes between the starts of bursts and their length, for copies that convert as they go.
struct Bursts {
    std::uint64_t count = 0;
    std::uint64_t elements = 0;
    std::uint64_t to_stride = 0;
    std::uint64_t from_stride = 0;
};
Bursts bursts_of(const Instruction& instruction, std::uint64_t arch);

}  // namespace ascsim::isa
