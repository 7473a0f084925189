// What asctile's generated code calls to move tiles between GM and UB.
#pragma once

#include "lib/tile/discard.h"
#include "lib/tile/vector.h"
#include "lib/tile/window.h"

namespace ascsim::tile {

constexpr std::int64_t kMaxBursts = 4095;

// Fills a tile on behalf of MTE2: to its neighbours in the program, all of a load is work of that pipe.
template <typename T>
void Prefill(const LocalTensor<T>& dst, T value, std::uint32_t count) {
    Await<AscendC::HardEvent::MTE2_V>();
    FillTile(dst, value, count);
    Await<AscendC::HardEvent::V_MTE2>();
}

// The bursts for `count` rows: one, if they touch on both sides.
template <typename T>
AscendC::DataCopyExtParams Bursts(const Span& columns, std::int64_t count, bool inward) {
    const std::int64_t bytes = columns.real * sizeof(T);
    const std::int64_t global_gap = (columns.extent - columns.real) * sizeof(T);
    const std::int64_t local_gap = (columns.size * sizeof(T) + 31) / 32 - (bytes + 31) / 32;
    if (global_gap == 0 && local_gap == 0 && bytes % 32 == 0) {
        return AscendC::DataCopyExtParams(1, count * bytes, 0, 0, 0);
    }
    return AscendC::DataCopyExtParams(count, bytes, inward ? global_gap : local_gap, inward ? local_gap : global_gap,
                                      0);
}

template <typename T>
AscendC::DataCopyPadExtParams<T> Padding(std::int64_t elements, T value) {
    const auto rest = static_cast<std::uint8_t>(-elements & (32 / sizeof(T) - 1));
    return {rest != 0, 0, rest, value};
}

template <typename T, int kRank>
void LoadRows(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Span (&spans)[kRank],
              const AscendC::DataCopyPadExtParams<T>& padding) {
    const Span& rows = spans[kRank - 2];
    const Span& columns = spans[kRank - 1];
    ForEachMatrix<kRank>(spans, 0, 0, [&](std::int64_t to, std::int64_t from) {
        for (std::int64_t row = 0; row < rows.real; row += kMaxBursts) {
            AscendC::DataCopyPad(dst[to + row * columns.size], src[from + row * columns.extent],
                                 Bursts<T>(columns, smaller(kMaxBursts, rows.real - row), true), padding);
        }
    });
}

template <typename T, int kRank>
void Load(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Span (&spans)[kRank], api::ScalarOf<T> pad) {
    if (IsClipped(spans)) {
        Prefill(dst, pad, dst.GetSize());
    }
    LoadRows(dst, src, spans, Padding(spans[kRank - 1].real, pad));
}

// Without padding, the clipped part holds what an earlier tile left there, and what the copy adds to each row to fill a
// block. The checker must take neither for data.
template <typename T, int kRank>
void Load(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Span (&spans)[kRank]) {
    const std::uint64_t address = dst.view().place.address;
    const Span& columns = spans[kRank - 1];
    if (IsClipped(spans)) {
        Discard(address, dst.GetLength());
    }
    LoadRows(dst, src, spans, {});
    if (columns.real > 0 && columns.real < columns.size) {
        const std::uint64_t pitch = columns.size * sizeof(T);
        const std::uint64_t loaded = columns.real * sizeof(T);
        std::uint64_t rows = 1;
        for (int axis = 0; axis < kRank - 1; ++axis) {
            rows *= spans[axis].size;
        }
        Discard(address + loaded, pitch - loaded, rows, pitch);
    }
}

template <typename T, int kRank>
void Store(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Span (&spans)[kRank]) {
    const Span& rows = spans[kRank - 2];
    const Span& columns = spans[kRank - 1];
    ForEachMatrix<kRank>(spans, 0, 0, [&](std::int64_t from, std::int64_t to) {
        for (std::int64_t row = 0; row < rows.real; row += kMaxBursts) {
            AscendC::DataCopyPad(dst[to + row * columns.extent], src[from + row * columns.size],
                                 Bursts<T>(columns, smaller(kMaxBursts, rows.real - row), false));
        }
    });
}

// Rows of `width` elements in GM that an index tile picks. In UB each is padded to whole blocks.
struct IndexedRows {
    std::int64_t first;   // the row of the tensor that `offset` counts from
    std::int64_t offset;  // added to each index
    std::int64_t extent;
    std::int64_t width;
    std::int64_t count;
    bool skips_outside;

    // Calls visit(offset in the tile, offset in the tensor).
    template <typename T, typename Index, typename Visit>
    void ForEach(const LocalTensor<Index>& indices, std::int64_t capacity, const Visit& visit) const {
        for (std::int64_t i = 0; i < count && i < capacity; ++i) {
            const std::int64_t row = offset + indices.GetValue(i);
            if (!skips_outside || (row >= 0 && row < extent)) {
                visit(i * lib::pad_to(width, 32 / sizeof(T)), (first + row) * width);
            }
        }
    }
};

template <typename T, typename Index>
void GatherRows(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const LocalTensor<Index>& indices,
                std::int64_t capacity, const IndexedRows& rows, api::ScalarOf<T> pad) {
    if (rows.skips_outside || rows.count < capacity) {
        Prefill(dst, pad, dst.GetSize());
    }
    rows.ForEach<T>(indices, capacity, [&](std::int64_t to, std::int64_t from) {
        AscendC::DataCopyPad(dst[to], src[from], AscendC::DataCopyExtParams(1, rows.width * sizeof(T), 0, 0, 0),
                             Padding(rows.width, pad));
    });
}

template <typename T, typename Index>
void ScatterRows(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<Index>& indices,
                 std::int64_t capacity, const IndexedRows& rows) {
    rows.ForEach<T>(indices, capacity, [&](std::int64_t from, std::int64_t to) {
        AscendC::DataCopyPad(dst[to], src[from], AscendC::DataCopyExtParams(1, rows.width * sizeof(T), 0, 0, 0));
        // Of equal indices, the last wins.
        AscendC::PipeBarrier<PIPE_MTE3>();
    });
}

}  // namespace ascsim::tile
