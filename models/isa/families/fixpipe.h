// The FixPipe: results leave L0C, converted and laid out on the way.
#pragma once

#include "models/isa/instruction.h"

namespace ascsim::isa {

enum FixpipeOpcode : Opcode { kFixpipe = first_opcode(Family::Fixpipe) };

enum class FixpipeLayout : std::uint8_t { Nz, RowMajor };

struct FixpipeParams {
    std::uint64_t source_matrix_stride = 0;       // bytes
    std::uint64_t destination_matrix_stride = 0;  // bytes
    std::uint64_t destination_stride = 0;         // bytes between rows, or between Nz columns
    std::uint32_t source_stride = 0;              // rows of 16 elements between L0C's columns
    std::uint32_t m = 0;
    std::uint32_t n = 0;
    std::uint32_t matrices = 1;
    FixpipeLayout layout = FixpipeLayout::RowMajor;
    std::uint8_t unit_flag = 0;
    bool relu = false;
};

// visit(to, from, count) for each run of up to 16 elements, as absolute byte addresses.
template <typename Visit>
void for_each_fixpipe_run(const Instruction& in, Visit&& visit) {
    const auto p = in.params<FixpipeParams>();
    const std::uint64_t to_row = bytes_of(in.operands[0].type, 16);
    const std::uint64_t from_row = bytes_of(in.operands[1].type, 16);
    const bool nz = p.layout == FixpipeLayout::Nz;
    for (std::uint64_t matrix = 0; matrix < p.matrices; ++matrix) {
        for (std::uint64_t row = 0; row < p.m; ++row) {
            for (std::uint64_t column = 0; column * 16 < p.n; ++column) {
                const std::uint64_t to =
                    nz ? column * p.destination_stride + row * to_row : row * p.destination_stride + column * to_row;
                visit(in.operands[0].address + matrix * p.destination_matrix_stride + to,
                      in.operands[1].address + matrix * p.source_matrix_stride +
                          (column * p.source_stride + row) * from_row,
                      nz || p.n - column * 16 > 16 ? 16 : p.n - column * 16);
            }
        }
    }
}

}  // namespace ascsim::isa
