// Where ND-to-NZ and DN-to-NZ copies put their result.
#pragma once

#include "models/isa/definition.h"
#include "models/isa/families/copy.h"

namespace ascsim::isa {

// Copies handle 4-bit types in whole bytes.
constexpr std::uint64_t copied_bytes(DataType type) { return bytes_of(type); }

// The types whose layout a copy can change.
constexpr TypeSet kUpTo32Bits = ~(types::kS64 | types::kU64 | type_set(DataType::Complex64));

// All in bytes. A row is cut into pieces of `piece`, and the last one is filled up with zeros.
struct NzLayout {
    explicit NzLayout(const Instruction& instruction);

    // Checks the parameters and describes the writes. False if there is nothing to do.
    bool describe(const Instruction& instruction, const ChipSpec& spec, Description& description) const;

    NdToNzParams params;
    std::uint64_t element, piece, pieces, piece_stride, row_stride, matrix_stride;
    std::uint64_t tail;  // zeros after a matrix of small pieces, up to a block's end
};

extern const Layout kNdToNzLayout;

}  // namespace ascsim::isa
