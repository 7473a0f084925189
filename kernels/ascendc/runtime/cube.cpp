// The loads, Fill and Mmad.
#include "kernel_operator_load3d_intf.h"
#include "kernel_operator_mm_intf.h"
#include "kernel_utilities.h"
#include "kernel_vector_control.h"
#include "kernels/ascendc/runtime/cube_registers.h"
#include "models/isa/families/fill.h"

namespace ascsim::api {
namespace {

using isa::LoadParams;

std::int32_t directed(std::uint32_t stride, bool descends) {
    return descends ? -static_cast<std::int32_t>(stride) : static_cast<std::int32_t>(stride);
}

// The place in a side buffer that belongs to a matrix in L0A or L0B.
isa::Operand side_of(const isa::Operand& matrix, std::uint64_t ratio, DataType type) {
    const Space space = matrix.space == Space::L0A   ? Space::L0AScale
                        : matrix.space == Space::L0B ? Space::L0BScale
                                                     : matrix.space;
    return {matrix.address / ratio, 0, 0, space, type};
}

isa::Load3dParams from_registers(bool right) {
    const CubeRegisters& r = state<CubeRegisters>();
    const CubeRegisters::FeatureMap& map = r.maps[right ? 1 : 0];
    isa::Load3dParams p;
    p.pad_value = r.pad_value;
    p.boundary = r.boundary;
    p.height = map.height;
    p.width = map.width;
    p.pad_left = map.pads[0];
    p.pad_right = map.pads[1];
    p.pad_top = map.pads[2];
    p.pad_bottom = map.pads[3];
    return p;
}

void set_repeat(CubeRegisters& r, const AscendC::LoadDataRepeatParam& p) {
    if (p.repeatMode > 1) {
        port::fail(isa::Rule::Parameter, "use 0 to repeat along the height and 1 along the width", "repeatMode is %u",
                   p.repeatMode);
    }
    r.repeat_is_set = true;
    r.repeats = p.repeatTime;
    r.repeat_mode = p.repeatMode;
    r.repeat_stride = p.repeatStride;
    r.destination_stride = p.dstStride;
}

}  // namespace

void load(const isa::Operand& to, const isa::Operand& from, const AscendC::LoadData2DParams& p) {
    port::issue(isa::make_instruction(isa::kLoad2d,
                                      LoadParams{p.startIndex, 1, p.repeatTimes, directed(p.srcStride, p.addrMode != 0),
                                                 p.dstGap + 1U, p.ifTranspose},
                                      to, from));
}

void load(const isa::Operand& to, const isa::Operand& from, const AscendC::LoadData2DParamsV2& p) {
    const auto distance = static_cast<std::uint32_t>(p.srcStride < 0 ? -std::int64_t{p.srcStride} : p.srcStride);
    port::issue(isa::make_instruction(isa::kLoad2dV2,
                                      LoadParams{p.kStartPosition * distance + p.mStartPosition, p.mStep, p.kStep,
                                                 p.srcStride, p.dstStride, p.ifTranspose},
                                      to, from));
}

void load(const isa::Operand& to, const isa::Operand& from, const AscendC::LoadData2dTransposeParams& p) {
    const std::uint32_t square = isa::square_fractals(bits_of(to.type));
    port::issue(isa::make_instruction(
        isa::kLoadTransposed,
        LoadParams{p.startIndex * square, 1, p.repeatTimes, directed(p.srcStride * square, p.addrMode != 0),
                   p.dstGap + 1U, true, 1, p.dstFracGap + 1U},
        to, from));
}

void load(const isa::Operand& to, const isa::Operand& from, const AscendC::LoadData2dTransposeParamsV2& p) {
    port::issue(isa::make_instruction(isa::kLoadTransposedV2,
                                      LoadParams{p.startIndex, 1, p.repeatTimes, directed(p.srcStride, p.addrMode != 0),
                                                 p.dstGap + 1U, true, p.srcFracGap + 1U, p.dstFracGap + 1U},
                                      to, from));
}

void load(const isa::Operand& to, const isa::Operand& from, const AscendC::LoadData2DMxParams& p) {
    const LoadParams params{std::uint32_t{p.xStartPosition} * p.srcStride + p.yStartPosition, p.yStep, p.xStep,
                            p.srcStride, p.dstStride};
    port::issue(isa::make_instruction(isa::kLoadScales, params, side_of(to, isa::kBytesPerScale, from.type), from));
}

void load_sparse(const isa::Operand& to, const isa::Operand& from, const isa::Operand& indices,
                 const AscendC::LoadData2DParams& p) {
    port::issue(isa::make_instruction(isa::kLoadSparse, LoadParams{p.startIndex, 1, p.repeatTimes}, to, from,
                                      side_of(to, isa::kBytesPerSparseIndex, indices.type), indices));
}

void set_load_padding(std::uint64_t bits) {
    port::spend(port::Cost::RegisterWrite);
    state<CubeRegisters>().pad_value = static_cast<std::uint32_t>(bits);
}

void set_feature_map(std::uint16_t height, std::uint16_t width, const std::uint8_t* pad_list, bool right) {
    port::spend(port::Cost::RegisterWrite);
    state<CubeRegisters>().maps[right ? 1 : 0] = {height, width, {pad_list[0], pad_list[1], pad_list[2], pad_list[3]}};
}

// Each repeat is one fractal, and the start is given as a pixel and a tap.
void load3d(const isa::Operand& to, const isa::Operand& from, const AscendC::LoadData3DParamsV1<char>& v) {
    isa::Load3dParams p = from_registers(false);
    const int x = v.leftTopW + p.pad_left;
    const int y = v.leftTopH + p.pad_top;
    const int slack = p.width + p.pad_left + p.pad_right - (v.filterW - 1) * v.dilationFilterW - 1;
    if (v.strideW == 0 || v.strideH == 0 || v.jumpStride == 0 || v.jumpStride > 127 || v.repeatMode > 1) {
        port::fail(isa::Rule::Parameter, "keep strides within 1..63, jumpStride within 1..127 and repeatMode at 0 or 1",
                   "LoadData has strideW = %u, strideH = %u, jumpStride = %u and repeatMode = %u", v.strideW, v.strideH,
                   v.jumpStride, v.repeatMode);
    }
    if (v.c1Index > 4095 || v.fetchFilterW >= v.filterW || v.fetchFilterH >= v.filterH || v.cSize > 1) {
        port::fail(isa::Rule::Parameter, "start inside the filter, keep c1Index within 0..4095 and cSize at 0 or 1",
                   "LoadData starts at tap (%u, %u) of a %u x %u filter, with c1Index = %u and cSize = %u",
                   v.fetchFilterH, v.fetchFilterW, v.filterH, v.filterW, v.c1Index, v.cSize);
    }
    if (x < 0 || y < 0 || x % v.strideW != 0 || y % v.strideH != 0) {
        port::fail(isa::Rule::Parameter, "start at minus the padding, plus a multiple of the stride",
                   "LoadData starts at (%d, %d), where no window of the filter does", v.leftTopH, v.leftTopW);
    }
    const unsigned c0 = 256 / bits_of(to.type);
    const unsigned tap = v.fetchFilterH * v.filterW + v.fetchFilterW;
    p.boundary *= 32;
    p.m_start = y / v.strideH * (std::max(slack, 0) / v.strideW + 1) + x / v.strideW;
    p.k_start = v.cSize != 0 ? tap * c0 / 4 : (v.c1Index * v.filterH * v.filterW + tap) * c0;
    p.channels = v.cSize != 0 ? c0 / 4 : (v.c1Index + 1U + v.repeatTime) * c0;
    p.m_extent = isa::kFractalRows;
    p.k_extent = c0;
    p.filter_h = v.filterH;
    p.filter_w = v.filterW;
    p.stride_h = v.strideH;
    p.stride_w = v.strideW;
    p.dilation_h = v.dilationFilterH;
    p.dilation_w = v.dilationFilterW;
    p.repeats = v.repeatTime;
    p.repeats_along_k = v.repeatMode == 0 ? 1 : 0;
    p.repeat_stride = 1;
    p.destination_stride = v.jumpStride;
    port::issue(isa::make_instruction(isa::kLoad3dV1, p, to, from));
}

void load3d(isa::Opcode opcode, const isa::Operand& to, const isa::Operand& from,
            const AscendC::LoadData3DParamsV2Pro& v) {
    if (v.enSmallK) {
        port::fail(isa::Rule::Unsupported, "leave enSmallK false", "LoadData has enSmallK, which no product supports");
    }
    const auto word = [&](unsigned index) { return static_cast<std::uint16_t>(v.extConfig >> (16 * index)); };
    const auto byte = [&](unsigned index) { return static_cast<std::uint8_t>(v.filterConfig >> (8 * index)); };
    isa::Load3dParams p = from_registers(v.fMatrixCtrl);
    p.k_extent = word(0);
    p.m_extent = word(1);
    p.k_start = word(2);
    p.m_start = word(3);
    p.channels = v.channelSize;
    p.stride_w = byte(0);
    p.stride_h = byte(1);
    p.filter_w = byte(2) + (v.filterSizeW ? 256 : 0);
    p.filter_h = byte(3) + (v.filterSizeH ? 256 : 0);
    p.dilation_w = byte(4);
    p.dilation_h = byte(5);
    p.transpose = v.enTranspose ? 1 : 0;
    if (const CubeRegisters& r = state<CubeRegisters>(); r.repeat_is_set) {
        p.repeats = r.repeats;
        p.repeats_along_k = r.repeat_mode;
        p.repeat_stride = r.repeat_stride * (r.repeat_mode == 1 ? port::instruction_set().load3d_k_stride_unit : 1);
        p.destination_stride = r.destination_stride;
    }
    port::issue(isa::make_instruction(opcode, p, to, from));
}

void fill_blocks(const isa::Operand& to, std::uint16_t repeats, std::uint16_t blocks, std::uint16_t gap,
                 std::uint64_t value) {
    port::issue(isa::make_instruction(isa::kFill,
                                      isa::FillParams{static_cast<std::uint32_t>(value), repeats, blocks, gap}, to));
}

void broadcast_to_cube(const isa::Operand& to, const isa::Operand& from, std::int32_t count, std::uint8_t length,
                       std::uint8_t source_gap, std::uint8_t destination_gap) {
    port::issue(isa::make_instruction(
        isa::kBroadcastToCube,
        isa::FillParams{0, static_cast<std::uint32_t>(count), length, destination_gap, source_gap}, to, from));
}

void mmad(isa::Opcode opcode, const isa::Operand& c, const isa::Operand& a, const isa::Operand& b,
          const isa::Operand& bias, const AscendC::MmadParams& p) {
    if (port::instruction_set().mmad_has_winograd &&
        (p.fmOffset != 0 || p.enSsparse || p.enWinogradA || p.enWinogradB)) {
        port::not_modelled("Mmad with fmOffset, enSsparse or Winograd");
    }
    const bool zeroed = p.cmatrixInitVal && !p.isBias;
    isa::MmadParams params{p.m,          p.n,
                           p.k,          zeroed ? isa::MmadStart::Zero : isa::MmadStart::Accumulate,
                           p.unitFlag,   p.kDirectionAlign,
                           p.disableGemv};
    isa::Operand row = bias;
    if (!bias.present() && p.cmatrixSource && !zeroed) {
        row = {0, 0, 0, Space::BT, c.type};
    }
    if (bias.present() && zeroed) {
        port::report(isa::Rule::Parameter, "set cmatrixInitVal to false",
                     "Mmad is given a bias, but cmatrixInitVal is true, which starts the result from zero");
    } else if (row.present()) {
        params.start =
            row.space == Space::L0C && row.address == c.address ? isa::MmadStart::Accumulate : isa::MmadStart::Bias;
    }
    isa::Instruction product = isa::make_instruction(opcode, params, c, a, b, row);
    if (opcode == isa::kMmad && a.type == DataType::Fp8E4M3 && b.type == a.type && control_bit(kHiFloatMmad)) {
        product.operands[1].type = product.operands[2].type = DataType::HiFloat8;
    }
    port::issue(product);
}

}  // namespace ascsim::api

namespace AscendC {

using ascsim::api::write_cube_register;

void SetFmatrix(std::uint16_t height, std::uint16_t width, const std::uint8_t pad_list[4], const FmatrixMode& mode) {
    write_cube_register("SetFmatrix").maps[mode == FmatrixMode::FMATRIX_RIGHT ? 1 : 0] = {
        height, width, {pad_list[0], pad_list[1], pad_list[2], pad_list[3]}};
}

void SetLoadDataBoundary(std::uint32_t boundary) { write_cube_register("SetLoadDataBoundary").boundary = boundary; }

void SetLoadDataRepeat(const LoadDataRepeatParam& params) {
    ascsim::api::set_repeat(write_cube_register("SetLoadDataRepeat"), params);
}

void SetLoadDataRepeatWithStride(const LoadDataRepeatParamWithStride& params) {
    ascsim::api::set_repeat(write_cube_register("SetLoadDataRepeatWithStride"), params);
}

void SetHF32Mode(bool enable) {
    const bool away = write_cube_register("SetHF32Mode").hf32_ties_away;
    if (enable && ascsim::port::platform_number("features.hf32") == 0) {
        ascsim::port::fail(ascsim::isa::Rule::Unsupported, "set features.hf32, or multiply in full float",
                           "this platform has no HF32");
    }
    ascsim::port::mode().hf32 = !enable ? 0 : away ? 2 : 1;
}

void SetHF32TransMode(bool nearest_zero) {
    write_cube_register("SetHF32TransMode").hf32_ties_away = nearest_zero;
    if (std::uint8_t& mode = ascsim::port::mode().hf32; mode != 0) {
        mode = nearest_zero ? 2 : 1;
    }
}

void AscendCUtils::SetOverflow(std::uint64_t keeps_infinities) {
    write_cube_register("SetOverflow");
    ascsim::port::mode().saturate_floats = keeps_infinities == 0;
}

void SetMMLayoutTransform(bool row_major) { write_cube_register("SetMMLayoutTransform").row_major = row_major; }

}  // namespace AscendC
