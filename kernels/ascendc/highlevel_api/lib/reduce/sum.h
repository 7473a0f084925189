// Sums and means of rows, added as a tree of neighbours, and the sum of an exclusive or.
#pragma once

#include "lib/data_common/elements.h"

#pragma ascsim on_demand Sum SumParams Mean MeanParams ReduceXorSum

namespace AscendC {

struct SumParams {
    std::uint32_t outter = 1;
    std::uint32_t inner;
    std::uint32_t n;
};

struct MeanParams {
    std::uint32_t outter = 1;
    std::uint32_t inner;
    std::uint32_t n;
};

}  // namespace AscendC

namespace ascsim::vector_data {

// Writes the sum of each repeat of a row. `dst` may be the row itself.
template <typename T>
void sum_repeats(const LocalTensor<T>& dst, const LocalTensor<T>& row, std::uint32_t count) {
    AscendC::SetMaskCount();
    AscendC::ReduceRepeat<AscendC::ReduceType::SUM>(dst, row, count, 1, 1, 1, 8);
    AscendC::SetMaskNorm();
    AscendC::ResetMask();
}

template <typename T>
void sum_rows(const char* call, const LocalTensor<T>& dst, const LocalTensor<T>& src, const AscendC::SumParams& shape,
              const Bytes& memory) {
    const auto finish = [](const LocalTensor<T>& sums, const LocalTensor<T>& rows, std::uint32_t count,
                           std::uint32_t pitch, std::uint32_t lanes) {
        for (std::uint32_t row = 0; row < count; row += kMostRepeats) {
            AscendC::ReduceRepeat<AscendC::ReduceType::SUM>(
                sums[row], rows[row * pitch], lanes, smaller(kMostRepeats, count - row), 1, 1, pitch / kPerBlock<T>);
        }
        vector_fence();
    };
    if (shape.n <= kPerRepeat<T>) {
        finish(dst, src, shape.outter, shape.inner, shape.n);
        return;
    }
    const std::uint32_t bytes = row_sums_bytes(shape.n, sizeof(T));
    const Scratch work(call, memory, bytes);
    const LocalTensor<T> parts = as<T>(work.rest());
    const std::uint32_t pitch = bytes / sizeof(T);
    const std::uint32_t together = work.size() / bytes;
    for (std::uint32_t first = 0; first < shape.outter; first += together) {
        const std::uint32_t rows = smaller(together, shape.outter - first);
        std::uint32_t count = shape.n;
        for (; count > kPerRepeat<T>; count = divide_up(count, kPerRepeat<T>)) {
            for (std::uint32_t row = 0; row < rows; ++row) {
                sum_repeats(parts[row * pitch],
                            count == shape.n ? src[(first + row) * shape.inner] : parts[row * pitch], count);
            }
            vector_fence();
        }
        finish(dst[first], parts, rows, pitch, count);
    }
}

template <typename T>
void check_rows(const char* call, api::OverlapRules rules, const LocalTensor<T>& dst, const LocalTensor<T>& src,
                const Bytes& memory, const AscendC::SumParams& shape) {
    static_assert(kIsOneOf<T, half, float>, "[unsupported] Sum and Mean take half or float; Cast the tensor first");
    require(shape.n >= 1 && shape.n <= shape.inner && shape.inner % kPerBlock<T> == 0, call,
            "needs 1 <= n <= inner, with rows of whole blocks", "set inner to n rounded up to 32 bytes");
    check_call(
        call, rules,
        {as_result("dst", dst, shape.outter), as_source("src", src, shape.outter * shape.inner), as_temporary(memory)});
}

}  // namespace ascsim::vector_data

namespace AscendC {

template <typename T, std::int32_t = -1, bool = false, bool = false>
void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<std::uint8_t>& scratch,
         const SumParams& shape) {
    ascsim::vector_data::check_rows("Sum", ascsim::api::kInPlaceTolerated, dst, src, scratch, shape);
    ascsim::vector_data::sum_rows("Sum", dst, src, shape, scratch);
}

template <typename T, std::int32_t = -1, bool = false, bool = false>
void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SumParams& shape) {
    Sum(dst, src, ascsim::vector_data::stack_bytes(), shape);
}

template <typename T, typename Wide = T, bool = false, bool = false, std::int32_t = -1>
void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<std::uint8_t>& scratch,
          const MeanParams& shape) {
    namespace data = ascsim::vector_data;
    static_assert(sizeof(Wide) >= sizeof(T), "[unsupported] Mean's accType is narrower than its elements; use float");
    data::check_rows("Mean", data::kAllApart, dst, src, scratch, {shape.outter, shape.inner, shape.n});
    const auto share = static_cast<Wide>(1.0F / static_cast<float>(shape.n));
    if constexpr (std::is_same_v<T, Wide>) {
        data::sum_rows("Mean", dst, src, {shape.outter, shape.inner, shape.n}, scratch);
        Muls(dst, dst, share, shape.outter);
    } else {
        // Means leave a block at a time.
        constexpr std::uint32_t kRows = data::kPerBlock<T>;
        data::Scratch work("Mean", scratch,
                           (kRows + shape.inner) * sizeof(Wide) + data::row_sums_bytes(shape.n, sizeof(Wide)));
        const auto sums = work.take<Wide>(kRows);
        const auto row = work.take<Wide>(shape.inner);
        for (std::uint32_t first = 0; first < shape.outter; first += kRows) {
            const std::uint32_t rows = data::smaller(kRows, shape.outter - first);
            for (std::uint32_t i = 0; i < rows; ++i) {
                Cast(row, src[(first + i) * shape.inner], RoundMode::CAST_NONE, shape.n);
                data::vector_fence();
                data::sum_rows("Mean", sums[i], row, {1, shape.inner, shape.n}, work.rest());
            }
            Muls(sums, sums, share, rows);
            data::vector_fence();
            Cast(dst[first], sums, RoundMode::CAST_NONE, rows);
            data::vector_fence();
        }
    }
}

template <typename T, typename Wide = T, bool = false, bool = false, std::int32_t = -1>
void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src, const MeanParams& shape) {
    Mean<T, Wide>(dst, src, ascsim::vector_data::stack_bytes(), shape);
}

template <typename T, bool kReuseSource = false>
void ReduceXorSum(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
                  const LocalTensor<std::uint8_t>& scratch, std::uint32_t count) {
    namespace data = ascsim::vector_data;
    static_assert(std::is_same_v<T, std::int16_t>, "[unsupported] ReduceXorSum takes int16_t; reinterpret the tensors");
    data::check_call("ReduceXorSum", data::kAllApart,
                     {data::as_result("dst", dst, 1), data::as_source("src0", a, count),
                      data::as_source("src1", b, count), data::as_temporary(scratch)});
    using Number = std::conditional_t<ASCSIM_ARCH >= 2201, float, half>;
    data::Scratch work("ReduceXorSum", scratch, data::whole_blocks(count * sizeof(T)) * (kReuseSource ? 2 : 3));
    const LocalTensor<T> either = kReuseSource ? a : work.take<T>(count);
    const auto both = data::as<T>(work.rest());
    const auto numbers = data::as<Number>(work.rest());
    And(both, a, b, count);
    data::vector_fence();
    Or(either, a, b, count);
    Not(both, both, count);
    data::vector_fence();
    And(either, either, both, count);
    data::vector_fence();
    Cast(numbers, either, RoundMode::CAST_NONE, count);
    data::vector_fence();
    ReduceSum(numbers, numbers, numbers, count);
    data::vector_fence();
    Cast(dst, numbers, RoundMode::CAST_RINT, 1);
}

template <typename T, bool kReuseSource = false>
void ReduceXorSum(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, std::uint32_t count) {
    ReduceXorSum<T, kReuseSource>(dst, a, b, ascsim::vector_data::stack_bytes(), count);
}

}  // namespace AscendC
