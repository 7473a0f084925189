#include "kernel_operator_fixpipe_intf.h"
#include "kernel_operator_mm_intf.h"
#include "models/isa/families/fixpipe.h"
#include "models/isa/families/load.h"
#include "models/isa/families/mmad.h"

namespace ascsim::api {

void load(const isa::Operand& to, const isa::Operand& from, const AscendC::LoadData2DParams& p) {
    port::issue(isa::make_instruction(
        isa::kLoad2d, isa::LoadParams{p.startIndex, 1, p.repeatTimes, p.srcStride, p.dstGap + 1U, p.ifTranspose}, to,
        from));
}

void load(const isa::Operand& to, const isa::Operand& from, const AscendC::LoadData2DParamsV2& p) {
    const auto stride = static_cast<std::uint32_t>(p.srcStride);
    port::issue(isa::make_instruction(isa::kLoad2dV2,
                                      isa::LoadParams{p.kStartPosition * stride + p.mStartPosition, p.mStep, p.kStep,
                                                      stride, p.dstStride, p.ifTranspose},
                                      to, from));
}

void mmad(const isa::Operand& c, const isa::Operand& a, const isa::Operand& b, const isa::Operand& bias,
          const AscendC::MmadParams& p) {
    isa::MmadParams params{
        p.m,          p.n,
        p.k,          p.cmatrixInitVal && !p.isBias ? isa::MmadStart::Zero : isa::MmadStart::Accumulate,
        p.unitFlag,   p.kDirectionAlign,
        p.disableGemv};
    isa::Operand row = bias;
    if (!bias.present() && p.cmatrixSource && !p.cmatrixInitVal) {
        row = {0, 0, 0, Space::BT, c.type};
    }
    if (row.present()) {
        params.start = row.space == Space::L0C ? isa::MmadStart::Accumulate : isa::MmadStart::Bias;
    }
    port::issue(isa::make_instruction(isa::kMmad, params, c, a, b, row));
}

void fixpipe(const isa::Operand& to, const isa::Operand& from, AscendC::CO2Layout layout,
             const AscendC::FixpipeParamsV220& p) {
    const bool nz = layout == AscendC::CO2Layout::NZ;
    const isa::FixpipeParams params{p.srcNdStride * bytes_of(from.type, 256),
                                    bytes_of(to.type, p.dstNdStride),
                                    nz ? p.dstStride * std::uint64_t{32} : bytes_of(to.type, p.dstStride),
                                    p.srcStride,
                                    p.mSize,
                                    p.nSize,
                                    nz ? 1U : p.ndNum,
                                    nz ? isa::FixpipeLayout::Nz : isa::FixpipeLayout::RowMajor,
                                    p.unitFlag,
                                    p.reluEn};
    port::issue(isa::make_instruction(isa::kFixpipe, params, to, from));
}

}  // namespace ascsim::api
