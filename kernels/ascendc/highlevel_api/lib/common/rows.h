// Work on the rows of a float matrix in UB: reductions, and operands that are one value per row or per column.
#pragma once

#include "lib/common/row_op.h"
#include "lib/common/row_space.h"

#pragma ascsim on_demand RowOperand RowStatistic combine_rows reduce_rows

namespace ascsim::lib {

struct RowOperand {
    static RowOperand matrix(const Floats& data, std::uint32_t pitch) { return {data, pitch / kBlockFloats, 1, true}; }
    static RowOperand per_column(const Floats& data) { return {data, 0, 1, true}; }
    // A block per row, which holds that row's value eight times.
    static RowOperand per_row(const Floats& blocks) { return {blocks, 1, 0, false}; }

    Floats at(std::uint32_t row, std::uint32_t column) const {
        return data[row * row_blocks * kBlockFloats + (follows_columns ? column : 0)];
    }
    std::uint8_t repeat_stride(bool down) const { return down ? row_blocks : follows_columns ? 8 : 0; }

    Floats data;
    std::uint32_t row_blocks;
    std::uint8_t block_stride;
    bool follows_columns;
};

// dst = a op b on `rows` by `width` elements.
template <RowOp kOp>
void combine_rows(const RowOperand& dst, const RowOperand& a, const RowOperand& b, std::uint32_t rows,
                  std::uint32_t width) {
    // Repeats run down a strip of 64 columns, or along a row if that takes fewer calls or the pitch is too long.
    const bool down = rows * kRepeatFloats >= width && rows <= 255 && dst.row_blocks <= 255 && a.row_blocks <= 255 &&
                      b.row_blocks <= 255;
    const AscendC::BinaryRepeatParams strides(dst.block_stride, a.block_stride, b.block_stride, dst.repeat_stride(down),
                                              a.repeat_stride(down), b.repeat_stride(down));
    for (std::uint32_t column = 0; column < width;) {
        const std::uint64_t lanes = smaller(kRepeatFloats, width - column);
        const std::uint32_t strips = down ? 1 : smaller(255, (width - column) / lanes);
        const auto repeats = static_cast<std::uint8_t>(down ? rows : strips);
        for (std::uint32_t row = 0; row < (down ? 1 : rows); ++row) {
            const Floats to = dst.at(row, column);
            const Floats left = a.at(row, column);
            const Floats right = b.at(row, column);
            if constexpr (kOp == RowOp::Add) {
                AscendC::Add(to, left, right, lanes, repeats, strides);
            } else if constexpr (kOp == RowOp::Sub) {
                AscendC::Sub(to, left, right, lanes, repeats, strides);
            } else if constexpr (kOp == RowOp::Mul) {
                AscendC::Mul(to, left, right, lanes, repeats, strides);
            } else if constexpr (kOp == RowOp::Div) {
                AscendC::Div(to, left, right, lanes, repeats, strides);
            } else if constexpr (kOp == RowOp::Max) {
                AscendC::Max(to, left, right, lanes, repeats, strides);
            } else {
                AscendC::Min(to, left, right, lanes, repeats, strides);
            }
        }
        column += strips * lanes;
        if (!dst.follows_columns || column >= width) {
            vector_fence();
        }
    }
}

// packed[r] = the sum, maximum or minimum of row r. `partial` has room for 64 floats a row.
template <RowOp kOp, bool kWithIndices = false>
void reduce_rows(const Floats& packed, const Floats& x, const Floats& partial, std::uint32_t rows, std::uint32_t width,
                 std::uint32_t pitch) {
    constexpr auto kType = kOp == RowOp::Add   ? AscendC::ReduceType::SUM
                           : kOp == RowOp::Max ? AscendC::ReduceType::MAX
                                               : AscendC::ReduceType::MIN;
    const bool folded = width > kRepeatFloats;
    if (folded) {
        const RowOperand strip{partial, kRepeatFloats / kBlockFloats, 1, false};
        AscendC::DataCopy(partial, x, AscendC::DataCopyParams(rows, 8, pitch / kBlockFloats - 8, 0));
        vector_fence();
        combine_rows<kOp>(strip, RowOperand::matrix(x[kRepeatFloats], pitch), strip, rows, width - kRepeatFloats);
    }
    AscendC::ReduceRepeat<kType>(
        packed, folded ? partial : x, static_cast<std::int32_t>(smaller(width, kRepeatFloats)), rows, 1, 1,
        folded ? 8 : pitch / kBlockFloats,
        kWithIndices ? AscendC::ReduceOrder::ORDER_VALUE_INDEX : AscendC::ReduceOrder::ORDER_ONLY_VALUE);
    vector_fence();
}

// One value for each row of a batch, in the forms that it passes through.
class RowStatistic {
public:
    RowStatistic(Scratch& scratch, std::uint32_t rows)
        : partial_(scratch.take(rows * kRepeatFloats)),
          packed_(scratch.take(rows)),
          blocks_(scratch.take(pad_to(rows, 8) * kBlockFloats)) {}

    // A block per row, valid until the next reduction.
    template <RowOp kOp>
    const Floats& reduce(const Floats& x, std::uint32_t rows, std::uint32_t width, std::uint32_t pitch) const {
        // Older products follow each maximum or minimum with its index.
        constexpr bool kWithIndices = kOp != RowOp::Add && ASCSIM_ARCH < 2201;
        reduce_rows<kOp, kWithIndices>(kWithIndices ? blocks_ : packed_, x, partial_, rows, width, pitch);
        if constexpr (kWithIndices) {
            std::uint64_t kept = 0;
            AscendC::GatherMask(packed_, blocks_, 1, true, 2 * rows, {1, 1, 8, 0}, kept);
            vector_fence();
        }
        if constexpr (ASCSIM_ARCH == 3002) {
            // Without Brcb, eight lanes gather each value.
            const auto offsets = partial_.ReinterpretCast<std::int32_t>();
            AscendC::CreateVecIndex(offsets, 0, rows * kBlockFloats);
            vector_fence();
            AscendC::ShiftRight(offsets, offsets, 3, rows * kBlockFloats);
            vector_fence();
            AscendC::ShiftLeft(offsets, offsets, 2, rows * kBlockFloats);
            vector_fence();
            AscendC::Gather(blocks_, packed_, offsets.ReinterpretCast<std::uint32_t>(), 0, rows * kBlockFloats);
        } else {
            AscendC::Brcb(blocks_, packed_, static_cast<std::uint8_t>(divide_up(rows, 8)), {1, 8});
        }
        vector_fence();
        return blocks_;
    }

    // A repeat per row, free between reductions.
    const Floats& spare() const { return partial_; }

private:
    Floats partial_;
    Floats packed_;
    Floats blocks_;
};

}  // namespace ascsim::lib
