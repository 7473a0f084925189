// Reductions of pairs, blocks, repeats and whole tensors.
#pragma once

#include "kernel_vector_issue.h"
#include "models/isa/families/reduce.h"

#pragma ascsim on_demand Reduce* WholeReduce* BlockReduce* PairReduceSum RepeatReduceSum GetReduceRepeat* GetAccVal
#pragma ascsim on_demand GetReduceMaxMinCount

namespace AscendC {

enum class ReduceType : std::uint8_t { SUM, MAX, MIN };
enum class ReduceOrder : std::uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };

}  // namespace AscendC

namespace ascsim::api {

struct ReduceSteps {
    std::int32_t repeats;
    std::int32_t dst_repeat;  // in results of a repeat
    std::int32_t src_block;
    std::int32_t src_repeat;
};

void reduce_parts(isa::Opcode opcode, AscendC::ReduceType type, const isa::Operand& dst, const isa::Operand& src,
                  const Mask* mask, const ReduceSteps& steps,
                  AscendC::ReduceOrder order = AscendC::ReduceOrder::ORDER_ONLY_VALUE);

struct TotalReduction {
    isa::Opcode opcode;
    isa::Operand dst;
    isa::Operand src;
    isa::Operand scratch;
    bool with_index = false;
};

void reduce_total(const TotalReduction& reduction, std::int32_t count, bool set_mask = true);
void reduce_total(const TotalReduction& reduction, const Mask& mask, std::int32_t repeats, std::int32_t src_repeat);

}  // namespace ascsim::api

namespace AscendC {

template <ReduceType kType, typename T, typename U, bool kSetMask = true>
void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, const ascsim::api::Mask& mask,
                  std::int32_t repeats, std::int32_t dst_repeat, std::int32_t src_block, std::int32_t src_repeat,
                  ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {
    ascsim::api::reduce_parts(ascsim::isa::kReduceRepeat, kType, dst.operand(), src.operand(),
                              kSetMask ? &mask : nullptr, {repeats, dst_repeat, src_block, src_repeat}, order);
}

template <ReduceType kType, typename T, typename U, bool kSetMask = true>
void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<U>& src, const ascsim::api::Mask& mask,
                     std::int32_t repeats, std::int32_t dst_repeat, std::int32_t src_block, std::int32_t src_repeat) {
    ascsim::api::reduce_parts(ascsim::isa::kReduceBlock, kType, dst.operand(), src.operand(),
                              kSetMask ? &mask : nullptr, {repeats, dst_repeat, src_block, src_repeat});
}

template <ReduceType kType, typename T, typename U, bool kSetMask = true>
void ReducePairElem(const LocalTensor<T>& dst, const LocalTensor<U>& src, const ascsim::api::Mask& mask,
                    std::int32_t repeats, std::int32_t dst_repeat, std::int32_t src_block, std::int32_t src_repeat) {
    static_assert(kType == ReduceType::SUM, "[unsupported] ReducePairElem can only add; use ReduceType::SUM");
    ascsim::api::reduce_parts(ascsim::isa::kReducePair, kType, dst.operand(), src.operand(), kSetMask ? &mask : nullptr,
                              {repeats, dst_repeat, src_block, src_repeat});
}

// The names from before CANN 9.1. Most of them take the repeats before the mask.
#define ASCSIM_WHOLE_REDUCE(Name, kType)                                                                            \
    template <typename T, bool kSetMask = true, typename U = T>                                                     \
    void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src, const ascsim::api::Mask& mask,                  \
              std::int32_t repeats, std::int32_t dst_repeat, std::int32_t src_block, std::int32_t src_repeat,       \
              ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {                                                 \
        ReduceRepeat<ReduceType::kType, U, T, kSetMask>(dst, src, mask, repeats, dst_repeat, src_block, src_repeat, \
                                                        order);                                                     \
    }
#define ASCSIM_PART_REDUCE(Name, Call, kType)                                                                \
    template <typename T, bool kSetMask = true>                                                              \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::int32_t repeats,                    \
              const ascsim::api::Mask& mask, std::int32_t dst_repeat, std::int32_t src_block,                \
              std::int32_t src_repeat) {                                                                     \
        Call<ReduceType::kType, T, T, kSetMask>(dst, src, mask, repeats, dst_repeat, src_block, src_repeat); \
    }
ASCSIM_WHOLE_REDUCE(WholeReduceSum, SUM)
ASCSIM_WHOLE_REDUCE(WholeReduceMax, MAX)
ASCSIM_WHOLE_REDUCE(WholeReduceMin, MIN)
ASCSIM_PART_REDUCE(BlockReduceSum, ReduceDataBlock, SUM)
ASCSIM_PART_REDUCE(BlockReduceMax, ReduceDataBlock, MAX)
ASCSIM_PART_REDUCE(BlockReduceMin, ReduceDataBlock, MIN)
ASCSIM_PART_REDUCE(PairReduceSum, ReducePairElem, SUM)
#undef ASCSIM_WHOLE_REDUCE
#undef ASCSIM_PART_REDUCE

template <typename T, bool kSetMask = true, typename U = T>
void RepeatReduceSum(const LocalTensor<U>& dst, const LocalTensor<T>& src, std::int32_t repeats, std::int32_t mask,
                     std::int32_t /*dst_block*/, std::int32_t src_block, std::int32_t dst_repeat,
                     std::int32_t src_repeat) {
    ReduceRepeat<ReduceType::SUM, U, T, kSetMask>(dst, src, mask, repeats, dst_repeat, src_block, src_repeat);
}

template <typename T, bool kSetMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,
               std::int32_t count) {
    ascsim::api::reduce_total({ascsim::isa::kReduceSum, dst.operand(), src.operand(), scratch.operand()}, count,
                              kSetMask);
}

template <typename T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,
               const ascsim::api::Mask& mask, std::int32_t repeats, std::int32_t src_repeat) {
    ascsim::api::reduce_total({ascsim::isa::kReduceSum, dst.operand(), src.operand(), scratch.operand()}, mask, repeats,
                              src_repeat);
}

#define ASCSIM_EXTREMUM(Name)                                                                                          \
    template <typename T>                                                                                              \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch, std::int32_t count, \
              bool with_index = false) {                                                                               \
        ascsim::api::reduce_total({ascsim::isa::k##Name, dst.operand(), src.operand(), scratch.operand(), with_index}, \
                                  count);                                                                              \
    }                                                                                                                  \
    template <typename T>                                                                                              \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,                     \
              const ascsim::api::Mask& mask, std::int32_t repeats, std::int32_t src_repeat, bool with_index = false) { \
        ascsim::api::reduce_total({ascsim::isa::k##Name, dst.operand(), src.operand(), scratch.operand(), with_index}, \
                                  mask, repeats, src_repeat);                                                          \
    }
ASCSIM_EXTREMUM(ReduceMax)
ASCSIM_EXTREMUM(ReduceMin)
#undef ASCSIM_EXTREMUM

template <typename T>
T GetReduceRepeatSumSpr() {
    T sum;
    ascsim::port::require("GetReduceRepeatSumSpr");
    ascsim::api::read_register(ascsim::isa::special_register(ascsim::isa::kLastSum), &sum, sizeof sum);
    return sum;
}

template <typename T>
void GetReduceRepeatMaxMinSpr(T& value, T& index) {
    T pair[2];
    ascsim::port::require("GetReduceRepeatMaxMinSpr");
    ascsim::api::read_register(ascsim::isa::special_register(ascsim::isa::kLastExtremum), pair, sizeof pair);
    value = pair[0];
    index = pair[1];
}

template <typename T>
void GetReduceRepeatMaxMinSpr(T& value) {
    T index;
    GetReduceRepeatMaxMinSpr(value, index);
}

template <typename T>
T GetAccVal() {
    return GetReduceRepeatSumSpr<T>();
}

template <typename T, typename... Index>
void GetReduceMaxMinCount(T& value, Index&... index) {
    GetReduceRepeatMaxMinSpr(value, index...);
}

}  // namespace AscendC
