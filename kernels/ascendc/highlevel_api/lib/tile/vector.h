// What asctile's generated code calls for work in UB. Tiles there are dense and row-major.
#pragma once

#include "lib/common/rows.h"

#pragma ascsim on_demand FillTile CopyTile Rearrange ReduceRows ReduceAxis Choose AsWords

namespace ascsim::tile {

using AscendC::LocalTensor;
using lib::smaller;

template <typename T>
LocalTensor<std::uint16_t> AsWords(const LocalTensor<T>& tile) {
    return tile.template ReinterpretCast<std::uint16_t>();
}

// Not every product duplicates 8-bit and 64-bit elements.
template <typename T>
void FillTile(const LocalTensor<T>& dst, api::ScalarOf<T> value, std::uint32_t count) {
    if constexpr (sizeof(T) == 1) {
        AscendC::Duplicate(AsWords(dst), static_cast<std::uint8_t>(value) * 0x101, (count + 1) / 2);
    } else if (sizeof(T) == 8 && api::bits_in(value) == 0) {
        AscendC::Duplicate(AsWords(dst), 0, count * 4);
    } else {
        AscendC::Duplicate(dst, value, count);
    }
}

template <typename T>
void CopyTile(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::uint32_t count) {
    AscendC::DataCopy(dst, src, lib::pad_to(count, 32 / sizeof(T)));
}

// Not every product selects integers, but their bits pass as floats.
template <typename T>
void Choose(const LocalTensor<T>& dst, const LocalTensor<std::uint8_t>& mask, const LocalTensor<T>& set,
            const LocalTensor<T>& clear, std::uint32_t count) {
    using U = std::conditional_t<sizeof(T) == 2, half, std::conditional_t<sizeof(T) == 4, float, T>>;
    AscendC::Select(dst.template ReinterpretCast<U>(), mask, set.template ReinterpretCast<U>(),
                    clear.template ReinterpretCast<U>(), AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE, count);
}

// An axis of a result, and the step in the source, in elements, that goes with it.
struct Axis {
    std::int32_t size;
    std::int32_t stride;
};

// The slow way, for any axes. Element i comes from the sum over the axes of (i / elements within the axis) times a
// weight, which vector arithmetic in float computes exactly.
template <typename T>
void GatherAxes(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::uint32_t first, const Axis* axes, int rank,
                const lib::TmpBytes& tmp) {
    std::uint32_t total = 1;
    for (int axis = 0; axis < rank; ++axis) {
        total *= axes[axis].size;
    }
    lib::Scratch scratch("a rearrangement", tmp);
    const std::uint32_t step = smaller(lib::pad_to(total, 32), scratch.fit(3 * sizeof(float), 32));
    const lib::Floats position = scratch.take(step);
    const LocalTensor<std::int32_t> quotient = scratch.take<std::int32_t>(step);
    const LocalTensor<std::int32_t> offsets = scratch.take<std::int32_t>(step);
    const lib::Floats ratio = quotient.ReinterpretCast<float>();
    for (std::uint32_t done = 0; done < total; done += step) {
        const std::uint32_t count = smaller(step, total - done);
        AscendC::CreateVecIndex(position, static_cast<float>(done) + 0.5F, count);
        AscendC::Duplicate(offsets, static_cast<std::int32_t>(first * sizeof(T)), count);
        std::int32_t within = 1;
        for (int axis = rank - 1; axis >= 0; within *= axes[axis--].size) {
            const std::int32_t carried = axis + 1 < rank ? axes[axis + 1].size * axes[axis + 1].stride : 0;
            AscendC::Muls(ratio, position, 1.0F / static_cast<float>(within), count);
            AscendC::Cast(quotient, ratio, AscendC::RoundMode::CAST_FLOOR, count);
            AscendC::Muls(quotient, quotient, (axes[axis].stride - carried) * std::int32_t{sizeof(T)}, count);
            AscendC::Add(offsets, offsets, quotient, count);
        }
        AscendC::Gather(dst[done], src, offsets.ReinterpretCast<std::uint32_t>(), 0, count);
    }
}

// Fills each row of dst with one element of src.
template <typename T>
void SpreadColumn(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::uint32_t rows, std::uint32_t width,
                  const lib::TmpBytes& tmp) {
    using Bits = std::conditional_t<sizeof(T) == 2, std::uint16_t, std::uint32_t>;
    lib::Scratch scratch("a broadcast", tmp);
    const std::uint32_t batch = smaller(lib::kRowBatch, scratch.fit(32, 16));
    const LocalTensor<Bits> blocks = scratch.take<Bits>(batch * 32 / sizeof(Bits));
    const std::uint32_t words = width * sizeof(T) / 2;
    for (std::uint32_t row = 0; row < rows; row += batch) {
        const auto count = static_cast<std::uint8_t>(smaller(batch, rows - row));
        AscendC::Brcb(blocks, src[row].template ReinterpretCast<Bits>(), (count + 7) / 8, {1, 8});
        for (std::uint32_t word = 0; word < words; word += 128) {
            AscendC::Or(AsWords(dst)[row * words + word], AsWords(blocks), AsWords(blocks),
                        std::uint64_t{smaller(128, words - word)}, count,
                        AscendC::BinaryRepeatParams(1, 0, 0, words / 16, 1, 1));
        }
    }
}

// dst[i, j, ...] = src[first + i * stride0 + j * stride1 + ...]: windows, broadcasts and transpositions.
template <typename T, int kRank>
void Rearrange(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::uint32_t first, const Axis (&axes)[kRank],
               const lib::TmpBytes& tmp) {
    constexpr std::int32_t kBlock = 32 / sizeof(T);
    const Axis run = axes[kRank - 1];
    const Axis rows = kRank > 1 ? axes[kRank > 1 ? kRank - 2 : 0] : Axis{1, run.size};
    // A lone run may end inside a block, since every tile is padded to one.
    bool in_blocks = first % kBlock == 0 && (kRank == 1 || run.size % kBlock == 0);
    if constexpr (kRank == 2 && (sizeof(T) == 2 || sizeof(T) == 4)) {
        if (in_blocks && run.stride == 0 && rows.stride == 1 && run.size / kBlock <= 255) {
            SpreadColumn(dst, src[first], rows.size, run.size, tmp);
            return;
        }
    }
    std::int32_t planes = 1;
    for (int axis = 0; axis < kRank - 1; ++axis) {
        in_blocks = in_blocks && axes[axis].stride % kBlock == 0;
        planes *= axis < kRank - 2 ? axes[axis].size : 1;
    }
    if (!in_blocks || run.stride != 1 || (rows.stride != 0 && rows.stride < run.size) || rows.size > 4095) {
        GatherAxes(dst, src, first, axes, kRank, tmp);
        return;
    }
    const std::int32_t blocks = (run.size + kBlock - 1) / kBlock;
    for (std::int32_t plane = 0; plane < planes; ++plane) {
        std::uint32_t from = first;
        for (std::int32_t axis = kRank - 3, rest = plane; axis >= 0; rest /= axes[axis--].size) {
            from += rest % axes[axis].size * axes[axis].stride;
        }
        const LocalTensor<T> to = dst[plane * rows.size * run.size];
        if (rows.stride != 0) {
            AscendC::DataCopy(to, src[from],
                              AscendC::DataCopyParams(rows.size, blocks, (rows.stride - run.size) / kBlock, 0));
            continue;
        }
        // One row many times: each copy doubles what is there.
        AscendC::DataCopy(to, src[from], run.size);
        for (std::int32_t done = 1; done < rows.size; done *= 2) {
            AscendC::DataCopy(to[done * run.size], to, smaller(done, rows.size - done) * run.size);
        }
    }
}

// dst[r] = the reduction of row r. Rows are whole blocks, unless there is only one.
template <lib::RowOp kOp>
void ReduceRows(const lib::Floats& dst, const lib::Floats& src, std::uint32_t rows, std::uint32_t width,
                const lib::TmpBytes& tmp) {
    lib::Scratch scratch("a reduction", tmp);
    const std::uint32_t batch =
        smaller(smaller(rows, lib::kRowBatch), scratch.fit(lib::kRepeatFloats * sizeof(float), 8));
    const lib::Floats partial = scratch.take(batch * lib::kRepeatFloats);
    for (std::uint32_t row = 0; row < rows; row += batch) {
        lib::reduce_rows<kOp>(dst[row], src[row * width], partial, smaller(batch, rows - row), width,
                              lib::pad_to(width, 8));
    }
}

// Reduces the middle axis of [outer, size, inner] with `combine(dst, a, b, count)`. `slice` is as large as dst.
template <typename T, typename Combine>
void ReduceAxis(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::int32_t outer, std::int32_t size,
                std::int32_t inner, const LocalTensor<T>& slice, const lib::TmpBytes& tmp, Combine combine) {
    const bool in_place = outer == 1 && inner * sizeof(T) % 32 == 0;
    for (std::int32_t i = 0; i < size; ++i) {
        if (i == 0 || !in_place) {
            Rearrange(i == 0 ? dst : slice, src, i * inner, {{outer, size * inner}, {inner, 1}}, tmp);
        }
        if (i != 0) {
            combine(dst, dst, in_place ? src[i * inner] : slice, outer * inner);
        }
    }
}

}  // namespace ascsim::tile
