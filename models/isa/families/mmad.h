// The cube's matrix multiply. Operands: C in L0C, A in L0A, B in L0B, and a bias row in BiasTable.
#pragma once

#include "models/isa/instruction.h"

namespace ascsim {
struct ChipSpec;
}

namespace ascsim::isa {

// MX scales and sparse indices lie in the side buffers of L0A and L0B, at addresses that follow from A's and B's.
enum MmadOpcode : Opcode { kMmad = first_opcode(Family::Mmad), kMmadMx, kMmadSparse };

enum class MmadStart : std::uint8_t { Zero, Accumulate, Bias };

struct MmadParams {
    std::uint32_t m = 0;
    std::uint32_t n = 0;
    std::uint32_t k = 0;
    MmadStart start = MmadStart::Zero;
    std::uint8_t unit_flag = 0;
    bool align_k = false;  // float: L0A's rows hold a multiple of 16 elements
    bool no_gemv = false;
};

// The fractal layout of one Mmad. Offsets are in bytes from the operand's address.
struct MmadShape {
    static constexpr std::uint64_t kSide = 16;
    static constexpr std::uint64_t kRowBytes = 32;

    MmadShape(const Instruction& instruction, const ChipSpec& spec);

    // The 32 bytes of row m of A, or column n of B, that hold step `k1` of the depth.
    std::uint64_t left(std::uint64_t m, std::uint64_t k1) const {
        return gemv ? k1 * kRowBytes
                    : (m / kSide * left_m_stride + k1 * left_k_stride) * kSide * kRowBytes + m % kSide * kRowBytes;
    }
    std::uint64_t right(std::uint64_t n, std::uint64_t k1) const { return (k1 * n_fractals * kSide + n) * kRowBytes; }
    // The 16 results of row m in column fractal `n1`.
    std::uint64_t result(std::uint64_t m, std::uint64_t n1) const {
        return (n1 * m_fractals * kSide + m) * result_row_bytes;
    }
    // From the side buffer's address: the scale of row or column `line` for 32 steps of the depth.
    std::uint64_t scale(std::uint64_t line, std::uint64_t group) const {
        return (line / kSide * scale_fractals + group / 2) * kRowBytes + line % kSide * 2 + group % 2;
    }

    static constexpr std::uint64_t kScaleGroup = 32;

    MmadParams params;
    bool gemv;
    std::uint64_t k0;  // elements in 32 bytes of A
    std::uint64_t m_fractals, n_fractals, k_fractals;
    std::uint64_t left_m_stride, left_k_stride;  // fractals
    std::uint64_t result_row_bytes;
    std::uint64_t right_k_fractals;  // half of A's when B is sparse
    std::uint64_t scale_fractals;
};

}  // namespace ascsim::isa
