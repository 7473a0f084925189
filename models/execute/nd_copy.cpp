// DN to NZ, and the multi-dimensional DMA.
#include "models/isa/families/nd_copy.h"

#include <algorithm>
#include <cstring>

#include "models/execute/execute.h"
#include "models/execute/image.h"
#include "models/isa/families/nz_layout.h"

namespace ascsim::execute {
namespace {

template <std::size_t kBytes>
void transpose(const isa::NzLayout& nz, std::uint8_t* to, const std::uint8_t* from) {
    const isa::NdToNzParams& p = nz.params;
    const std::uint64_t per_piece = nz.piece / kBytes;
    for (std::uint64_t column = 0; column < nz.pieces * per_piece; ++column) {
        std::uint8_t* target = to + column / per_piece * nz.piece_stride + column % per_piece * kBytes;
        const std::uint8_t zero[kBytes] = {};
        const bool real = column < p.columns;
        const std::uint8_t* source = real ? from + column * p.source_row_stride * kBytes : zero;
        for (std::uint64_t row = 0; row < p.rows; ++row) {
            std::memcpy(target + row * nz.row_stride, source + (real ? row * kBytes : 0), kBytes);
        }
    }
    std::memset(to + p.rows * nz.piece, 0, nz.tail);
}

// A null `from` lies in the constant padding of an outer dimension.
template <std::size_t kBytes>
void walk(const isa::NdDmaParams& p, unsigned dimension, std::uint8_t* to, const std::uint8_t* from) {
    const std::int64_t last = std::int64_t{p.size[dimension]} - 1;
    for (std::int64_t i = -p.left_padding[dimension]; i <= last + p.right_padding[dimension]; ++i) {
        const std::int64_t nearest = std::clamp<std::int64_t>(i, 0, last);
        const std::uint8_t* source = from == nullptr || (nearest != i && p.repeats_edges == 0)
                                         ? nullptr
                                         : from + nearest * p.source_stride[dimension] * kBytes;
        if (dimension == 0) {
            std::memcpy(to, source != nullptr ? static_cast<const void*>(source) : &p.pad_value, kBytes);
        } else {
            walk<kBytes>(p, dimension - 1, to, source);
        }
        to += p.destination_stride[dimension] * kBytes;
    }
}

template <std::size_t kBytes>
void run_sized(const Context& context) {
    if (context.instruction.opcode == isa::kNdDma) {
        walk<kBytes>(context.instruction.params<isa::NdDmaParams>(), isa::kNdDmaRank - 1, context.start_of(0),
                     context.start_of(1));
        return;
    }
    const isa::NzLayout nz(context.instruction);
    for (std::uint64_t i = 0; i < nz.params.matrices; ++i) {
        transpose<kBytes>(nz, context.start_of(0) + i * nz.matrix_stride,
                          context.start_of(1) + i * nz.params.source_matrix_stride * kBytes);
    }
}

void run_nd_copy(Context& context) {
    if (context.instruction.opcode == isa::kLoadImage) {
        load_image(context);
        return;
    }
    const std::uint64_t bytes = isa::copied_bytes(context.instruction.operands[0].type);
    (bytes == 1 ? run_sized<1> : bytes == 2 ? run_sized<2> : bytes == 4 ? run_sized<4> : run_sized<8>)(context);
}

const Registration kRegistration{isa::Family::NdCopy, run_nd_copy};

}  // namespace
}  // namespace ascsim::execute
