// DataCopy and DataCopyPad, and the registers that they read.
#include <algorithm>

#include "kernel_cube_relay.h"
#include "kernel_operator_data_copy_forms_intf.h"
#include "kernel_operator_sys_var_intf.h"
#include "kernels/ascendc/runtime/copy_registers.h"
#include "kernels/ascendc/runtime/hand_over.h"
#include "models/isa/families/nd_copy.h"

namespace ascsim::api {
namespace {

constexpr std::uint64_t kBlock = 32;

struct CopyRegisters {
    std::uint64_t pad_value;
    bool pad_value_set;
    bool loops_on[2];  // by DataCopyMVType
    AscendC::LoopModeParams loops[2];
};

CopyRegisters& registers() { return state<CopyRegisters, port::Lifetime::Core>(); }

// Most programs never use a loop mode, and their copies need not look for one.
bool loop_mode_used = false;

// A split core that has no path from UB to L1 goes through the Matmul library's workspace.
isa::Operand relay(const isa::Operand& to, const isa::Operand& from) {
    const bool relayed = from.space == Space::UB && to.space == Space::L1 && port::block().shape.mixed();
    return relayed ? port::operand_at(AscendC::GetSysWorkSpacePtr(), DataType::None) : isa::Operand{};
}

void issue_or_forward(const isa::Instruction& instruction) {
    const bool fills_l1 = instruction.operands[0].space == Space::L1 && instruction.operands[1].space == Space::GM;
    if (fills_l1 && port::block().kind == CoreKind::Vector && state<CubeRelay>().send != nullptr) {
        state<CubeRelay>().send(state<CubeRelay>().link, instruction);
    } else {
        port::issue(instruction);
    }
}

void issue_copy(isa::Opcode opcode, isa::CopyParams p, const isa::Operand& to, const isa::Operand& from) {
    const bool inward = from.space == Space::GM && to.space == Space::UB;
    if (loop_mode_used && (inward || (from.space == Space::UB && to.space == Space::GM)) &&
        registers().loops_on[inward ? 1 : 0]) {
        const AscendC::LoopModeParams& loops = registers().loops[inward ? 1 : 0];
        p.inner_count = loops.loop1Size;
        p.outer_count = loops.loop2Size;
        p.inner_source_stride = loops.loop1SrcStride;
        p.inner_destination_stride = loops.loop1DstStride;
        p.outer_source_stride = loops.loop2SrcStride;
        p.outer_destination_stride = loops.loop2DstStride;
    }
    issue_or_forward(isa::make_instruction(opcode, p, to, from, relay(to, from)));
}

isa::NdToNzParams nz_params(const AscendC::Nd2NzParams& p, bool small_c0 = false) {
    return {p.srcNdMatrixStride, p.srcDValue,         p.ndNum, p.nValue, p.dValue, p.dstNzC0Stride,
            p.dstNzNStride,      p.dstNzMatrixStride, small_c0};
}

std::uint64_t whole_blocks(const char* call, std::uint64_t bytes) {
    if (bytes % kBlock != 0) {
        port::report(isa::Rule::Parameter, "make the length a multiple of 32 bytes",
                     "%s moves %llu bytes, which the hardware rounds down to %llu", call,
                     static_cast<unsigned long long>(bytes), static_cast<unsigned long long>(bytes - bytes % kBlock));
    }
    return bytes / kBlock;
}

}  // namespace

void copy(const isa::Operand& to, const isa::Operand& from, std::uint64_t bytes) {
    if (to.space == Space::BT || to.space == Space::FB) {
        // Neither buffer takes less than 64 bytes, even where blockLen counts less.
        const std::uint64_t unit =
            to.space == Space::BT ? port::instruction_set().bias_unit_bytes : port::instruction_set().scale_unit_bytes;
        const std::uint64_t moved = round_up(whole_blocks("DataCopy", bytes), 2) * kBlock;
        issue_copy(to.space == Space::BT ? isa::kCopyBias : isa::kCopyScales, {ceil_div(moved, unit)}, to, from);
    } else {
        issue_copy(isa::kCopyCount, {bytes}, to, from);
    }
}

void copy(const isa::Operand& to, const isa::Operand& from, const AscendC::DataCopyParams& p) { copy(to, from, p, {}); }

void copy(const isa::Operand& to, const isa::Operand& from, const AscendC::DataCopyParams& p,
          const AscendC::DataCopyEnhancedParams& enhanced) {
    if (enhanced.padMode != 0) {
        port::fail(isa::Rule::Unsupported, "leave padMode 0, and pad with DataCopyPad or Fill",
                   "DataCopy has the padMode %d, which the vendor reserves", enhanced.padMode);
    }
    if (from.space == Space::L0C && enhanced.blockMode > AscendC::BlockMode::BLOCK_MODE_VECTOR) {
        port::fail(isa::Rule::Unsupported, "use BLOCK_MODE_MATRIX or BLOCK_MODE_VECTOR",
                   "DataCopy has the blockMode %d, which no product supports", static_cast<int>(enhanced.blockMode));
    }
    if (from.space == Space::L0C && enhanced.blockMode != AscendC::BlockMode::BLOCK_MODE_NORMAL) {
        read_out(to, from, p, enhanced);
        return;
    }
    if (to.space == Space::FB) {
        // The call counts 128 bytes on every product, whatever the instruction counts.
        const auto units = static_cast<std::int64_t>(4 * kBlock / port::instruction_set().scale_unit_bytes);
        const auto length = static_cast<std::uint64_t>(p.blockLen * units);
        issue_copy(isa::kCopyScales, {length, p.srcStride, p.dstStride * units, 0, p.blockCount}, to, from);
        return;
    }
    const bool fractals = enhanced.blockMode == AscendC::BlockMode::BLOCK_MODE_MATRIX && to.space == Space::L0C;
    const isa::Opcode opcode = to.space == Space::BT ? isa::kCopyBias
                               : fractals            ? isa::kCopyFractals
                                                     : isa::kCopyBlocks;
    issue_copy(opcode, {p.blockLen, p.srcStride, p.dstStride, 0, p.blockCount}, to, from);
}

void copy(const isa::Operand& to, const isa::Operand& from, const AscendC::Nd2NzParams& p, bool small_c0) {
    // The older cores convert in UB, so the result counts as MTE3's.
    const bool through_ub =
        from.space == Space::GM && to.space == Space::L1 && port::instruction_set().converts_nz_in_ub;
    if (through_ub) {
        hand_over(Pipe::MTE3, Pipe::MTE2);
    }
    issue_or_forward(isa::make_instruction(isa::kCopyNdToNz, nz_params(p, small_c0), to, from, relay(to, from)));
    if (through_ub) {
        hand_over(Pipe::MTE2, Pipe::MTE3);
    }
}

void copy(const isa::Operand& to, const isa::Operand& from, const AscendC::Dn2NzParams& p, bool small_c0) {
    port::issue(isa::make_instruction(isa::kCopyDnToNz,
                                      isa::NdToNzParams{p.srcDnMatrixStride, p.srcDValue, p.dnNum, p.nValue, p.dValue,
                                                        p.dstNzC0Stride, p.dstNzNStride, p.dstNzMatrixStride, small_c0},
                                      to, from));
}

void copy(const isa::Operand& to, const isa::Operand& from, const AscendC::Nz2NdParamsFull& p) {
    port::issue(isa::make_instruction(isa::kCopyNzToNd,
                                      isa::NzToNdParams{p.ndNum, p.nValue, p.dValue, p.srcNdMatrixStride, p.srcNStride,
                                                        p.dstDStride, p.dstNdMatrixStride},
                                      to, from));
}

void copy(const isa::Operand& to, const isa::Operand& from, const AscendC::NdDmaLoopInfo<5>& loops,
          std::uint64_t pad_value, bool repeats_edges) {
    isa::NdDmaParams p{pad_value};
    p.repeats_edges = repeats_edges ? 1 : 0;
    for (unsigned i = 0; i < isa::kNdDmaRank; ++i) {
        p.source_stride[i] = loops.loopSrcStride[i];
        p.destination_stride[i] = loops.loopDstStride[i];
        p.size[i] = loops.loopSize[i];
        p.left_padding[i] = loops.loopLpSize[i];
        p.right_padding[i] = loops.loopRpSize[i];
    }
    port::issue(isa::make_instruction(isa::kNdDma, p, to, from));
}

void copy_to_vector_core(isa::Operand to, const isa::Operand& from, const AscendC::DataCopyParams& p,
                         unsigned vector_core) {
    if (const port::KernelShape shape = port::block().shape; !shape.mixed() || vector_core >= shape.vectors) {
        port::fail(isa::Rule::Unsupported, "declare the kernel __mix__(1, 2)",
                   "DataCopyL1ToUB needs a cube core with vector core %u beside it", vector_core);
    }
    to.space = to.space == Space::UB && vector_core == 1 ? Space::UB1 : to.space;
    issue_copy(isa::kCopyL1ToUb, {p.blockLen, p.srcStride, p.dstStride, 0, p.blockCount}, to, from);
}

void copy_to_vector_core(const isa::Operand& to, const isa::Operand& from, std::uint64_t bytes, unsigned vector_core) {
    const std::uint64_t blocks = std::min<std::uint64_t>(whole_blocks("DataCopyL1ToUB", bytes), UINT16_MAX);
    copy_to_vector_core(to, from, {1, static_cast<std::uint16_t>(blocks), 0, 0}, vector_core);
}

void copy_padded(const isa::Operand& to, const isa::Operand& from, const AscendC::DataCopyExtParams& p,
                 const AscendC::DataCopyPadExtParams<std::uint64_t>& padding, AscendC::PaddingMode mode) {
    isa::CopyParams params{p.blockLen,   p.srcStride,         p.dstStride,         0,
                           p.blockCount, padding.leftPadding, padding.rightPadding};
    params.compact = mode == AscendC::PaddingMode::Compact ? 1 : 0;
    if (to.space != Space::GM) {
        CopyRegisters& r = registers();
        r.pad_value = padding.isPad ? padding.paddingValue : r.pad_value;
        params.pad_value = r.pad_value;
        params.pads = (padding.isPad || r.pad_value_set) &&
                      (port::instruction_set().pads_unasked || padding.leftPadding + padding.rightPadding != 0);
    }
    issue_copy(isa::kCopyPad, params, to, from);
}

void copy_padded(const isa::Operand& to, const isa::Operand& from, const AscendC::DataCopyExtParams& p,
                 AscendC::Nd2NzParams layout) {
    // On silicon the bursts are laid out in GM first. Rows that match them can be taken straight from UB.
    const std::uint64_t element = bytes_of(from.type);
    const std::uint64_t pitch = round_up(p.blockLen, 32) + p.srcStride * 32;
    if (p.blockCount > 1 && layout.srcDValue * element == p.blockLen + static_cast<std::uint64_t>(p.dstStride)) {
        layout.srcDValue = pitch / element;
    } else if (p.blockCount > 1 && (pitch != p.blockLen || p.dstStride != 0)) {
        isa::NdToNzParams params = nz_params(layout);
        params.bursts = p.blockCount;
        params.burst_bytes = p.blockLen;
        params.burst_source_gap = static_cast<std::uint32_t>(p.srcStride);
        params.burst_staged_gap = static_cast<std::uint32_t>(p.dstStride);
        port::issue(isa::make_instruction(isa::kCopyNdToNz, params, to, from, relay(to, from)));
        return;
    }
    copy(to, from, layout);
}

void set_pad_value(std::uint64_t bits) {
    port::require("SetPadValue");
    port::spend(port::Cost::RegisterWrite);
    registers().pad_value = bits;
    registers().pad_value_set = true;
}

std::uint64_t copy_pad_value() { return registers().pad_value; }

AscendC::LoopModeParams loop_mode(AscendC::DataCopyMVType direction) {
    const std::size_t index = index_of(direction);
    return registers().loops_on[index] ? registers().loops[index] : AscendC::LoopModeParams(1, 1);
}

void reset_loop_modes() { registers().loops_on[0] = registers().loops_on[1] = false; }

}  // namespace ascsim::api

namespace AscendC {

using namespace ascsim;

// NDDMA always reads the current bytes here. The checker reports where silicon might not.
void NdDmaDci() {
    ascsim::port::require("NdDmaDci");
    port::drop_nd_cache();
}

void SetLoopModePara(const LoopModeParams& params, DataCopyMVType direction) {
    ascsim::port::require("SetLoopModePara");
    port::spend(port::Cost::RegisterWrite);
    api::loop_mode_used = true;
    api::registers().loops[index_of(direction) % 2] = params;
    api::registers().loops_on[index_of(direction) % 2] = true;
}

void ResetLoopModePara(DataCopyMVType direction) {
    ascsim::port::require("ResetLoopModePara");
    port::spend(port::Cost::RegisterWrite);
    api::registers().loops_on[index_of(direction) % 2] = false;
}

}  // namespace AscendC
