// Reductions of a matrix along its rows (AR) or down its columns (RA).
#pragma once

#include "lib/data_common/permute.h"
#include "lib/data_common/rows.h"

#pragma ascsim on_demand Pattern

namespace AscendC::Pattern::Reduce {

struct AR {};
struct RA {};

}  // namespace AscendC::Pattern::Reduce

namespace ascsim::vector_data {

enum class Fold : std::uint8_t { Add, Max, Min, Mul, Or, And };

template <Fold kFold>
struct Folder {
    template <typename... Arguments>
    void operator()(const Arguments&... arguments) const {
        if constexpr (kFold == Fold::Add) {
            AscendC::Add(arguments...);
        } else if constexpr (kFold == Fold::Max) {
            AscendC::Max(arguments...);
        } else if constexpr (kFold == Fold::Min) {
            AscendC::Min(arguments...);
        } else if constexpr (kFold == Fold::Mul) {
            AscendC::Mul(arguments...);
        } else if constexpr (kFold == Fold::Or) {
            AscendC::Or(arguments...);
        } else {
            AscendC::And(arguments...);
        }
    }
};

// Folds the upper half of the rows onto the lower until one is left. Without room for that, it goes row by row.
template <Fold kFold, typename T>
void fold_columns(const LocalTensor<T>& dst, PitchedRows<T> src, std::uint32_t rows, std::uint32_t columns, bool reuse,
                  const Bytes& memory) {
    const Folder<kFold> fold;
    const LocalTensor<T> halves = reuse ? src.start : as<T>(memory);
    const bool has_room = reuse || divide_up(rows, 2) * src.pitch * sizeof(T) <= memory.GetLength();
    for (; rows > 2 && has_room; src.start = halves) {
        const std::uint32_t pairs = rows / 2;
        rows -= pairs;
        fold(halves, src.start, src.at(rows, 0), (pairs - 1) * src.pitch + columns);
        if (rows != pairs && halves.GetPhyAddr() != src.start.GetPhyAddr()) {
            copy_rows<T>({halves[pairs * src.pitch]}, {src.at(pairs, 0)}, 1, src.pitch);
        }
        vector_fence();
    }
    if (rows == 1) {
        copy_rows<T>({dst}, src, 1, pad_to(columns * sizeof(T), 2) / sizeof(T));
        vector_fence();
    }
    for (std::uint32_t row = 1; row < rows; ++row) {
        fold(dst, row == 1 ? src.start : dst, src.at(row, 0), columns);
        vector_fence();
    }
}

// Folds the right half of each row onto the left until a repeat is left.
template <Fold kFold, typename T>
void halve_rows(const PitchedRows<T>& matrix, std::uint32_t rows, std::uint32_t columns) {
    while (columns > kPerRepeat<T>) {
        const std::uint32_t kept = pad_to(divide_up(columns, 2), kPerRepeat<T>);
        zip_rows<T>(Folder<kFold>(), matrix, matrix, {matrix.at(0, kept), matrix.pitch}, rows, columns - kept);
        vector_fence();
        columns = kept;
    }
}

// Folds each row to one repeat of Wide and calls finish(row, rows, folded): in place if `reuse`, else for as many rows
// and columns at a time as there is room for.
template <Fold kFold, typename Wide, typename T, typename Finish>
void fold_to_repeats(const PitchedRows<T>& src, std::uint32_t rows, std::uint32_t columns, bool reuse, Scratch work,
                     Finish finish) {
    constexpr bool kWidens = !std::is_same_v<Wide, T>;
    constexpr std::uint32_t kLanes = kPerRepeat<Wide>;
    if constexpr (!kWidens) {
        if (reuse && columns >= kLanes) {
            halve_rows<kFold>(src, rows, columns);
            for (std::uint32_t row = 0; row < rows; row += kMostRepeats) {
                finish(row, smaller(kMostRepeats, rows - row), PitchedRows<T>{src.at(row, 0), src.pitch});
            }
            vector_fence();
            return;
        }
    }
    const std::uint32_t room = work.fit(kWidens ? 2 * kRepeat : kRepeat);
    const std::uint32_t together = smaller(smaller(kMostRepeats, rows), room);
    const std::uint32_t width = kLanes * smaller(room / together, divide_up(columns, 2 * kLanes));
    const PitchedRows<Wide> folded{work.take<Wide>(together * width), width};
    const PitchedRows<Wide> widened{as<Wide>(work.rest()), width};
    for (std::uint32_t row = 0; row < rows; row += together) {
        const std::uint32_t count = smaller(together, rows - row);
        if (kFold == Fold::Mul && columns < kLanes) {
            AscendC::Duplicate(folded.start, Wide(1), count * kLanes);
            vector_fence();
        }
        for (std::uint32_t column = 0; column < columns; column += width) {
            const std::uint32_t lanes = smaller(width, columns - column);
            const PitchedRows<T> part{src.at(row, column), src.pitch};
            if constexpr (kWidens) {
                cast_rows(column == 0 ? folded : widened, part, RoundMode::CAST_NONE, count, lanes);
                vector_fence();
                zip_rows(Folder<kFold>(), folded, folded, widened, column == 0 ? 0 : count, lanes);
            } else if (column != 0) {
                zip_rows(Folder<kFold>(), folded, folded, part, count, lanes);
            } else if (columns >= 2 * width) {
                zip_rows<T>(Folder<kFold>(), folded, part, {src.at(row, width), src.pitch}, count, width);
                column += width;
            } else {
                copy_rows(folded, part, count, lanes);
            }
            vector_fence();
        }
        halve_rows<kFold>(folded, count, smaller(width, columns));
        finish(row, count, folded);
        vector_fence();
    }
}

// No instruction multiplies across lanes: halve each repeat to a block, then split even and odd lanes three times.
inline void multiply_rows(const char* call, const LocalTensor<float>& dst, const PitchedRows<float>& src,
                          std::uint32_t rows, std::uint32_t columns, bool reuse, const Bytes& memory) {
    constexpr std::uint32_t kWidth = kPerBlock<float>;
    Scratch work(call, memory, rows * kBlock + whole_blocks(rows * kBlock / 2) + kRepeat);
    const auto blocks = work.take<float>(rows * kWidth);
    const auto evens = work.take<float>(rows * kWidth / 2);
    fold_to_repeats<Fold::Mul, float>(
        src, rows, columns, reuse, work, [&](std::uint32_t row, std::uint32_t count, const PitchedRows<float>& folded) {
            for (std::uint32_t lanes = kPerRepeat<float> / 2; lanes >= kWidth; lanes /= 2) {
                zip_rows<float>(Folder<Fold::Mul>(),
                                lanes == kWidth ? PitchedRows<float>{blocks[row * kWidth], kWidth} : folded, folded,
                                {folded.start[lanes], folded.pitch}, count, lanes);
                vector_fence();
            }
        });
    for (std::uint32_t count = rows * kWidth; count > rows; count /= 2) {
        std::uint64_t kept = 0;
        AscendC::GatherMask(evens, blocks, 1, true, count, {1, 1, 0, 0}, kept);
        vector_fence();
        AscendC::GatherMask(blocks, blocks, 2, true, count, {1, 1, 0, 0}, kept);
        vector_fence();
        AscendC::Mul(count / 2 == rows ? dst : blocks, evens, blocks, count / 2);
        vector_fence();
    }
}

template <Fold kFold, typename T>
void fold_rows(const char* call, const LocalTensor<T>& dst, const PitchedRows<T>& src, std::uint32_t rows,
               std::uint32_t columns, bool reuse, const Bytes& memory) {
    using Type = AscendC::ReduceType;
    constexpr Type kType = kFold == Fold::Add ? Type::SUM : kFold == Fold::Max ? Type::MAX : Type::MIN;
    using Wide = std::conditional_t<sizeof(T) == 1, half, std::conditional_t<std::is_same_v<T, bfloat16_t>, float, T>>;
    const auto reduce = [&](const auto& results, std::uint32_t count, const auto& matrix) {
        AscendC::ReduceRepeat<kType>(results, matrix.start, smaller(columns, kPerRepeat<Wide>), count, 1, 1,
                                     matrix.pitch / kPerBlock<Wide>, AscendC::ReduceOrder::ORDER_ONLY_VALUE);
    };
    if constexpr (kFold == Fold::Mul) {
        multiply_rows(call, dst, src, rows, columns, reuse, memory);
    } else if constexpr (sizeof(T) == 8) {
        for (std::uint32_t row = 0; row < rows; ++row) {
            const LocalTensor<T> values = src.at(row, 0);
            kFold == Fold::Add   ? AscendC::ReduceSum(dst[row], values, values, columns)
            : kFold == Fold::Max ? AscendC::ReduceMax(dst[row], values, values, columns)
                                 : AscendC::ReduceMin(dst[row], values, values, columns);
        }
    } else if constexpr (!std::is_same_v<Wide, T>) {
        Scratch work(call, memory, whole_blocks(rows * sizeof(Wide)) + 2 * kRepeat);
        const auto results = work.take<Wide>(rows);
        fold_to_repeats<kFold, Wide>(
            src, rows, columns, reuse, work,
            [&](std::uint32_t row, std::uint32_t count, const auto& folded) { reduce(results[row], count, folded); });
        AscendC::Cast(dst, results, RoundMode::CAST_RINT, rows);
    } else if (columns > kPerRepeat<T>) {
        fold_to_repeats<kFold, T>(
            src, rows, columns, reuse, Scratch(call, memory),
            [&](std::uint32_t row, std::uint32_t count, const auto& folded) { reduce(dst[row], count, folded); });
    } else {
        for (std::uint32_t row = 0; row < rows; row += kMostRepeats) {
            reduce(dst[row], smaller(kMostRepeats, rows - row), PitchedRows<T>{src.at(row, 0), src.pitch});
        }
    }
    vector_fence();
}

// `kTruth` says that all elements are 0 or 1.
template <Fold kFold, typename Axes, bool kTruth, typename T>
void reduce_matrix(const char* call, const LocalTensor<T>& dst, const LocalTensor<T>& src, Bytes memory,
                   const std::uint32_t* shape, bool padded, bool reuse) {
    static_assert(kIsOneOf<Axes, AscendC::Pattern::Reduce::AR, AscendC::Pattern::Reduce::RA>,
                  "[unsupported] reductions have two patterns; use Pattern::Reduce::AR or RA");
    port::require("A reduction with a Pattern");
    const std::uint32_t rows = shape[0];
    const std::uint32_t columns = shape[1];
    require(rows != 0 && columns != 0, call, "has an empty srcShape", "give both axes at least one element");
    PitchedRows<T> matrix{src, pad_to(columns, kPerBlock<T>)};
    // The pages ask for an aligned dst too, but the vendor's operators put a row's result anywhere.
    const api::CallOperand results = std::is_same_v<Axes, AscendC::Pattern::Reduce::AR>
                                         ? as_result("dst", dst, rows).unaligned()
                                         : as_result("dst", dst, columns);
    check_call(call, kAllApart,
               {results, as_source("src", src, (rows - 1) * (padded ? matrix.pitch : columns) + columns),
                as_temporary(memory)});
    if (!padded && matrix.pitch != columns && rows != 1) {
        require(kRegisterBased, call, "has rows that do not start on blocks",
                "pad each row to 32 bytes and pass true as srcInnerPad");
        Scratch work(call, memory, rows * matrix.pitch * sizeof(T) + sliced_bytes(kPermuteBytes));
        matrix.start = work.take<T>(rows * matrix.pitch);
        memory = work.rest();
        reuse = true;
        StridedView(rows * columns).axis(rows, columns).axis(matrix.pitch, 1).gather(call, matrix.start, src, memory);
    }
    if constexpr (std::is_same_v<Axes, AscendC::Pattern::Reduce::AR>) {
        fold_rows<kFold>(call, dst, matrix, rows, columns, reuse, memory);
    } else if constexpr (kTruth && sizeof(T) == 1) {
        using Pair = std::uint16_t;
        fold_columns<kFold == Fold::Max ? Fold::Or : Fold::And, Pair>(
            as<Pair>(dst), {as<Pair>(matrix.start), matrix.pitch / 2}, rows, divide_up(columns, 2), reuse, memory);
    } else {
        fold_columns<kFold>(dst, matrix, rows, columns, reuse, memory);
    }
}

}  // namespace ascsim::vector_data

namespace AscendC {

// `takes` is a condition on T, in terms of kIsOneOf and kRegisterBased.
#define ASCSIM_REDUCTION(Name, kFold, kTruth, takes, afterwards)                                                      \
    template <typename T, typename Axes, bool kReuseSource = false>                                                   \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<std::uint8_t>& scratch,         \
              const std::uint32_t* shape, bool padded) {                                                              \
        using namespace ascsim::vector_data;                                                                          \
        static_assert(takes, "[unsupported] " #Name " does not take this type on this product; Cast to float first"); \
        reduce_matrix<Fold::kFold, Axes, kTruth>(#Name, dst, src, scratch, shape, padded, kReuseSource);              \
        afterwards;                                                                                                   \
    }                                                                                                                 \
    template <typename T, typename Axes, bool kReuseSource = false>                                                   \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const std::uint32_t* shape, bool padded) {        \
        Name<T, Axes, kReuseSource>(dst, src, ascsim::vector_data::stack_bytes(), shape, padded);                     \
    }
ASCSIM_REDUCTION(ReduceSum, Add, false,
                 (kIsOneOf<T, float> || (kRegisterBased && std::is_integral_v<T> && sizeof(T) >= 4)), )
ASCSIM_REDUCTION(ReduceMax, Max, false, (kIsOneOf<T, half, float> || kRegisterBased), )
ASCSIM_REDUCTION(ReduceMin, Min, false, (kIsOneOf<T, half, float> || kRegisterBased), )
ASCSIM_REDUCTION(ReduceProd, Mul, false, (kIsOneOf<T, float>), )
ASCSIM_REDUCTION(ReduceAny, Max, true, (kIsOneOf<T, std::uint8_t, float>), )
ASCSIM_REDUCTION(ReduceAll, Min, true, (kIsOneOf<T, std::uint8_t, float>), )
ASCSIM_REDUCTION(ReduceMean, Add, false, (kIsOneOf<T, float>),
                 Muls(dst, dst, 1.0F / static_cast<float>(shape[kIsOneOf<Axes, Pattern::Reduce::AR>]),
                      shape[kIsOneOf<Axes, Pattern::Reduce::RA>]))
#undef ASCSIM_REDUCTION

}  // namespace AscendC
