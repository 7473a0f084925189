#include "kernel_operator_data_copy_intf.h"

namespace ascsim::api {

void copy(const isa::Operand& to, const isa::Operand& from, std::uint64_t bytes) {
    if (to.space == Space::BT) {
        copy(to, from,
             AscendC::DataCopyParams(1, static_cast<std::uint16_t>(ceil_div(bytes, port::arch() == 3510 ? 32 : 64)), 0,
                                     0));
    } else {
        port::issue(isa::make_instruction(isa::kCopyCount, isa::CopyParams{bytes}, to, from));
    }
}

void copy(const isa::Operand& to, const isa::Operand& from, const AscendC::DataCopyParams& p) { copy(to, from, p, {}); }

void copy(const isa::Operand& to, const isa::Operand& from, const AscendC::DataCopyParams& p,
          const AscendC::DataCopyEnhancedParams& enhanced) {
    const bool fractals = enhanced.blockMode == AscendC::BlockMode::BLOCK_MODE_MATRIX &&
                          (from.space == Space::L0C || to.space == Space::L0C);
    const isa::Opcode opcode = to.space == Space::BT ? isa::kCopyBias
                               : fractals            ? isa::kCopyFractals
                                                     : isa::kCopyBlocks;
    port::issue(isa::make_instruction(opcode, isa::CopyParams{p.blockLen, p.srcStride, p.dstStride, 0, p.blockCount},
                                      to, from));
}

void copy(const isa::Operand& to, const isa::Operand& from, const AscendC::Nd2NzParams& p) {
    port::issue(isa::make_instruction(isa::kCopyNdToNz,
                                      isa::NdToNzParams{p.srcNdMatrixStride, p.srcDValue, p.ndNum, p.nValue, p.dValue,
                                                        p.dstNzC0Stride, p.dstNzNStride, p.dstNzMatrixStride},
                                      to, from));
}

void copy_padded(const isa::Operand& to, const isa::Operand& from, const AscendC::DataCopyExtParams& p,
                 isa::CopyParams padding) {
    padding.count = p.blockCount;
    padding.length = p.blockLen;
    padding.source_gap = p.srcStride;
    padding.destination_gap = p.dstStride;
    port::issue(isa::make_instruction(isa::kCopyPad, padding, to, from));
}

}  // namespace ascsim::api
