// The vector calls whose arguments need more than repeat_form or count_form to become an instruction.
#include <algorithm>

#include "kernel_operator_vec_cmpsel_intf.h"
#include "kernel_operator_vec_gather_intf.h"
#include "kernel_operator_vec_rearrange_intf.h"
#include "kernel_operator_vec_reduce_intf.h"
#include "kernel_operator_vec_sort_intf.h"

namespace ascsim::api {
namespace {

using isa::kBlockBytes;
using isa::kRepeatBytes;

// The 3xxx instruction sets build these calls from register operations, which all take a mask.
bool is_register_based() { return port::instruction_set().masks_every_call; }

std::uint32_t lanes_of(DataType type) { return 8 * kRepeatBytes / std::max(8U, bits_of(type)); }

// The call with one operand only, so that its type alone decides the shape of a repeat.
VectorCall shaped_by(const VectorCall& call, std::size_t operand) {
    VectorCall shape{call.opcode, {}, call.scalar, call.variant};
    shape.operands[operand] = call.operands[operand];
    return shape;
}

void issue_total(const TotalReduction& reduction, isa::VectorParams params, bool count_form) {
    const auto kind = static_cast<isa::Reduction>(reduction.opcode - isa::kReduceSum);
    isa::ReduceVariant variant{kind, reduction.with_index ? isa::ReduceOutput::ValueIndex : isa::ReduceOutput::Value};
    const std::uint64_t bytes = bytes_of(reduction.src.type, params.mask[0]);
    const bool is_sum = kind == isa::Reduction::Sum;
    if (is_sum && count_form && port::instruction_set().reduces_in_sequence) {
        variant.order = isa::SumOrder::Sequence;
    } else if (is_sum && params.counter && port::instruction_set().reduces_in_registers && bytes >= 256 &&
               bytes <= 1024) {
        variant.order = isa::SumOrder::LanesFirst;
    }
    params.variant = variant.packed();
    const bool uses_scratch = !port::instruction_set().reduces_in_registers && variant.order == isa::SumOrder::Tree;
    issue_vector({reduction.opcode,
                  {reduction.dst,
                   reduction.src,
                   uses_scratch ? reduction.scratch : isa::Operand{},
                   {},
                   isa::special_register(is_sum ? isa::kLastSum : isa::kLastExtremum)}},
                 params);
}

}  // namespace

void issue_compare(const VectorCall& call, std::int64_t count) {
    const std::int64_t rest = is_register_based() ? 0 : count % lanes_of(call.operands[1].type);
    if (rest != 0) {
        port::report(isa::Rule::Parameter, "round the count up to whole repeats of 256 bytes",
                     "a comparison of %lld elements leaves out the last %lld, which do not fill 256 bytes",
                     static_cast<long long>(count), static_cast<long long>(rest));
    }
    // A comparison that takes whole repeats leaves the mask register alone.
    issue_vector(call, is_register_based() ? count_form(call, count) : first_elements(call, count - rest));
}

void issue_compare(const VectorCall& call, const Mask* mask, std::uint32_t repeats, const Strides& strides) {
    if (is_register_based()) {
        issue_vector(call, mask, repeats, strides);
        return;
    }
    // Here a comparison takes whole repeats, whatever the mask says.
    isa::VectorParams params = repeat_form(call, in_counter_mode() ? mask : nullptr, repeats, strides);
    if (!params.counter) {
        params.mask[0] = params.mask[1] = UINT64_MAX;
    }
    issue_vector(call, params);
}

void issue_select(const VectorCall& call, const Mask& mask, bool set_mask, std::uint32_t repeats,
                  const Strides& strides) {
    if (!set_mask && mask.bitwise == nullptr && mask.words[0] == AscendC::MASK_PLACEHOLDER) {
        port::report(isa::Rule::Parameter, "pass the mask, or use the Select that has no mask argument",
                     "Select ignores isSetMask, so MASK_PLACEHOLDER enables no element");
    }
    issue_vector(call, &mask, repeats, strides);
}

void reduce_parts(isa::Opcode opcode, AscendC::ReduceType type, const isa::Operand& dst, const isa::Operand& src,
                  const Mask* mask, const ReduceSteps& steps, AscendC::ReduceOrder order) {
    const isa::ReduceVariant variant{static_cast<isa::Reduction>(type), static_cast<isa::ReduceOutput>(order)};
    VectorCall call{opcode, {dst, src}, 0, variant.packed()};
    if (opcode == isa::kReduceRepeat && type != AscendC::ReduceType::SUM) {
        call.operands[isa::kSideOperand] = isa::special_register(isa::kLastExtremum);
    }
    const auto stride = [](const char* name, std::int32_t value) {
        return checked("a reduction", name, value, UINT16_MAX);
    };
    isa::VectorParams params =
        repeat_form(shaped_by(call, 1), mask, steps.repeats,
                    {1, stride("srcBlkStride", steps.src_block), stride("srcRepStride", steps.src_repeat)});
    const std::uint32_t results = opcode == isa::kReduceRepeat  ? 1
                                  : opcode == isa::kReduceBlock ? 8
                                                                : lanes_of(src.type) / 2;
    params.repeat_stride[0] = stride("dstRepStride", steps.dst_repeat) * results * variant.bytes(dst.type);
    issue_vector(call, params);
}

void reduce_total(const TotalReduction& reduction, std::int32_t count, bool set_mask) {
    const VectorCall shape{reduction.opcode, {{}, reduction.src}};
    issue_total(reduction,
                set_mask || !port::instruction_set().reduces_in_sequence ? count_form(shape, count)
                                                                         : repeat_form(shape, nullptr, 1, {1, 1, 8}),
                true);
}

void reduce_total(const TotalReduction& reduction, const Mask& mask, std::int32_t repeats, std::int32_t src_repeat) {
    const Strides strides(1, 1, checked("a reduction", "srcRepStride", src_repeat, UINT16_MAX));
    issue_total(reduction, repeat_form({reduction.opcode, {{}, reduction.src}}, &mask, repeats, strides), false);
}

void issue_by_offsets(const VectorCall& call, std::int64_t count) {
    issue_vector(call, count_form(shaped_by(call, call.opcode == isa::kGather ? 0 : 1), count));
}

void issue_by_offsets(const VectorCall& call, const Mask& mask, std::uint32_t repeats, const Strides& strides) {
    issue_vector(call, repeat_form(shaped_by(call, 0), &mask, repeats, strides));
}

void gather_blocks(const VectorCall& call, std::uint32_t repeats, const AscendC::GatherRepeatParams& strides) {
    issue_vector(call, nullptr, repeats, {0, std::max<std::uint32_t>(1, strides.dstBlkStride), strides.dstRepStride});
}

void interpolate(VectorCall call, const Mask& mask, std::uint32_t rows, std::uint32_t block_stride,
                 std::uint32_t row_elements) {
    isa::VectorParams params = repeat_form(shaped_by(call, 0), &mask, rows, {0, block_stride, 0});
    params.repeat_stride[0] = row_elements * sizeof(half);
    if (is_register_based()) {
        call.operands[isa::kSideOperand] = {};
    }
    issue_vector(call, params);
}

std::uint64_t issue_gather_mask(const VectorCall& call, bool counts, std::uint32_t count,
                                const AscendC::GatherMaskParams& params) {
    const std::uint32_t lanes = lanes_of(call.operands[0].type);
    isa::GatherMaskFields fields{params.repeatTimes,
                                 counts ? count : lanes,
                                 counts ? count : lanes,
                                 params.src0BlockStride * kBlockBytes,
                                 params.src0RepeatStride * kBlockBytes,
                                 params.src1RepeatStride * kBlockBytes,
                                 call.variant};
    if (counts && port::instruction_set().gather_mask_counts_all_repeats) {
        // Here the count is of all repeats together.
        fields.rows = static_cast<std::uint32_t>(ceil_div(count, lanes));
        fields.row_lanes = lanes;
        fields.last_row_lanes = (count - 1) % lanes + 1;
    }
    port::issue(isa::make_instruction(call.opcode, fields, call.operands[0], call.operands[1], call.operands[2],
                                      isa::Operand{}, call.operands[isa::kSideOperand]));
    return fields.kept();
}

std::uint64_t gather_mask(VectorCall call, bool counts, std::uint32_t count, const AscendC::GatherMaskParams& params) {
    if (counts || in_counter_mode()) {
        count_form(call, 0);
    }
    const bool built_in = call.operands[2].type == DataType::None;
    const isa::Operand counter = built_in ? isa::Operand{} : isa::special_register(isa::kSelectedCount);
    call.operands[isa::kSideOperand] = counter;
    std::uint64_t kept = issue_gather_mask(call, counts, count, params);
    if (!built_in) {
        read_register(counter, &kept, sizeof kept);
    }
    return kept;
}

void copy_repeats(const isa::Operand& dst, const isa::Operand& src, const Mask* mask, std::uint32_t repeats,
                  const AscendC::CopyRepeatParams& strides) {
    VectorCall call{isa::kVectorCopy, {dst, src}};
    Strides steps(0, strides.dstStride, checked("Copy", "dstRepeatSize", strides.dstRepeatSize, 4095));
    steps.block[1] = strides.srcStride;
    steps.repeat[1] = checked("Copy", "srcRepeatSize", strides.srcRepeatSize, 4095);
    isa::VectorParams params = repeat_form(call, mask, repeats, steps);
    // A repeat of narrow elements has more lanes than the mask register has bits.
    const bool beyond_mask = bits_of(dst.type) <= 8 && mask != nullptr && mask->bitwise == nullptr;
    if (beyond_mask && !params.counter) {
        params.mask[0] = std::min<std::uint64_t>(mask->words[0], 8 * kRepeatBytes / bits_of(dst.type));
    }
    call.opcode = params.counter || beyond_mask ? isa::Opcode{isa::kCopyRows} : call.opcode;
    issue_vector(call, params);
}

void broadcast_blocks(const isa::Operand& dst, const isa::Operand& src, std::uint32_t repeats,
                      const AscendC::BrcbRepeatParams& strides) {
    issue_vector({isa::kBroadcastBlocks, {dst, src}}, nullptr, repeats,
                 {0, strides.dstBlkStride, strides.dstRepStride});
}

void transpose(const isa::Operand& dst, const isa::Operand& src, const isa::Operand& scratch,
               const AscendC::TransposeParamsExt& params) {
    using Type = AscendC::TransposeType;
    if (params.transposeType == Type::TRANSPOSE_ND2ND_B16) {
        port::issue(isa::make_instruction(isa::kTranspose, isa::TransposeFields{}, dst, src));
    } else if (params.transposeType == Type::TRANSPOSE_NCHW2NHWC || params.transposeType == Type::TRANSPOSE_NHWC2NCHW) {
        const isa::TransposeFields shape{params.nSize, params.cSize, std::uint32_t{params.hSize} * params.wSize,
                                         params.transposeType == Type::TRANSPOSE_NCHW2NHWC};
        port::issue(
            isa::make_instruction(isa::kTransposeImages, shape, dst, src,
                                  port::instruction_set().transposes_without_scratch ? isa::Operand{} : scratch));
    } else if (params.transposeType != Type::TRANSPOSE_TYPE_NONE) {
        port::fail(isa::Rule::Unsupported, "use TRANSPOSE_ND2ND_B16, TRANSPOSE_NCHW2NHWC or TRANSPOSE_NHWC2NCHW",
                   "Transpose with TransposeParamsExt does not have transposeType %d",
                   static_cast<int>(params.transposeType));
    }
}

void transpose_blocks(DataType type, const std::uint64_t* dst, const std::uint64_t* src,
                      const AscendC::TransDataTo5HDParams& params, std::uint8_t flags) {
    isa::BlockListFields lists{{},
                               {},
                               params.dstRepStride * kBlockBytes,
                               params.srcRepStride * kBlockBytes,
                               params.repeatTimes,
                               params.dstHighHalf,
                               params.srcHighHalf};
    // The low half of an address is its offset.
    const auto offset = [](std::uint64_t address) { return static_cast<std::uint32_t>(address); };
    std::transform(dst, dst + isa::kListBlocks, lists.to, offset);
    std::transform(src, src + isa::kListBlocks, lists.from, offset);
    const isa::Operand memory{0, 0, 0, Space::UB, type, 0, flags};
    port::issue(isa::make_instruction(isa::kTransposeBlocks, lists, memory, memory));
}

void merge_lists(const VectorCall& call, const AscendC::MrgSort4Info& info) {
    isa::SortFields fields{{}, info.repeatTimes, 0, info.validBit, info.ifExhaustedSuspension};
    std::copy_n(info.elementLengths, AscendC::MRG_SORT_ELEMENT_LEN, fields.lengths);
    isa::Instruction merge = isa::make_instruction(call.opcode, fields);
    std::copy_n(call.operands, fields.lists() + 1, merge.operands);
    port::issue(merge);
    if (fields.suspend) {
        // A record has no room for a sixth operand, so the counts are an instruction of their own, without work.
        ++merge.opcode;
        merge.operands[0] = isa::special_register(isa::kMergedCounts);
        port::issue(merge);
    }
}

}  // namespace ascsim::api

void AscendC::GetMrgSortResult(std::uint16_t& first, std::uint16_t& second, std::uint16_t& third,
                               std::uint16_t& fourth) {
    std::uint16_t counts[4];
    ascsim::api::read_register(ascsim::isa::special_register(ascsim::isa::kMergedCounts), counts, sizeof counts);
    first = counts[0];
    second = counts[1];
    third = counts[2];
    fourth = counts[3];
}
