// What all quantisation calls do: convert a matrix, scale and shift it, and convert it again, a tile at a time.
#pragma once

#include "lib/data_common/rows.h"

#pragma ascsim on_demand AffineMap AffineShape

namespace ascsim::vector_data {

struct AffineShape {
    std::uint32_t rows;
    std::uint32_t columns;
    // A parameter serves this many rows, and this many columns. They lie row by row.
    std::uint32_t group_rows = 1;
    std::uint32_t group_columns = 1;
    std::uint32_t scaled_columns = columns;  // the others are padding
    std::uint32_t dst_pitch = columns;

    // `policy` is numbered as per tensor, channel, token and group.
    template <typename Policy>
    static AffineShape of(const char* call, Policy policy, std::uint32_t rows, std::uint32_t columns,
                          std::uint32_t group, bool along_rows) {
        switch (static_cast<int>(policy)) {
            case 0:
                return {1, rows * columns};
            case 1:
                return {rows, columns, rows};
            case 2:
                return {rows, columns, 1, columns};
            default:
                require(static_cast<int>(policy) == 3 && group != 0 && group % 32 == 0, call,
                        "has a reserved policy, or a groupSize that is no multiple of 32",
                        "use PER_GROUP with groups of 32, 64 and so on");
                return {rows, columns, along_rows ? 1 : group, along_rows ? group : 1};
        }
    }
};

// The rules of a call that maps src to dst in this shape.
template <typename To, typename From, typename Scale>
void check_affine(const char* call, api::OverlapRules rules, const AffineShape& shape, const LocalTensor<To>& dst,
                  const LocalTensor<From>& src, const Scale& scale, const Bytes& memory) {
    const std::uint32_t scales = shape.rows == 0 ? 0
                                                 : divide_up(shape.rows, shape.group_rows) *
                                                       divide_up(shape.scaled_columns, larger(1, shape.group_columns));
    check_call(call, rules,
               {as_result("dst", dst, shape.rows * shape.dst_pitch), as_source("src", src, shape.rows * shape.columns),
                as_source("the scale", scale, scales), as_temporary(memory)});
}

// The forms with a policy take rows of whole blocks, in the source and in the destination.
template <typename To, typename From>
void check_policy_rows(const char* call, std::uint32_t n, std::uint32_t count = 0) {
    check_limits(call, {{"n", n, 256 / smaller(api::kBits<To>, api::kBits<From>)}, {"calCount", count, larger(1, n)}});
}

// Stands for an offset that is not there.
struct NoOffset {};

template <bool kPresent, typename Offset>
auto offset_if(const Offset& offset) {
    if constexpr (kPresent) {
        return offset;
    } else {
        return NoOffset{};
    }
}

// Work is the type of the arithmetic. A scale or offset is a tensor, a scalar or NoOffset.
template <typename Work>
class AffineMap {
public:
    // Needs no temporary space. The destination and the parameters must be of type Work, with a parameter per column.
    explicit AffineMap(const AffineShape& shape)
        : shape_(shape), slice_(8 * kMostRepeats * kPerBlock<Work> / kLeastSlice * kLeastSlice) {}

    AffineMap(const char* call, const Bytes& memory, const AffineShape& shape) : AffineMap(shape) {
        Scratch work(call, memory, sliced_bytes(kAffineBytes));
        slice_ = smaller(work.fit(kAffineBytes, kLeastSlice), slice_);
        own_tile_ = as<Work>(work.take<float>(slice_));
        factors_ = as<Work>(work.take<float>(slice_));
        spare_ = work.rest();
    }

    // dst = src * scale + offset
    template <typename To, typename From, typename Scale, typename Offset>
    void scale_then_shift(const LocalTensor<To>& dst, const LocalTensor<From>& src, const Scale& scale,
                          const Offset& offset, RoundMode mode = RoundMode::CAST_RINT) {
        run(dst, src, mode, [&] {
            apply<true>(scale);
            apply<false>(offset);
        });
    }

    // dst = (src + offset) * scale
    template <typename To, typename From, typename Scale, typename Offset>
    void shift_then_scale(const LocalTensor<To>& dst, const LocalTensor<From>& src, const Scale& scale,
                          const Offset& offset) {
        run(dst, src, RoundMode::CAST_RINT, [&] {
            apply<false>(offset);
            apply<true>(scale);
        });
    }

private:
    // A tile is whole rows or a part of one, so it is contiguous; and it holds whole groups or a part of one.
    template <typename To, typename From, typename Compute>
    void run(const LocalTensor<To>& dst, const LocalTensor<From>& src, RoundMode mode, Compute compute) {
        const std::uint32_t width = shape_.columns;
        const std::uint32_t group = shape_.group_columns;
        const bool whole_rows = width != 0 && width <= slice_ && width % group == 0 && shape_.dst_pitch == width;
        for (row_ = 0; row_ < shape_.rows; row_ += rows_) {
            const std::uint32_t alike = group == 1 ? shape_.group_rows - row_ % shape_.group_rows : shape_.rows;
            rows_ = whole_rows ? smaller(smaller(slice_ / width, alike), shape_.rows - row_) : 1;
            for (column_ = 0; column_ < width; column_ += columns_) {
                columns_ = smaller(width - column_,
                                   group <= slice_ ? slice_ / group * group : smaller(slice_, group - column_ % group));
                // Operands of the working type are used where they lie.
                const LocalTensor<To> to = dst[row_ * shape_.dst_pitch + column_];
                const LocalTensor<From> from = src[row_ * width + column_];
                tile_ = std::is_same_v<To, Work> ? as<Work>(to) : own_tile_;
                values_ = std::is_same_v<From, Work> ? as<Work>(from) : tile_;
                if constexpr (!std::is_same_v<From, Work>) {
                    widen(tile_, from, rows_ * columns_);
                }
                compute();
                if constexpr (!std::is_same_v<To, Work>) {
                    narrow(to, mode, rows_ * columns_);
                }
            }
        }
    }

    template <bool kMultiplies, typename Parameter>
    void apply(const Parameter& parameter) {
        if constexpr (api::kIsLocalTensor<Parameter>) {
            const auto call = [](const auto&... arguments) {
                kMultiplies ? AscendC::Mul(arguments...) : AscendC::Add(arguments...);
            };
            shape_.group_columns == 1 ? apply_to_columns(call, parameter) : apply_to_groups(call, parameter);
            vector_fence();
            values_ = tile_;
        } else if constexpr (!std::is_same_v<Parameter, NoOffset>) {
            const auto value = static_cast<Work>(static_cast<float>(parameter));
            kMultiplies ? AscendC::Muls(tile_, values_, value, rows_ * columns_)
                        : AscendC::Adds(tile_, values_, value, rows_ * columns_);
            vector_fence();
            values_ = tile_;
        }
    }

    template <typename Call, typename T>
    void apply_to_columns(Call call, const LocalTensor<T>& parameters) const {
        const std::uint32_t count = smaller(column_ + columns_, larger(column_, shape_.scaled_columns)) - column_;
        const LocalTensor<T> row = parameters[row_ / shape_.group_rows * shape_.columns + column_];
        if constexpr (!std::is_same_v<T, Work>) {
            widen(factors_, row, count);
        }
        zip_rows<Work>(call, {tile_, columns_}, {values_, columns_},
                       {std::is_same_v<T, Work> ? as<Work>(row) : factors_}, rows_, count);
    }

    // The tile's parameters start anywhere in a block, so they are gathered, and then spread to a block each.
    template <typename Call, typename T>
    void apply_to_groups(Call call, const LocalTensor<T>& parameters) const {
        const std::uint32_t group = smaller(shape_.group_columns, slice_);
        const std::uint32_t count = rows_ * divide_up(columns_, group);
        const std::uint32_t first =
            row_ * divide_up(shape_.columns, shape_.group_columns) + column_ / shape_.group_columns;
        const auto offsets = as<std::int32_t>(factors_);
        const auto picked = as<T>(offsets[slice_ / 2]);
        const auto widened = as<Work>(spare_[slice_ * sizeof(half)]);
        AscendC::CreateVecIndex(offsets, static_cast<std::int32_t>(first), count);
        vector_fence();
        AscendC::Muls(offsets, offsets, sizeof(T), count);
        vector_fence();
        AscendC::Gather(as<BitsOf<T>>(picked), as<BitsOf<T>>(parameters), as<std::uint32_t>(offsets), 0, count);
        vector_fence();
        widen(widened, picked, count);
        AscendC::Brcb(factors_, widened, divide_up(count, 8), {1, 8});
        vector_fence();
        // Only a tile of one row can end in a part of a group.
        const std::uint32_t whole = rows_ * (columns_ / group);
        zip_rows<Work>(call, {tile_, group}, {values_, group}, {factors_, kPerBlock<Work>, true}, whole, group);
        zip_rows<Work>(call, {tile_[whole * group]}, {values_[whole * group]},
                       {factors_[whole * kPerBlock<Work>], kPerBlock<Work>, true}, 1, columns_ % group);
    }

    template <typename T>
    void widen(const LocalTensor<Work>& dst, const LocalTensor<T>& src, std::uint32_t count) const {
        constexpr bool kFloat4 = kIsOneOf<T, fp4x2_e2m1_t, fp4x2_e1m2_t>;
        if constexpr (std::is_same_v<T, Work>) {
            copy_rows<T>({dst}, {src}, 1, count);
        } else if constexpr (std::is_same_v<T, std::uint64_t>) {
            // The low half of each word is a float.
            std::uint64_t kept = 0;
            AscendC::GatherMask(dst, as<float>(src), 1, true, 2 * count, {1, 1, 8, 0}, kept);
        } else if constexpr (std::is_same_v<T, fp8_e8m0_t>) {
            AscendC::Cast(as<std::uint32_t>(dst), as<std::uint8_t>(src), RoundMode::CAST_NONE, count);
            vector_fence();
            AscendC::ShiftLeft(as<std::uint32_t>(dst), as<std::uint32_t>(dst), 23, count);
        } else if constexpr (kFloat4 || (kIsOneOf<T, std::int8_t, int4b_t> && std::is_same_v<Work, float>)) {
            const auto step = as<std::conditional_t<kFloat4, bfloat16_t, half>>(spare_);
            AscendC::Cast(step, src, RoundMode::CAST_NONE, count);
            vector_fence();
            AscendC::Cast(dst, step, RoundMode::CAST_NONE, count);
        } else {
            AscendC::Cast(dst, src, RoundMode::CAST_NONE, count);
        }
        vector_fence();
    }

    // A mode that the destination's format lacks gives way to its default.
    template <typename T>
    void narrow(const LocalTensor<T>& dst, RoundMode mode, std::uint32_t count) const {
        const RoundMode directed =
            mode >= RoundMode::CAST_RINT && mode <= RoundMode::CAST_TRUNC ? mode : RoundMode::CAST_RINT;
        if constexpr (std::is_same_v<T, std::int8_t> && std::is_same_v<Work, float>) {
            AscendC::Cast(as<std::int16_t>(spare_), tile_, directed, count);
            vector_fence();
            AscendC::Cast(as<half>(spare_), as<std::int16_t>(spare_), RoundMode::CAST_RINT, count);
            vector_fence();
            AscendC::Cast(dst, as<half>(spare_), RoundMode::CAST_RINT, count);
        } else if constexpr (kIsOneOf<T, fp4x2_e2m1_t, fp4x2_e1m2_t>) {
            AscendC::Cast(as<bfloat16_t>(spare_), tile_, directed, count);
            vector_fence();
            AscendC::Cast(dst, as<bfloat16_t>(spare_), directed, count);
        } else if constexpr (std::is_same_v<T, hifloat8_t>) {
            AscendC::Cast(dst, tile_, mode == RoundMode::CAST_HYBRID ? mode : RoundMode::CAST_ROUND, count);
        } else {
            AscendC::Cast(dst, tile_, kIsOneOf<T, std::int8_t, half> ? RoundMode::CAST_NONE : RoundMode::CAST_RINT,
                          count);
        }
        vector_fence();
    }

    AffineShape shape_;
    std::uint32_t slice_ = 0;
    LocalTensor<Work> own_tile_;
    LocalTensor<Work> tile_;    // where each step writes
    LocalTensor<Work> values_;  // and where the next one reads
    LocalTensor<Work> factors_;
    Bytes spare_;
    std::uint32_t row_ = 0;
    std::uint32_t rows_ = 0;
    std::uint32_t column_ = 0;
    std::uint32_t columns_ = 0;
};

}  // namespace ascsim::vector_data
