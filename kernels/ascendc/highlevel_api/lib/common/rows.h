// Work on the rows of a float matrix in UB: reductions, and operands that are one value per row or per column.
#pragma once

#include "lib/common/scratch.h"

#pragma ascsim on_demand RowOp RowOperand RowStatistic combine_rows reduce_rows

namespace ascsim::lib {

enum class RowOp : std::uint8_t { Add, Sub, Mul, Div, Max, Min };

// The most rows that one call takes: within 255 repeats, and a whole number of blocks of packed results.
constexpr std::uint32_t kRowBatch = 240;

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

// dst = a op b on `rows` (at most kRowBatch) by `width` elements.
template <RowOp kOp>
void combine_rows(const RowOperand& dst, const RowOperand& a, const RowOperand& b, std::uint32_t rows,
                  std::uint32_t width) {
    // Repeats run down a strip of 64 columns, or along a row if that takes fewer calls or the pitch is too long.
    const bool down =
        rows * kRepeatFloats >= width && dst.row_blocks <= 255 && a.row_blocks <= 255 && b.row_blocks <= 255;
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
template <RowOp kOp>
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
    AscendC::ReduceRepeat<kType>(packed, folded ? partial : x, static_cast<std::int32_t>(smaller(width, kRepeatFloats)),
                                 rows, 1, 1, folded ? 8 : pitch / kBlockFloats, AscendC::ReduceOrder::ORDER_ONLY_VALUE);
    vector_fence();
}

// One value for each row of a batch, in the forms that it passes through.
class RowStatistic {
public:
    static constexpr std::uint32_t kBytesPerRow = (kRepeatFloats + kBlockFloats + 1) * sizeof(float);
    // Brcb works on eight rows at a time.
    static constexpr std::uint32_t kFixedBytes = 8 * (kBlockFloats + 1) * sizeof(float);

    RowStatistic(Scratch& scratch, std::uint32_t rows)
        : partial_(scratch.take(rows * kRepeatFloats)),
          packed_(scratch.take(rows)),
          blocks_(scratch.take(pad_to(rows, 8) * kBlockFloats)) {}

    template <RowOp kOp>
    void reduce(const Floats& x, std::uint32_t rows, std::uint32_t width, std::uint32_t pitch) {
        rows_ = rows;
        reduce_rows<kOp>(packed_, x, partial_, rows, width, pitch);
        AscendC::Brcb(blocks_, packed_, static_cast<std::uint8_t>(pad_to(rows, 8) / 8), {1, 8});
        vector_fence();
    }

    const Floats& blocks() const { return blocks_; }
    FloatOps ops() const { return {rows_ * kBlockFloats}; }
    RowOperand operand() const { return RowOperand::per_row(blocks_); }
    // Free between reductions, and at least as large as blocks().
    const Floats& spare() const { return partial_; }

    // A block of equal values per row.
    template <typename T>
    void store_blocks(const AscendC::LocalTensor<T>& dst) const {
        if constexpr (std::is_same_v<T, float>) {
            AscendC::DataCopy(dst, blocks_, rows_ * kBlockFloats);
        } else {
            AscendC::Cast(dst, blocks_, AscendC::RoundMode::CAST_NONE, std::uint64_t{16},
                          static_cast<std::uint8_t>(rows_), {1, 0, 1, 1});
        }
        vector_fence();
    }
    // An element per row. A sum of one lane is the only vector write that needs no 32-byte alignment.
    template <typename T>
    void store_packed(const AscendC::LocalTensor<T>& dst) const {
        const AscendC::LocalTensor<T> converted = partial_.ReinterpretCast<T>();
        store_blocks(converted);
        AscendC::ReduceRepeat<AscendC::ReduceType::SUM>(dst, converted, 1, rows_, 1, 1, 1);
        vector_fence();
    }

private:
    Floats partial_;
    Floats packed_;
    Floats blocks_;
    std::uint32_t rows_ = 0;
};

inline void check_row_shape(const char* call, std::uint32_t width, std::uint32_t pitch, std::uint32_t element_bytes) {
    if (width == 0 || width > pitch || pitch * element_bytes % 32 != 0) {
        port::fail(isa::Rule::Parameter, "pad each row to a multiple of 32 bytes, and give both of its lengths",
                   "%s is given rows of %u elements, padded to %u", call, width, pitch);
    }
}

}  // namespace ascsim::lib
