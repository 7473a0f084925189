// Vector calls over the rows of a matrix, in as few instructions as the strides allow.
#pragma once

#include "lib/data_common/elements.h"

#pragma ascsim on_demand PitchedRows zip_rows cast_rows copy_rows fill_columns

namespace ascsim::vector_data {

template <typename T>
struct PitchedRows {
    LocalTensor<T> start;
    std::uint32_t pitch = 0;  // elements, in whole blocks
    bool spread = false;      // each row is one block, which stands for all of its columns

    LocalTensor<T> at(std::uint32_t row, std::uint32_t column) const {
        return start[row * pitch + (spread ? 0 : column)];
    }
    std::uint8_t block_stride() const { return spread ? 0 : 1; }
    bool can_step() const { return pitch / kPerBlock<T> <= UINT8_MAX; }
    std::uint8_t repeat_stride(bool down, std::uint32_t lanes) const {
        return (down ? pitch : spread ? 0 : lanes) / kPerBlock<T>;
    }
};

// issue(row, column, lanes, repeats, down) covers the matrix, with repeats that go down the rows or along one.
template <typename Issue>
void cover_rows(std::uint32_t rows, std::uint32_t columns, std::uint32_t lanes, bool can_step, Issue issue) {
    if (can_step && rows >= divide_up(columns, lanes)) {
        for (std::uint32_t row = 0; row < rows; row += kMostRepeats) {
            for (std::uint32_t column = 0; column < columns; column += lanes) {
                issue(row, column, smaller(lanes, columns - column), smaller(kMostRepeats, rows - row), true);
            }
        }
        return;
    }
    const std::uint32_t whole = columns / lanes;
    for (std::uint32_t row = 0; row < rows; ++row) {
        for (std::uint32_t done = 0; done < whole; done += kMostRepeats) {
            issue(row, done * lanes, lanes, smaller(kMostRepeats, whole - done), false);
        }
        if (whole * lanes != columns) {
            issue(row, whole * lanes, columns - whole * lanes, 1, false);
        }
    }
}

// `call` forwards its arguments to a binary call such as Add.
template <typename T, typename Call>
void zip_rows(Call call, const PitchedRows<T>& dst, const PitchedRows<T>& a, const PitchedRows<T>& b,
              std::uint32_t rows, std::uint32_t columns) {
    constexpr std::uint32_t kLanes = kPerRepeat<T>;
    cover_rows(
        rows, columns, kLanes, dst.can_step() && a.can_step() && b.can_step(),
        [&](std::uint32_t row, std::uint32_t column, std::uint64_t lanes, std::uint8_t repeats, bool down) {
            call(dst.at(row, column), a.at(row, column), b.at(row, column), lanes, repeats,
                 AscendC::BinaryRepeatParams(1, a.block_stride(), b.block_stride(), dst.repeat_stride(down, kLanes),
                                             a.repeat_stride(down, kLanes), b.repeat_stride(down, kLanes)));
        });
}

// Older products lack Copy, and take Or with itself. Rows of bytes have an even length.
template <typename T>
void copy_rows(const PitchedRows<T>& dst, const PitchedRows<T>& src, std::uint32_t rows, std::uint32_t columns) {
    const auto words = [](const PitchedRows<T>& matrix) {
        return PitchedRows<std::uint16_t>{as<std::uint16_t>(matrix.start),
                                          static_cast<std::uint32_t>(matrix.pitch * sizeof(T) / 2), matrix.spread};
    };
    const auto copy = [](const auto& to, const auto& from, const auto& same, std::uint64_t lanes, std::uint8_t repeats,
                         const AscendC::BinaryRepeatParams& strides) {
        if constexpr (ASCSIM_ARCH < 2201) {
            AscendC::Or(to, from, same, lanes, repeats, strides);
        } else {
            AscendC::Copy(to, from, lanes, repeats,
                          {strides.dstBlkStride, strides.src0BlkStride, strides.dstRepStride, strides.src0RepStride});
        }
    };
    zip_rows(copy, words(dst), words(src), words(src), rows, columns * sizeof(T) / 2);
}

template <typename To, typename From>
void cast_rows(const PitchedRows<To>& dst, const PitchedRows<From>& src, RoundMode mode, std::uint32_t rows,
               std::uint32_t columns) {
    constexpr std::uint32_t kLanes = smaller(kPerRepeat<To>, kPerRepeat<From>);
    cover_rows(rows, columns, kLanes, dst.can_step() && src.can_step(),
               [&](std::uint32_t row, std::uint32_t column, std::uint64_t lanes, std::uint8_t repeats, bool down) {
                   AscendC::Cast(dst.at(row, column), src.at(row, column), mode, lanes, repeats,
                                 {1, 1, dst.repeat_stride(down, kLanes), src.repeat_stride(down, kLanes)});
               });
}

// Sets `count` columns from `first`, which all lie within one repeat of a block's start.
template <typename T>
void fill_columns(const PitchedRows<T>& dst, std::uint32_t rows, std::uint32_t first, std::uint32_t count, T value) {
    const std::uint32_t skipped = first % kPerBlock<T>;
    const std::uint64_t mask[2] = {((std::uint64_t{1} << count) - 1) << skipped, 0};
    const std::uint32_t step = dst.can_step() ? kMostRepeats : 1;
    for (std::uint32_t row = 0; row < rows && count != 0; row += step) {
        AscendC::Duplicate(dst.at(row, first - skipped), value, mask, smaller(step, rows - row), 1,
                           dst.repeat_stride(true, 0));
    }
}

}  // namespace ascsim::vector_data
