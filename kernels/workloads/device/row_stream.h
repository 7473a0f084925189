// Streams tiles of rows through a vector core. They are float while in UB, whatever their type in GM.
#pragma once

#include "common.h"

namespace ascsim::workloads {

struct Matrix {
    GM_ADDR address;
    Type type;
    uint64_t pitch;

    __aicore__ Matrix at(uint64_t row, uint64_t column) const {
        return {address + (row * pitch + column) * size_of(type), type, pitch};
    }
};

// A tile's rows lie RowTiling::tile_columns apart in UB. What lies between them is computed on, and dropped.
class RowStream {
public:
    using Floats = LocalTensor<float>;

    __aicore__ explicit RowStream(const RowTiling& t) : pitch_(t.tile_columns), capacity_(t.tile_rows * pitch_) {
        set_free<HardEvent::V_MTE2>(RowTiling::kInputSlots);
        set_free<HardEvent::MTE3_V>(RowTiling::kOutputSlots);
    }

    __aicore__ void finish() {
        wait_free<HardEvent::V_MTE2>(RowTiling::kInputSlots);
        wait_free<HardEvent::MTE3_V>(RowTiling::kOutputSlots);
        PipeBarrier<PIPE_ALL>();
    }

    __aicore__ Floats buffer(uint32_t number) const {
        return {TPosition::VECCALC, RowTiling::kSmallBytes + (kSlots * 2 + number * 4) * capacity_, capacity_};
    }
    // One of four lists with a number for each row.
    __aicore__ Floats numbers(uint32_t list) const { return small(list * RowTiling::kMostRows, RowTiling::kMostRows); }

    // Sets the shape that the calls below work on.
    __aicore__ void shape(uint32_t rows, uint32_t columns) {
        rows_ = rows;
        columns_ = columns;
    }
    __aicore__ uint32_t count() const { return count(rows_); }

    __aicore__ void load(const Floats& to, const Matrix& from) { load(to, from, rows_); }
    __aicore__ void load(const Floats& to, const Matrix& from, uint32_t rows) {
        const LocalTensor<uint8_t> raw = slot(input_);
        const uint32_t size = size_of(from.type), bytes = columns_ * size;
        WaitFlag<HardEvent::V_MTE2>(input_);
        DataCopyPad(raw, global<uint8_t>(from.address),
                    DataCopyExtParams(rows, bytes, (from.pitch - columns_) * size, gap(size), 0),
                    DataCopyPadExtParams<uint8_t>());
        order<HardEvent::MTE2_V>(input_);
        if (from.type == Type::Bfloat16) {
            Cast(to, raw.ReinterpretCast<bfloat16_t>(), RoundMode::CAST_NONE, count(rows));
        } else if (from.type == Type::Half) {
            Cast(to, raw.ReinterpretCast<half>(), RoundMode::CAST_NONE, count(rows));
        } else {
            const LocalTensor<half> halves = raw.ReinterpretCast<half>(), staged = to.ReinterpretCast<half>();
            Cast(staged, raw.ReinterpretCast<int8_t>(), RoundMode::CAST_NONE, count(rows));
            Muls(halves, staged, static_cast<half>(1 / kInt8Steps), count(rows));
            Cast(to, halves, RoundMode::CAST_NONE, count(rows));
        }
        SetFlag<HardEvent::V_MTE2>(input_);
        input_ = (input_ + 1) % RowTiling::kInputSlots;
    }

    // Storing int8 overwrites `from`.
    __aicore__ void store(const Matrix& to, const Floats& from) {
        const LocalTensor<uint8_t> raw = slot(RowTiling::kInputSlots + output_);
        const uint32_t size = size_of(to.type);
        WaitFlag<HardEvent::MTE3_V>(output_);
        if (to.type == Type::Bfloat16) {
            Cast(raw.ReinterpretCast<bfloat16_t>(), from, RoundMode::CAST_RINT, count());
        } else {
            Cast(raw.ReinterpretCast<half>(), from, RoundMode::CAST_RINT, count());
        }
        if (to.type == Type::Int8) {
            const LocalTensor<half> staged = from.ReinterpretCast<half>();
            Muls(staged, raw.ReinterpretCast<half>(), static_cast<half>(kInt8Steps), count());
            Cast(raw.ReinterpretCast<int8_t>(), staged, RoundMode::CAST_RINT, count());
        }
        order<HardEvent::V_MTE3>(output_);
        DataCopyPad(
            global<uint8_t>(to.address), raw,
            DataCopyExtParams(rows_, columns_ * size, gap(size), rows_ == 1 ? 0 : (to.pitch - columns_) * size, 0));
        SetFlag<HardEvent::MTE3_V>(output_);
        output_ = (output_ + 1) % RowTiling::kOutputSlots;
    }

    // Overwrites `tile`.
    __aicore__ void sum_rows(const Floats& sums, const Floats& tile) const {
        if (by_columns()) {
            const uint32_t step = pitch_ / kBlockLanes;
            for (uint32_t column = kLanes; column < columns_; column += kLanes) {
                Add(tile, tile, tile[column], least(kLanes, columns_ - column), rows_,
                    BinaryRepeatParams(1, 1, 1, step, step, step));
            }
            WholeReduceSum(sums, tile, least(kLanes, columns_), rows_, 1, 1, step);
        } else {
            for (uint32_t row = 0; row < rows_; ++row) {
                ReduceSum(sums[row], tile[row * pitch_], small(kScratch, kSpread - kScratch), columns_);
            }
        }
    }

    __aicore__ void add_to_rows(const Floats& tile, const Floats& numbers) const { by_row<false>(tile, numbers); }
    __aicore__ void scale_rows(const Floats& tile, const Floats& numbers) const { by_row<true>(tile, numbers); }

    __aicore__ void scale_columns(const Floats& tile, const Floats& factors) const {
        if (by_columns()) {
            const uint32_t step = pitch_ / kBlockLanes;
            for (uint32_t column = 0; column < columns_; column += kLanes) {
                Mul(tile[column], tile[column], factors[column], kLanes, rows_,
                    BinaryRepeatParams(1, 1, 1, step, step, 0));
            }
        } else {
            for (uint32_t row = 0; row < rows_; ++row) {
                Mul(tile[row * pitch_], tile[row * pitch_], factors, columns_);
            }
        }
    }

    // x becomes 1 / sqrt(x + epsilon). Rsqrt is only an estimate.
    __aicore__ void invert_roots(const Floats& x, const Floats& spare, float epsilon) const {
        Adds(x, x, epsilon, rows_);
        Sqrt(spare, x, rows_);
        Div(x, spare, x, rows_);
    }

private:
    static constexpr uint32_t kSlots = RowTiling::kInputSlots + RowTiling::kOutputSlots;
    static constexpr uint32_t kScratch = 4 * RowTiling::kMostRows, kSpread = 2 * kScratch;
    static constexpr uint32_t kWidestStride = 255;

    __aicore__ static Floats small(uint32_t first, uint32_t count) { return {TPosition::VECCALC, first * 4, count}; }
    __aicore__ LocalTensor<uint8_t> slot(uint32_t number) const {
        return {TPosition::VECCALC, RowTiling::kSmallBytes + number * 2 * capacity_, 2 * capacity_};
    }
    __aicore__ uint32_t count(uint32_t rows) const { return (rows - 1) * pitch_ + columns_; }
    __aicore__ uint32_t gap(uint32_t size) const { return (pitch_ - columns_) * size / kBlockBytes; }
    // Whether fewer instructions go down the rows, a repeat wide, than along them.
    __aicore__ bool by_columns() const { return columns_ <= rows_ * kLanes && pitch_ <= kWidestStride * kBlockLanes; }

    template <bool kScales>
    __aicore__ void by_row(const Floats& tile, const Floats& numbers) const {
        const Floats spread = small(kSpread, RowTiling::kMostRows * kBlockLanes);
        Brcb(spread, numbers, pieces(rows_, kBlockLanes), BrcbRepeatParams(1, kBlockLanes));
        const bool down = by_columns();
        const uint32_t across = pieces(columns_, kLanes), step = (down ? pitch_ : kLanes) / kBlockLanes;
        const BinaryRepeatParams strides(1, 1, 0, step, step, down ? 1 : 0);
        for (uint32_t i = 0; i < (down ? across : rows_); ++i) {
            const Floats part = tile[i * (down ? kLanes : pitch_)], number = spread[down ? 0 : i * kBlockLanes];
            if constexpr (kScales) {
                Mul(part, part, number, kLanes, down ? rows_ : across, strides);
            } else {
                Add(part, part, number, kLanes, down ? rows_ : across, strides);
            }
        }
    }

    const uint32_t pitch_, capacity_;
    uint32_t rows_ = 0, columns_ = 0;
    int32_t input_ = 0, output_ = 0;
};

}  // namespace ascsim::workloads
