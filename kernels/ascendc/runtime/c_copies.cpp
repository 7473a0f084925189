// The C API's copies whose arguments count other units than the basic API's.
#include <cinttypes>

#include "c_api/runtime.h"
#include "kernel_vector_issue.h"
#include "kernels/ascendc/runtime/copy_registers.h"
#include "kernels/ascendc/runtime/cube_registers.h"
#include "models/isa/families/nz_layout.h"
#include "models/isa/families/run_copy.h"

namespace ascsim::api::c {
namespace {

constexpr std::uint64_t kBlock = 32;
constexpr std::uint32_t kMostBursts = 4095;
constexpr std::uint8_t kLastWideningMode = 5, kLastMode = 8;
constexpr std::int64_t kMax20 = (1 << 20) - 1, kMax21 = (1 << 21) - 1;

struct Registers {
    bool l1_loops_are_set;
    AscendC::LoopModeParams l1_loops;
    AscendC::NdDmaLoopInfo<isa::kNdDmaRank> dimensions;
    std::uint64_t dimension_value;
};

AscendC::LoopModeParams loops_of(Route route) {
    if (route != Route::kIntoL1) {
        return loop_mode(static_cast<AscendC::DataCopyMVType>(route));
    }
    return state<Registers>().l1_loops_are_set ? state<Registers>().l1_loops : AscendC::LoopModeParams(1, 1);
}

void set_loops(Route route, const AscendC::LoopModeParams& loops) {
    if (route != Route::kIntoL1) {
        return AscendC::SetLoopModePara(loops, static_cast<AscendC::DataCopyMVType>(route));
    }
    port::spend(port::Cost::RegisterWrite);
    state<Registers>().l1_loops_are_set = true;
    state<Registers>().l1_loops = loops;
}

std::uint64_t repeated(std::uint64_t bits, std::uint64_t element) {
    bits &= UINT64_MAX >> (64 - 8 * element);
    for (std::uint64_t width = 8 * element; width < 64; width *= 2) {
        bits |= bits << width;
    }
    return bits;
}

void issue_runs(const isa::Operand& to, const isa::Operand& from, const isa::RunParams& runs) {
    const bool accumulates = to.space == Space::GM && port::mode().atomic != isa::AtomicOp::None;
    if (runs.count[0] > 1 && runs.destination_stride[0] < runs.bytes && !accumulates && port::is_checked()) {
        port::warn(isa::Rule::Overlap, "a stride is no gap: it runs from the start of one burst to that of the next",
                   "the destination's stride is shorter than a burst, so the bursts overwrite each other");
    }
    port::issue(isa::make_instruction(isa::kCopyRuns, runs, to, from));
}

// Bursts that DataCopyPad cannot state.
void issue_irregular(const isa::Operand& to, const isa::Operand& from, const Bursts& b,
                     const AscendC::LoopModeParams& loops, std::uint64_t pad_value) {
    const std::uint64_t element = isa::copied_bytes(to.type);
    const std::uint64_t left = checked("this copy", "left padding in bytes", b.left_padding * element, kBlock);
    const std::uint64_t right = checked("this copy", "right padding in bytes", b.right_padding * element, kBlock);
    const bool packed = b.count > 1 && b.destination_stride % kBlock != 0;
    const std::uint64_t rest = packed ? right : round_up(left + b.bytes + right, kBlock) - left - b.bytes;
    issue_runs(to, from,
               {{b.source_stride, loops.loop1SrcStride, loops.loop2SrcStride},
                {b.destination_stride, loops.loop1DstStride, loops.loop2DstStride},
                repeated(pad_value, element),
                {b.count, loops.loop1Size, loops.loop2Size},
                b.bytes,
                static_cast<std::uint8_t>(left),
                static_cast<std::uint8_t>(rest),
                !b.pads_with_value});
}

std::uint64_t elements_in(const char* name, std::uint64_t bytes, std::uint64_t element) {
    if (bytes % element != 0) {
        port::report(isa::Rule::Parameter, "give it in bytes, not in elements",
                     "this copy has %s = %" PRIu64 ", which splits an element of %" PRIu64 " bytes", name, bytes,
                     element);
    }
    return bytes / element;
}

void copy_blocks(const isa::Operand& to, const isa::Operand& from, std::uint32_t count, std::uint32_t blocks,
                 std::uint64_t source_stride, std::uint64_t destination_stride) {
    const auto gap = [&](std::uint64_t stride) { return count <= 1 ? 0 : stride - blocks; };
    if (count <= kMostBursts && (blocks | gap(source_stride) | gap(destination_stride)) <= UINT16_MAX) {
        copy(to, from, AscendC::DataCopyParams(count, blocks, gap(source_stride), gap(destination_stride)));
    } else {
        const auto bytes = static_cast<std::uint32_t>(checked("asc_copy_gm2l1", "len_burst", blocks, kMax20) * kBlock);
        issue_runs(to, from, {{source_stride * kBlock}, {destination_stride * kBlock}, 0, {count, 1, 1}, bytes});
    }
}

}  // namespace

void copy_bursts(const isa::Operand& to, const isa::Operand& from, const Bursts& b) {
    const bool outward = to.space == Space::GM;
    const bool to_l1 = to.space == Space::L1;
    const AscendC::LoopModeParams loops = loops_of(outward ? Route::kOutOfUb : to_l1 ? Route::kIntoL1 : Route::kIntoUb);
    const std::uint64_t pad_value = to_l1 ? read(Word::kL1Padding) : copy_pad_value();
    const std::uint64_t padding = (b.left_padding + b.right_padding) * isa::copied_bytes(to.type);
    const std::uint64_t padded = round_up(b.bytes + padding, kBlock);
    const bool single = b.count <= 1;
    const std::uint64_t local_stride = single ? padded : outward ? b.source_stride : b.destination_stride;
    const std::uint64_t global_stride = single ? b.bytes : outward ? b.destination_stride : b.source_stride;
    const bool compact = local_stride == b.bytes && local_stride != padded;
    if (!compact && local_stride % kBlock != 0) {
        port::report(isa::Rule::Alignment, "make it len_burst, or a multiple of 32 bytes",
                     "this copy has a stride of %" PRIu64 " bytes in %s", local_stride, to_l1 ? "L1" : "UB");
    }
    if ((!compact && (local_stride < padded || local_stride % kBlock != 0)) || (outward && global_stride < b.bytes) ||
        (to_l1 && b.count > kMostBursts) || (padding != 0 && !compact && !b.pads_with_value)) {
        return issue_irregular(to, from, b, loops, pad_value);
    }
    const auto local_gap = static_cast<std::int64_t>(compact ? 0 : (local_stride - padded) / kBlock);
    const auto global_gap = static_cast<std::int64_t>(global_stride - b.bytes);
    port::issue(isa::make_instruction(
        isa::kCopyPad,
        isa::CopyParams{b.bytes, outward ? local_gap : global_gap, outward ? global_gap : local_gap, pad_value, b.count,
                        b.left_padding, b.right_padding, b.pads_with_value, compact, loops.loop1Size, loops.loop2Size,
                        loops.loop1SrcStride, loops.loop1DstStride, loops.loop2SrcStride, loops.loop2DstStride},
        to, from));
}

void copy_channels(const isa::Operand& to, const isa::Operand& from, std::uint8_t mode, std::uint32_t count,
                   std::uint32_t blocks, std::uint64_t source_stride, std::uint64_t destination_stride) {
    if (checked("asc_copy_gm2l1", "pad_func_mode", mode, kLastMode) == 0) {
        return copy_blocks(to, from, count, blocks, source_stride, destination_stride);
    }
    if (mode > kLastWideningMode) {
        const std::uint32_t channel = 4U << (mode - kLastWideningMode - 1U);
        return issue_runs(to, from,
                          {{kBlock, source_stride * kBlock},
                           {channel, std::uint64_t{channel} * blocks},
                           0,
                           {blocks, count, 1},
                           channel});
    }
    if (blocks != 1) {
        port::fail(isa::Rule::Parameter, "set len_burst to 1, and count the blocks with n_burst",
                   "asc_copy_gm2l1 pads each burst to one block, but has len_burst = %u", blocks);
    }
    const std::uint32_t channel = 1U << (mode - 1U);
    const std::uint64_t pattern = repeated(state<CubeRegisters>().pad_value, channel == 1 ? 1 : 2);
    issue_runs(to, from,
               {{channel},
                {destination_stride * kBlock},
                pattern,
                {count, 1, 1},
                channel,
                0,
                static_cast<std::uint8_t>(kBlock - channel)});
}

void copy_channel_bytes(const isa::Operand& to, const isa::Operand& from, std::uint8_t mode, std::uint32_t bytes) {
    if (bytes % kBlock != 0) {
        port::report(isa::Rule::Parameter, "make the size a multiple of 32 bytes",
                     "asc_copy_gm2l1_pad%u has size = %u, of which it moves whole blocks", mode, bytes);
    }
    copy_channels(to, from, mode, bytes / kBlock, 1, 1, 1);
}

void set_loop_sizes(Route route, std::uint64_t inner, std::uint64_t outer) {
    AscendC::LoopModeParams loops = loops_of(route);
    loops.loop1Size = checked("this call", "loop1_size", static_cast<std::int64_t>(inner), kMax21);
    loops.loop2Size = checked("this call", "loop2_size", static_cast<std::int64_t>(outer), kMax21);
    set_loops(route, loops);
}

void set_loop_strides(Route route, bool outer, std::uint64_t source, std::uint64_t destination) {
    AscendC::LoopModeParams loops = loops_of(route);
    (outer ? loops.loop2SrcStride : loops.loop1SrcStride) = source;
    (outer ? loops.loop2DstStride : loops.loop1DstStride) = destination;
    set_loops(route, loops);
}

void set_dimension_strides(unsigned dimension, std::uint64_t destination, std::uint64_t source) {
    port::spend(port::Cost::RegisterWrite);
    auto& dimensions = state<Registers>().dimensions;
    dimensions.loopDstStride[dimension] =
        checked("this call", "dst_stride", static_cast<std::int64_t>(destination), kMax20);
    dimensions.loopSrcStride[dimension] = source;
}

void set_dimension_padding(std::uint64_t counts) {
    port::spend(port::Cost::RegisterWrite);
    for (unsigned i = 1; i < isa::kNdDmaRank; ++i, counts >>= 16U) {
        state<Registers>().dimensions.loopLpSize[i] = counts & 0xffU;
        state<Registers>().dimensions.loopRpSize[i] = counts >> 8U & 0xffU;
    }
}

void set_dimension_value(std::uint64_t bits) {
    port::spend(port::Cost::RegisterWrite);
    state<Registers>().dimension_value = bits;
}

void copy_dimensions(const isa::Operand& to, const isa::Operand& from, const std::uint32_t (&sizes)[5],
                     std::uint8_t left, std::uint8_t right, bool pads_with_value) {
    auto dimensions = state<Registers>().dimensions;
    std::copy_n(sizes, isa::kNdDmaRank, dimensions.loopSize);
    dimensions.loopLpSize[0] = left;
    dimensions.loopRpSize[0] = right;
    copy(to, from, dimensions, state<Registers>().dimension_value, !pads_with_value);
}

void copy_matrices(const isa::Operand& to, const isa::Operand& from, const Matrices& m) {
    if (!is_written(Word::kNzLayout)) {
        port::fail(isa::Rule::Parameter, "call asc_set_gm2l1_nz_para first",
                   "this copy makes NZ, but the number of matrices and their strides in L1 are not set");
    }
    const auto field = [](unsigned i) { return static_cast<std::uint16_t>(read(Word::kNzLayout) >> (16 * i)); };
    const std::uint64_t element = isa::copied_bytes(to.type);
    const isa::NdToNzParams params{field(0) > 1 ? elements_in("loop4_src_stride", m.matrix_stride, element) : 0,
                                   elements_in("loop1_src_stride", m.line_stride, element),
                                   field(0),
                                   m.rows,
                                   m.columns,
                                   field(2),
                                   field(1),
                                   static_cast<std::uint32_t>(field(3) * kBlock / element),
                                   m.small_c0 && m.columns <= 4};
    port::issue(isa::make_instruction(m.column_major ? isa::Opcode{isa::kCopyDnToNz} : isa::Opcode{isa::kCopyNdToNz},
                                      params, to, from));
}

// The instruction's strides run from start to start.
void copy_scales(const isa::Operand& to, const isa::Operand& from, std::uint16_t count, std::uint16_t length,
                 std::uint16_t source_gap, std::uint16_t destination_gap) {
    const auto blocks = static_cast<std::int64_t>(length * port::instruction_set().scale_unit_bytes / kBlock);
    port::issue(isa::make_instruction(
        isa::kCopyScales, isa::CopyParams{length, blocks + source_gap, length + destination_gap, 0, count}, to, from));
}

}  // namespace ascsim::api::c
