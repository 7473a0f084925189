// The vector intrinsics whose arguments need a check, or more than one basic-API call can say.
#include <algorithm>

#include "kernel_intrinsics_compare.h"
#include "kernel_intrinsics_rearrange.h"
#include "kernel_intrinsics_reduce.h"
#include "kernel_intrinsics_sort.h"

namespace ascsim::api {
namespace {

constexpr int kListLength = 8;

struct AddressLists {
    std::uint64_t addresses[(VA7 + 1) * kListLength];
};

std::uint64_t* address_list(std::uint8_t index) {
    return state<AddressLists, port::Lifetime::Core>().addresses + std::ptrdiff_t{index} * kListLength;
}

}  // namespace

void set_address_list(std::uint8_t index, const std::uint64_t* addresses) {
    port::spend(port::Cost::RegisterWrite);
    std::copy_n(addresses, kListLength, address_list(checked("set_va_reg_sb", "addr", index, VA7)));
}

void transpose_listed(const char* call, DataType type, std::uint8_t dst, std::uint8_t src,
                      const AscendC::TransDataTo5HDParams& params) {
    transpose_blocks(type, address_list(checked(call, "dst", dst, VA6)), address_list(checked(call, "src", src, VA6)),
                     params, 0);
}

std::uint32_t raw_repeat_stride(const char* call, const char* name, std::uint16_t stride) {
    // Only one instruction set is documented to go beyond the basic API's eight bits.
    return checked(call, name, stride, port::instruction_set().max_raw_repeat_stride);
}

Strides raw_strides(const char* call, std::uint16_t dst_block, std::uint16_t src_block, std::uint16_t dst_repeat,
                    std::uint16_t src_repeat) {
    Strides strides(AscendC::UnaryRepeatParams(dst_block, src_block, 0, 0));
    strides.repeat[0] = raw_repeat_stride(call, "dstRepeatStride", dst_repeat);
    strides.repeat[1] = raw_repeat_stride(call, "srcRepeatStride", src_repeat);
    return strides;
}

std::int64_t raw_register(isa::SpecialRegister which) {
    isa::Operand place = isa::special_register(which);
    place.flags = isa::Operand::kRawRegister;
    std::int64_t bits = 0;
    port::scalar_access(isa::kScalarLoad, place, &bits, sizeof bits);
    return bits;
}

void raw_select(VectorCall call, std::uint8_t mode, std::uint8_t repeats, const Strides& strides) {
    call.variant = static_cast<std::uint8_t>(checked("vsel", "selectMode", mode, isa::kTensorTensor));
    if (mode == isa::kTensorScalar) {
        call.operands[isa::kSideOperand] = call.operands[2];
        call.operands[isa::kSideOperand].type = DataType::UInt8;
        call.operands[2] = {};
        call.operands[3] = isa::special_register(isa::kCompareMask, call.operands[0].type);
    } else {
        call.operands[isa::kSideOperand] = isa::special_register(isa::kCompareMask);
        call.operands[3].space = Space::UB;
    }
    issue_vector(call, nullptr, repeats, strides);
}

void raw_accumulate(const isa::Operand& src, std::uint8_t repeats, std::uint16_t src_block, std::uint16_t src_repeat) {
    constexpr isa::ReduceVariant kVariant{isa::Reduction::Sum, isa::ReduceOutput::Value, isa::SumOrder::Sequence};
    port::require("GetReduceRepeatSumSpr");
    issue_vector({isa::kReduceSum, {isa::special_register(isa::kLastSum, src.type), src}, 0, kVariant.packed()},
                 nullptr, repeats, {1, src_block, src_repeat});
}

void raw_compress(VectorCall call, std::uint8_t pattern, const AscendC::GatherMaskParams& params) {
    call.variant = pattern;
    call.operands[2] = pattern == 0 ? call.operands[2] : isa::Operand{};
    call.operands[isa::kSideOperand] = isa::special_register(isa::kSelectedCount);
    // As in GatherMask, a mask of bits has no effect, and a count is that of each repeat.
    const isa::VectorParams mask = repeat_form(call, nullptr, 0, {});
    const auto count = static_cast<std::int64_t>(mask.counter ? mask.mask[0] : 0);
    issue_gather_mask(call, mask.counter, checked("vreducev2", "a count", count, INT32_MAX), params);
}

}  // namespace ascsim::api
