// Fixpipe and DataCopy out of L0C.
#include "kernel_operator_data_copy_intf.h"
#include "kernel_operator_fixpipe_intf.h"
#include "kernel_vector_control.h"
#include "kernels/ascendc/runtime/cube_registers.h"
#include "models/isa/definition.h"
#include "models/isa/families/fixpipe.h"

namespace ascsim::api {
namespace {

using AscendC::CO2Layout;
using namespace isa::types;

constexpr std::uint64_t kBlock = 32;

struct Quantisation {
    const char* name;
    isa::TypeSet from, to;
};

// The modes with a scale per column share the row before them.
const Quantisation& quantisation_of(QuantMode_t mode) {
    constexpr isa::TypeSet kHif8 = isa::type_set(DataType::HiFloat8);
    static constexpr Quantisation kModes[] = {{"NoQuant", kF32 | kS32, kF32 | kS32},
                                              {"F322F16", kF32, kF16},
                                              {"F322BF16", kF32, kBf16},
                                              {"DEQF16", kS32, kF16},
                                              {"QF322B8_PRE", kF32, kS8 | kU8},
                                              {"REQ8", kS32, kS8 | kU8},
                                              {"QF322FP8_PRE", kF32, isa::type_set(DataType::Fp8E4M3)},
                                              {"QF322HIF8_PRE", kF32, kHif8},
                                              {"QF322HIF8_PRE_HYBRID", kF32, kHif8},
                                              {"QS322BF16_PRE", kS32, kBf16},
                                              {"QF322F16_PRE", kF32, kF16},
                                              {"QF322BF16_PRE", kF32, kBf16},
                                              {"QF322F32_PRE", kF32, kF32}};
    if (static_cast<unsigned>(mode) > VQF322F32_PRE) {
        port::fail(isa::Rule::Parameter, "use a value of QuantMode_t", "quantPre is %d", mode);
    }
    return kModes[mode < DEQF16 ? mode : DEQF16 + (mode - DEQF16) / 2];
}

isa::Scaling scaling_of(QuantMode_t mode, const isa::Operand& to, const isa::Operand& from,
                        const isa::Operand& scales) {
    const Quantisation& q = quantisation_of(mode);
    const isa::Scaling scaling = mode < DEQF16              ? isa::Scaling::None
                                 : (mode - DEQF16) % 2 == 0 ? isa::Scaling::Scalar
                                                            : isa::Scaling::PerColumn;
    const char* prefix = scaling == isa::Scaling::PerColumn ? "V" : "";
    if ((q.from & isa::type_set(from.type)) == 0 || (q.to & isa::type_set(to.type)) == 0) {
        port::fail(
            isa::Rule::Parameter, "set quantPre to the mode that is named after the two types; it is not deduced",
            "Fixpipe turns %s into %s, but quantPre is %s%s", name_of(from.type), name_of(to.type), prefix, q.name);
    }
    if (scaling == isa::Scaling::PerColumn && !scales.present()) {
        port::fail(isa::Rule::Parameter,
                   "pass the scales to Fixpipe, or name them with SetFixPipeConfig before DataCopy",
                   "quantPre is V%s, but there is no tensor of scales", q.name);
    }
    return scaling;
}

// Older FixPipes write only NZ to L1, whatever they are asked.
isa::FixpipeLayout layout_of(CO2Layout format, const isa::Operand& to) {
    return to.space == Space::L1 && !port::instruction_set().fixpipe_has_all_layouts
               ? isa::FixpipeLayout::Nz
               : static_cast<isa::FixpipeLayout>(format);
}

// The newest FixPipe counts rows of fractals between matrices, and the others whole fractals.
std::uint64_t source_matrix_bytes(std::uint16_t stride, const isa::Operand& from) {
    return stride * bytes_of(from.type, port::instruction_set().fixpipe_matrix_stride_unit);
}

void issue(isa::FixpipeParams p, isa::Operand to, const isa::Operand& from, const isa::Operand& scales,
           const isa::Operand& extra = {}) {
    const bool nz = p.layout == isa::FixpipeLayout::Nz;
    p.matrices = nz ? 1 : p.matrices;
    p.channel_split = p.channel_split && nz && to.type == DataType::Float;
    isa::Operand second;
    if (p.split != isa::FixpipeSplit::None) {
        second = to;
        second.space = Space::UB1;
    }
    port::issue(isa::make_instruction(isa::kFixpipe, p, to, from,
                                      p.scaling == isa::Scaling::PerColumn ? scales : isa::Operand{}, second, extra));
}

template <typename Params>
isa::FixpipeParams common_fields(const Params& v, isa::FixpipeLayout layout, const isa::Operand& to,
                                 const isa::Operand& from, const isa::Operand& scales) {
    isa::FixpipeParams p;
    p.destination_stride = layout == isa::FixpipeLayout::Nz ? v.dstStride * kBlock : bytes_of(to.type, v.dstStride);
    p.source_stride = v.srcStride;
    p.m = v.mSize;
    p.n = v.nSize;
    p.layout = layout;
    p.unit_flag = v.unitFlag;
    p.scaling = scaling_of(v.quantPre, to, from, scales);
    p.hybrid = v.quantPre == QF322HIF8_PRE_HYBRID || v.quantPre == VQF322HIF8_PRE_HYBRID;
    p.keeps_nan = to.type == DataType::Fp8E4M3 && control_bit(kKeepFloat8NaN);
    return p;
}

}  // namespace

void fixpipe(const isa::Operand& to, const isa::Operand& from, const isa::Operand& given, AscendC::FixpipeConfig config,
             const AscendC::FixpipeParamsV220& v) {
    const isa::Operand scales = given.present() ? given : state<CubeRegisters>().scales;
    isa::FixpipeParams p = common_fields(v, layout_of(config.format, to), to, from, scales);
    p.source_matrix_stride = source_matrix_bytes(v.srcNdStride, from);
    p.destination_matrix_stride = bytes_of(to.type, v.dstNdStride);
    p.matrices = v.ndNum;
    p.relu = v.reluEn;
    p.channel_split = v.isChannelSplit;
    p.scale = v.deqScalar;
    issue(p, to, from, scales);
}

void fixpipe(const isa::Operand& to, const isa::Operand& from, const isa::Operand& given, AscendC::FixpipeConfig config,
             const FixpipeFields& v, const AscendC::Nz2DnParams& matrices) {
    port::require("Fixpipe with FixpipeParamsArch3510");
    if (to.space == Space::UB && !config.isToUB) {
        port::report(isa::Rule::Parameter, "pass a FixpipeConfig whose isToUB is true",
                     "Fixpipe writes to UB with a configuration for L1");
    }
    if (v.preReluMode > AscendC::ReluMode::NORMAL_RELU || v.preClipReluMode != AscendC::ClipReluMode::NOCLIP_RELU) {
        port::not_modelled("Fixpipe with a leaky or clipping preReluMode");
    }
    const isa::Operand scales = given.present() ? given : state<CubeRegisters>().scales;
    isa::FixpipeParams p = common_fields(v, layout_of(config.format, to), to, from, scales);
    p.destination_stride = bytes_of(to.type, v.dstStride);
    p.source_matrix_stride = matrices.srcNzMatrixStride * bytes_of(from.type, 16);
    p.destination_matrix_stride = bytes_of(to.type, matrices.dstDnMatrixStride);
    p.matrices = matrices.dnNum;
    p.source_row_stride = matrices.srcNzC0Stride;
    p.relu = v.reluEn || v.preReluMode == AscendC::ReluMode::NORMAL_RELU;
    p.channel_split = v.isChannelSplit;
    p.scale = v.deqScalar;
    isa::Operand place = to;
    if (to.space == Space::UB) {
        p.split = static_cast<isa::FixpipeSplit>(v.dualDstCtl);
        place.space = v.dualDstCtl == 0 && v.subBlockId ? Space::UB1 : Space::UB;
    }
    issue(p, place, from, scales);
}

void fixpipe(const isa::Operand& to, const isa::Operand& from, const AscendC::DataCopyCO12DstParams& v) {
    const CubeRegisters& r = state<CubeRegisters>();
    isa::FixpipeParams p =
        common_fields(v, layout_of(v.nz2ndEn ? CO2Layout::ROW_MAJOR : CO2Layout::NZ, to), to, from, r.scales);
    if (p.layout == isa::FixpipeLayout::RowMajor && !r.matrices_are_set) {
        port::fail(isa::Rule::Parameter, "call SetFixpipeNz2ndFlag first",
                   "DataCopy has nz2ndEn, but the number of matrices is not set");
    }
    if (v.reluPre > 1 ||
        ((v.clipReluPre != 0 || v.eltWiseOp != 0) && !port::instruction_set().fixpipe_has_elementwise)) {
        port::fail(
            isa::Rule::Unsupported, "keep reluPre at 0 or 1; only architecture 3002 has clipReluPre and eltWiseOp",
            "DataCopy has reluPre = %u, clipReluPre = %u and eltWiseOp = %u", v.reluPre, v.clipReluPre, v.eltWiseOp);
    }
    p.source_matrix_stride = source_matrix_bytes(r.source_matrix_stride, from);
    p.destination_matrix_stride = bytes_of(to.type, r.destination_matrix_stride);
    p.matrices = r.matrices;
    p.relu = v.reluPre != 0;
    p.channel_split = v.channelSplit;
    p.scale = r.scale;
    p.clips = v.clipReluPre != 0;
    p.clip = r.clip;
    p.combine = static_cast<isa::FixpipeCombine>(v.eltWiseOp);
    p.combine_stride = r.operand_stride;
    issue(p, to, from, r.scales, v.eltWiseOp != 0 ? r.operand : isa::Operand{});
}

void read_out(const isa::Operand& to, const isa::Operand& from, const AscendC::DataCopyParams& v,
              const AscendC::DataCopyEnhancedParams& enhanced) {
    using AscendC::DeqScale;
    const DeqScale mode = enhanced.deqScale;
    const bool each = mode == DeqScale::VDEQ || mode == DeqScale::VDEQ8 || mode == DeqScale::VDEQ16;
    isa::ReadOutParams p{enhanced.deqValue, v.blockCount, v.blockLen, v.srcStride, v.dstStride};
    p.scaling = mode == DeqScale::DEQ_NONE ? isa::Scaling::None : each ? isa::Scaling::PerColumn : isa::Scaling::Scalar;
    p.half_scales = mode == DeqScale::DEQ || mode == DeqScale::VDEQ ? 1 : 0;
    p.first_rows = enhanced.blockMode == AscendC::BlockMode::BLOCK_MODE_VECTOR ? 1 : 0;
    p.store_mode = enhanced.sidStoreMode;
    p.relu = enhanced.isRelu ? 1 : 0;
    // The address is what GetPhyAddr() gave, or an offset in UB.
    const std::uint64_t window = port::window_of(Space::UB);
    const isa::Operand scales{enhanced.deqTensorAddr - (enhanced.deqTensorAddr >= window ? window : 0), 0, 0, Space::UB,
                              DataType::UInt64};
    port::issue(isa::make_instruction(isa::kReadOut, p, to, from, each ? scales : isa::Operand{}));
}

void set_fixpipe_scales(const isa::Operand& scales, bool reset_unit_flags) {
    CubeRegisters& r = write_cube_register("SetFixPipeConfig");
    if (scales.space == Space::FB) {
        r.scales = scales;
    } else if (!reset_unit_flags) {
        port::fail(isa::Rule::Unsupported, "copy the scales to a tensor at TPosition::C2PIPE2GM",
                   "SetFixPipeConfig is given scales in %s", name_of(scales.space));
    }
    if (reset_unit_flags && port::platform_number("features.unit_flag") != 0) {
        const isa::Operand results{0, 0, 0, Space::L0C, DataType::Float};
        port::issue(isa::make_instruction(isa::kResetUnitFlags, isa::FixpipeParams{}, isa::Operand{}, results));
    }
}

void set_fixpipe_operand(const isa::Operand& operand, std::uint16_t stride) {
    CubeRegisters& r = write_cube_register("SetFixPipeAddr");
    r.operand = operand;
    r.operand_stride = stride;
}

}  // namespace ascsim::api

namespace AscendC {

using ascsim::api::write_cube_register;

void SetFixpipeNz2ndFlag(std::uint16_t matrices, std::uint16_t source_stride, std::uint32_t destination_stride) {
    auto& r = write_cube_register("SetFixpipeNz2ndFlag");
    r.matrices_are_set = true;
    r.matrices = matrices;
    r.source_matrix_stride = source_stride;
    r.destination_matrix_stride = destination_stride;
}

void SetFixpipePreQuantFlag(std::uint64_t scale) { write_cube_register("SetFixpipePreQuantFlag").scale = scale; }

void SetFixPipeClipRelu(std::uint64_t largest) {
    write_cube_register("SetFixPipeClipRelu").clip = static_cast<std::uint16_t>(largest);
}

}  // namespace AscendC
