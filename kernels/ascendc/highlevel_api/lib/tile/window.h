// The parts of tensors that asctile's generated code addresses, and their checks at run time.
#pragma once

#include "kernel_basic_api.h"

namespace ascsim::tile {

using AscendC::GlobalTensor;
using AscendC::LocalTensor;

// The event ID that the compiler leaves free for a set that is waited for at once.
constexpr std::int32_t kPassingEvent = 5;

template <AscendC::HardEvent kEvent>
void Await() {
    AscendC::SetFlag<kEvent>(kPassingEvent);
    AscendC::WaitFlag<kEvent>(kPassingEvent);
}

// One axis of a tile in a global tensor of that `extent`, clipped at its edge and to `limit`.
struct Span {
    Span(std::int64_t tensor_extent, std::int64_t start, std::int64_t tile_size, std::int64_t limit = INT64_MAX)
        : extent(tensor_extent), offset(start), size(tile_size), real(limit < size ? limit : size) {
        if (start < 0) {
            port::fail(isa::Rule::Bounds, "offsets start at 0; only the far edge of a tensor clips a tile",
                       "the tile starts at offset %lld", static_cast<long long>(start));
        }
        real = extent - offset < real ? extent - offset : real;
    }

    std::int64_t extent, offset, size;
    std::int64_t real;  // 0 or less if nothing is left
};

// Calls visit(offset in the tile, offset in the tensor) for each matrix that the last two axes make.
template <int kRank, typename Visit>
void ForEachMatrix(const Span* spans, std::int64_t in_tile, std::int64_t in_tensor, const Visit& visit) {
    if constexpr (kRank == 2) {
        if (spans[0].real > 0 && spans[1].real > 0) {
            visit(in_tile * spans[0].size * spans[1].size,
                  (in_tensor * spans[0].extent + spans[0].offset) * spans[1].extent + spans[1].offset);
        }
    } else {
        for (std::int64_t i = 0; i < spans->real; ++i) {
            ForEachMatrix<kRank - 1>(spans + 1, in_tile * spans->size + i,
                                     in_tensor * spans->extent + spans->offset + i, visit);
        }
    }
}

template <int kRank>
bool IsClipped(const Span (&spans)[kRank]) {
    bool clipped = false;
    for (const Span& span : spans) {
        clipped |= span.real != span.size;
    }
    return clipped;
}

template <typename T, int kRank>
T LoadScalar(const GlobalTensor<T>& src, const Span (&spans)[kRank], api::ScalarOf<T> pad) {
    ForEachMatrix<kRank>(spans, 0, 0, [&](std::int64_t /*to*/, std::int64_t from) { pad = src.GetValue(from); });
    return pad;
}

template <int kRank>
void RequireInside(const Span (&spans)[kRank]) {
    for (const Span& span : spans) {
        if (span.real <= 0) {
            port::fail(isa::Rule::Bounds, "load it under an `if`, or give a pad_value",
                       "copy_in reads a scalar at offset %lld of an axis that has %lld elements",
                       static_cast<long long>(span.offset), static_cast<long long>(span.extent));
        }
    }
}

template <typename T, int kRank>
T LoadScalar(const GlobalTensor<T>& src, const Span (&spans)[kRank]) {
    RequireInside(spans);
    return LoadScalar(src, spans, T{});
}

template <typename T>
GlobalTensor<T> PastL2(GlobalTensor<T> tensor) {
    tensor.SetL2CacheHint(AscendC::CacheMode::CACHE_MODE_DISABLE);
    return tensor;
}

// A run-time offset of `copy`, which has to be a multiple of `unit`.
inline void CheckOffset(int axis, std::int64_t offset, std::int64_t size, std::int64_t extent, std::int64_t unit) {
    if (offset < 0 || offset > extent - size) {
        port::fail(isa::Rule::Bounds, "keep offset + shape within the source's shape",
                   "copy takes %lld elements from offset %lld on axis %d, but the source has %lld",
                   static_cast<long long>(size), static_cast<long long>(offset), axis, static_cast<long long>(extent));
    }
    if (offset % unit != 0) {
        port::fail(isa::Rule::Alignment, "start the window on a column of fractals",
                   "copy starts at offset %lld on axis %d, which is not a multiple of %lld",
                   static_cast<long long>(offset), axis, static_cast<long long>(unit));
    }
}

template <typename T>
void Print(const T& value) {
    if constexpr (is_float(api::type_of<T>())) {
        AscendC::printf("%g", value);
    } else {
        AscendC::printf("%lld", static_cast<long long>(value));
    }
}

template <typename T>
void Print(const LocalTensor<T>& tile, std::uint32_t count, std::uint32_t width) {
    for (std::uint32_t i = 0; i < count; ++i) {
        AscendC::printf("%s", i == 0 ? "[" : i % width == 0 ? "\n " : " ");
        Print(tile.GetValue(i));
    }
    AscendC::printf("]");
}

inline void Assert(bool holds, const char* message) {
    if (!holds) {
        port::fail(isa::Rule::Trap, "check the kernel's arguments", "device_assert fails: %s", message);
    }
}

}  // namespace ascsim::tile
