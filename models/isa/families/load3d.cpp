#include "models/isa/families/load3d.h"

#include <algorithm>

#include "models/isa/definition.h"
#include "models/isa/families/lane_maps.h"

namespace ascsim::isa {
namespace {

using namespace types;
using P = Load3dParams;

constexpr std::uint64_t kRowBytes = kFractalBytes / kFractalRows;

const Layout kLayout{"load3d",
                     {ASCSIM_FIELD(P, pad_value),
                      ASCSIM_FIELD(P, boundary),
                      ASCSIM_FIELD(P, m_start),
                      ASCSIM_FIELD(P, k_start),
                      ASCSIM_FIELD(P, channels),
                      ASCSIM_FIELD(P, m_extent),
                      ASCSIM_FIELD(P, k_extent),
                      ASCSIM_FIELD(P, height),
                      ASCSIM_FIELD(P, width),
                      ASCSIM_FIELD(P, filter_h),
                      ASCSIM_FIELD(P, filter_w),
                      ASCSIM_FIELD(P, repeat_stride),
                      ASCSIM_FIELD(P, destination_stride),
                      ASCSIM_FIELD(P, pad_left),
                      ASCSIM_FIELD(P, pad_right),
                      ASCSIM_FIELD(P, pad_top),
                      ASCSIM_FIELD(P, pad_bottom),
                      ASCSIM_FIELD(P, stride_h),
                      ASCSIM_FIELD(P, stride_w),
                      ASCSIM_FIELD(P, dilation_h),
                      ASCSIM_FIELD(P, dilation_w),
                      ASCSIM_FIELD(P, repeats),
                      ASCSIM_FIELD(P, repeats_along_k),
                      ASCSIM_FIELD(P, transpose)}};

std::uint64_t windows(std::uint64_t padded, std::uint64_t filter, std::uint64_t dilation, std::uint64_t stride) {
    const std::uint64_t reach = (filter - 1) * dilation + 1;
    return filter == 0 || reach > padded ? 0 : (padded - reach) / std::max<std::uint64_t>(stride, 1) + 1;
}

bool check(const Instruction& in, const ChipSpec& spec, const Load3dShape& s, Description& d) {
    const P& p = s.params;
    if (!d.require_range("l1H", p.height, 0, 32767) || !d.require_range("l1W", p.width, 0, 32767) ||
        !d.require_range("strideW", p.stride_w, 0, 63) || !d.require_range("strideH", p.stride_h, 0, 63) ||
        !d.require_range("filterW", p.filter_w, 0, 511) || !d.require_range("filterH", p.filter_h, 0, 511) ||
        (in.opcode != kLoad3dV1 && !d.require_range("mStartPt", p.m_start, 0, 32767)) ||
        (p.boundary != 0 && !d.require_range("the boundary", p.boundary, 1024, UINT32_MAX))) {
        return false;
    }
    const std::string type = name_of(in.operands[0].type);
    if (p.k_start % s.c0 != 0) {
        d.refuse(Rule::Parameter, "has kStartPt = " + std::to_string(p.k_start) + " for " + type,
                 "make kStartPt a multiple of " + std::to_string(s.c0));
    } else if (s.last_channels % (s.bits == 4 ? 8 : 4) != 0 || (s.last_channels & (s.last_channels - 1)) != 0) {
        d.refuse(Rule::Parameter, "has channelSize = " + std::to_string(p.channels) + " for " + type,
                 "round channelSize up to a multiple of " + std::to_string(s.c0));
    } else if (p.boundary % kRowBytes != 0) {
        d.refuse(Rule::Parameter, "wraps at L1 address " + std::to_string(p.boundary),
                 "give SetLoadDataBoundary a multiple of 32 bytes");
    } else if (p.boundary != 0 && in.operands[1].address >= p.boundary) {
        d.refuse(Rule::Parameter, "starts beyond L1 address " + std::to_string(p.boundary) + ", where it wraps",
                 "raise the boundary, or clear it with SetLoadDataBoundary(0)");
    } else if (s.transposes && s.bits <= 8 && !instruction_set(spec).load3d_transposes_bytes) {
        d.refuse(Rule::Unsupported, "cannot transpose " + type + " on " + spec.name + ", and a load to L0B always does",
                 "use LoadDataWithTranspose");
    }
    return !d.refused();
}

// The pixels of a plane that rows [first, end) of the matrix draw on.
Interval pixels_of(const Load3dShape& s, std::uint64_t first, std::uint64_t end) {
    const P& p = s.params;
    end = std::min(end, s.out_height * s.out_width);
    if (first >= end || s.pointwise) {
        return {first, end};
    }
    const auto clamped = [&](std::uint64_t line) {
        return std::min<std::uint64_t>(line - std::min<std::uint64_t>(line, p.pad_top), p.height) * p.width;
    };
    return {clamped(first / s.out_width * p.stride_h),
            clamped((end - 1) / s.out_width * p.stride_h + (p.filter_h - 1ULL) * p.dilation_h + 1)};
}

void read_source(const Instruction& in, const Load3dShape& s, const Region& region, Description& d) {
    const std::uint64_t address = in.operands[1].address;
    if (s.params.boundary != 0 && !region.empty() && address + region.hull().end > s.params.boundary) {
        d.accesses.push_back({{0, s.params.boundary}, Space::L1, AccessKind::Read, 1, Access::kPadding});
    } else {
        d.read(in, 1, region, Access::kPadding);
    }
}

void describe_load3d(const Instruction& in, const ChipSpec& spec, Description& d) {
    const Load3dShape s(in, spec);
    const P& p = s.params;
    if (!d.require_space(in, 0, {Space::L0A, Space::L0B}) || !d.require_space(in, 1, {Space::L1}) ||
        !check(in, spec, s, d)) {
        return;
    }
    d.transfer(in);
    if (s.rows * s.columns * s.taps * p.height * p.width * p.channels == 0) {
        return;
    }
    if (s.out_height * s.out_width == 0) {
        d.refuse(Rule::Parameter, "has a filter that is larger than its padded feature map",
                 "check l1H, l1W, padList, the filter and its dilation");
        return;
    }
    if (in.opcode == kLoad3dStrided && p.destination_stride == 0 && s.to_columns > 1) {
        d.object(Rule::Parameter, "has no dstStride", "call SetLoadDataRepeatWithStride first");
    }
    d.work.bytes = s.to_rows * s.to_columns * kFractalBytes;
    for (std::uint64_t repeat = 0; repeat < p.repeats; ++repeat) {
        const std::uint64_t m = s.first_m(p.repeats_along_k != 0 ? 0 : repeat * s.repeat_rows);
        const std::uint64_t k1 = s.k1(p.repeats_along_k != 0 ? repeat * s.repeat_columns : 0);
        const Interval pixels = pixels_of(s, m, m + s.repeat_rows * kFractalRows);
        const std::uint64_t count = pixels.empty() ? 0 : pixels.end - pixels.begin;
        const std::uint64_t first = k1 / s.taps;
        const std::uint64_t end = ceil_div(k1 + s.repeat_columns, s.taps);
        if (first < s.whole_planes) {
            read_source(in, s,
                        {s.plane(first) + pixels.begin * kRowBytes,
                         count * kRowBytes,
                         {{std::min(end, s.whole_planes) - first, s.plane(1)}}},
                        d);
        }
        if (end > s.whole_planes) {
            const std::uint64_t pixel_bytes = s.last_channels * s.bits / 8;
            read_source(in, s, {s.plane(s.whole_planes) + pixels.begin * pixel_bytes, count * pixel_bytes}, d);
        }
    }
    d.write(in, 0,
            {0,
             kFractalBytes,
             {{s.to_rows, s.to_row_stride * kFractalBytes}, {s.to_columns, s.to_column_stride * kFractalBytes}}},
            Access::kPadding);
}

constexpr TypeSet kOld = kS8 | kU8 | kF16;
constexpr TypeSet kNew = kOld | kBf16 | kS32 | kU32 | kF32;

const Registration kRegistration{{
    {kLoad3dV1,
     "LoadData",
     Engine::Transfer,
     {kOld, kOld},
     &kLayout,
     describe_load3d,
     Overlap::Forbidden,
     load3d_lanes},
    {kLoad3dV2,
     "LoadData",
     Engine::Transfer,
     {0, kOld | kS4, kNew | kS4, kNew | kS4, kNew | kFloat8},
     &kLayout,
     describe_load3d,
     Overlap::Forbidden,
     load3d_lanes},
    {kLoad3dStrided,
     "LoadDataWithStride",
     Engine::Transfer,
     {0, 0, 0, 0, kNew | kFloat8},
     &kLayout,
     describe_load3d,
     Overlap::Forbidden,
     load3d_lanes},
}};

}  // namespace

Load3dShape::Load3dShape(const Instruction& instruction, const ChipSpec& spec)
    : params(instruction.params<P>()),
      bits(bits_of(instruction.operands[0].type)),
      transposes(params.transpose != 0 || instruction.operands[0].space == Space::L0B),
      pointwise(params.filter_h == 1 && params.filter_w == 1 && params.stride_h == 1 && params.stride_w == 1 &&
                (params.pad_left | params.pad_right | params.pad_top | params.pad_bottom) == 0),
      c0(8 * kRowBytes / bits),
      whole_planes(params.channels / c0),
      last_channels(params.channels % c0),
      taps(std::uint64_t{params.filter_h} * params.filter_w),
      out_height(windows(params.height + params.pad_top + params.pad_bottom, params.filter_h, params.dilation_h,
                         params.stride_h)),
      out_width(windows(params.width + params.pad_left + params.pad_right, params.filter_w, params.dilation_w,
                        params.stride_w)),
      repeat_rows(ceil_div(params.m_extent, kFractalRows)),
      repeat_columns(ceil_div(params.k_extent, c0)),
      rows(repeat_rows * (params.repeats_along_k != 0 ? 1 : params.repeats)),
      columns(repeat_columns * (params.repeats_along_k != 0 ? params.repeats : 1)),
      to_rows(transposes ? ceil_div(columns * c0, kFractalRows) : rows),
      to_columns(transposes ? ceil_div(rows * kFractalRows, c0) : columns),
      to_row_stride(to_columns),
      to_column_stride(1) {
    const bool right = instruction.operands[0].space == Space::L0B;
    if (instruction.opcode == kLoad3dV1) {
        to_row_stride = to_column_stride = params.destination_stride;
    } else if (right || spec.cube.left_is_nz) {
        if (transposes && params.repeats == 1) {
            to_columns = ceil_div(params.m_extent, c0);
        }
        to_row_stride = 1;
        to_column_stride = spec.cube.left_is_nz && params.destination_stride != 0 ? params.destination_stride : to_rows;
    }
}

}  // namespace ascsim::isa
