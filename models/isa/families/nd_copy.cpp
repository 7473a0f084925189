#include "models/isa/families/nd_copy.h"

#include <algorithm>

#include "models/isa/families/lane_maps.h"
#include "models/isa/families/nz_layout.h"

namespace ascsim::isa {
namespace {

#define ASCSIM_DIMENSION(i)                                                              \
    Field{"source_stride" #i, offsetof(NdDmaParams, source_stride[i]), 8},               \
        Field{"destination_stride" #i, offsetof(NdDmaParams, destination_stride[i]), 4}, \
        Field{"size" #i, offsetof(NdDmaParams, size[i]), 4},                             \
        Field{"left_padding" #i, offsetof(NdDmaParams, left_padding[i]), 1},             \
        Field{"right_padding" #i, offsetof(NdDmaParams, right_padding[i]), 1}

const Layout kNdDmaLayout = [] {
    Layout layout{"nd_dma",
                  {ASCSIM_FIELD(NdDmaParams, pad_value), ASCSIM_DIMENSION(0), ASCSIM_DIMENSION(1), ASCSIM_DIMENSION(2),
                   ASCSIM_DIMENSION(3), ASCSIM_DIMENSION(4), ASCSIM_FIELD(NdDmaParams, repeats_edges)}};
    std::sort(layout.fields.begin(), layout.fields.end(),
              [](const Field& a, const Field& b) { return a.offset < b.offset; });
    return layout;
}();

void describe_dn_to_nz(const Instruction& in, const ChipSpec& spec, Description& d) {
    const NzLayout nz(in);
    const NdToNzParams& p = nz.params;
    d.transfer(in);
    if (d.require_space(in, 0, {Space::L1}) && nz.describe(in, spec, d)) {
        d.read(in, 1,
               {0,
                p.rows * nz.element,
                {{p.columns, p.source_row_stride * nz.element}, {p.matrices, p.source_matrix_stride * nz.element}}});
    }
}

// A region has three axes, so the two widest may have to be walked.
void access_box(const Instruction& in, Description& d, std::uint8_t operand, std::array<Axis, kNdDmaRank> axes) {
    std::uint64_t run = copied_bytes(in.operands[0].type);
    const auto key = [](const Axis& axis) { return axis.count == 1 || axis.stride == 0 ? UINT64_MAX : axis.stride; };
    const auto sort = [&] {
        std::sort(axes.begin(), axes.end(), [&](const Axis& a, const Axis& b) { return key(a) < key(b); });
    };
    sort();
    for (Axis& axis : axes) {
        if (axis.stride == 0 || axis.stride == run) {
            run += (axis.count - 1) * axis.stride;
            axis = {};
        }
    }
    sort();
    for (std::uint64_t j = 0; j < axes[4].count; ++j) {
        for (std::uint64_t i = 0; i < axes[3].count; ++i) {
            d.access(in, operand, operand == 0 ? AccessKind::Write : AccessKind::Read,
                     {j * axes[4].stride + i * axes[3].stride, run, {axes[0], axes[1], axes[2]}});
        }
    }
}

// Where the strides ascend, each loop must step over all that the loops inside it write.
void require_nested(const std::array<Axis, kNdDmaRank>& axes, std::uint64_t element, Description& d) {
    std::uint64_t span = element;
    std::uint64_t previous = 0;
    bool nested = true;
    for (const Axis& axis : axes) {
        if (axis.count > 1 && axis.stride < previous) {
            return;
        }
        if (axis.count > 1) {
            nested = nested && axis.stride >= span;
            previous = axis.stride;
            span += (axis.count - 1) * axis.stride;
        }
    }
    if (!nested) {
        d.object(Rule::Overlap, "has loops that interleave or overlap in its destination",
                 "make each loopDstStride at least the extent of the loops inside it, padding included");
    }
}

void describe_nd_dma(const Instruction& in, const ChipSpec& spec, Description& d) {
    constexpr std::int64_t kMax20 = (1 << 20) - 1;
    const auto p = in.params<NdDmaParams>();
    const std::uint64_t element = copied_bytes(in.operands[0].type);
    if (!d.require_space(in, 0, {Space::UB}) || !d.require_space(in, 1, {Space::GM})) {
        return;
    }
    std::array<Axis, kNdDmaRank> to;
    std::array<Axis, kNdDmaRank> from;
    std::uint64_t bytes = element;
    for (unsigned i = 0; i < kNdDmaRank; ++i) {
        if (!d.require_range("loopSize", p.size[i], 1, kMax20) ||
            !d.require_range("loopDstStride", p.destination_stride[i], 0, kMax20) ||
            !d.require_range("loopSrcStride", static_cast<std::int64_t>(p.source_stride[i]), 0, (1LL << 40) - 1)) {
            return;
        }
        to[i] = {p.padded_size(i), p.destination_stride[i] * element};
        from[i] = {p.size[i], p.source_stride[i] * element};
        bytes *= to[i].count;
        if (bytes > spec.size_of(Space::UB)) {
            d.refuse(Rule::Bounds, "writes more bytes than UB holds", "check loopSize and the padding");
            return;
        }
    }
    if (element == 8 && (p.repeats_edges != 0 || p.pad_value != 0)) {
        d.object(Rule::Parameter, "can pad 64-bit elements only with zeros",
                 "set constantValue to 0 and isNearestValueMode to false");
    }
    require_nested(to, element, d);
    d.transfer(in, bytes);
    access_box(in, d, 1, from);
    access_box(in, d, 0, to);
}

const Registration kRegistration{{
    {kCopyDnToNz,
     "DataCopy (DN to NZ)",
     Engine::Transfer,
     {0, 0, 0, 0, kUpTo32Bits},
     &kNdToNzLayout,
     describe_dn_to_nz,
     Overlap::Forbidden,
     dn_to_nz_lanes},
    {kNdDma, "DataCopy (NDDMA)", Engine::Transfer, everywhere(types::kAny, Feature::NdDma), &kNdDmaLayout,
     describe_nd_dma, Overlap::Forbidden, nd_dma_lanes},
}};

}  // namespace
}  // namespace ascsim::isa
