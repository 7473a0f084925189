// What the host tells each kernel of a workload. Sizes count elements unless their names say bytes.
#pragma once

#include <cstdint>

namespace ascsim::workloads {

enum class Type : std::uint32_t { Half, Bfloat16, Int8 };

constexpr std::uint32_t size_of(Type type) { return type == Type::Int8 ? 1 : 2; }

constexpr std::uint32_t kSide = 16;        // rows of a fractal
constexpr std::uint32_t kBlockBytes = 32;  // a fractal's row, and the unit of UB
constexpr std::uint32_t kLanes = 64;       // floats in a repeat
constexpr std::uint32_t kBlockLanes = 8;   // floats in a block
constexpr std::uint32_t kFewChannels = 4;  // a 3D load packs such pixels densely
constexpr float kInt8Steps = 16;           // an activation in int8 counts sixteenths
constexpr float kMasked = -1e30F;

// Each memory of a cube core has two slots, and these say where the second begins.
struct CubeSlots {
    std::uint32_t l1_bytes, l0a_bytes, l0b_bytes;
    std::uint32_t l0c_bytes;  // 0: one result takes more than half of L0C
    std::uint32_t ordered_fractals;
};

struct CubeTile {
    std::uint32_t n;
    std::uint32_t k;             // the depth of one Mmad
    std::uint32_t chunk;         // the channels in a slot of L1
    std::uint32_t right_offset;  // where the right operand begins in that slot
};

// A convolution without padding, from NHWC to NHWC. A GEMM is one of 1 x 1 over a single line of pixels.
struct ProductShape {
    std::uint32_t groups, images, height, width, channels;
    std::uint32_t filter_height, filter_width, stride, filters;
    std::uint32_t in_pitch, out_pitch;  // between pixels
    std::uint64_t in_group, out_group;  // between groups

    constexpr std::uint32_t taps() const { return filter_height * filter_width; }
    constexpr std::uint32_t out_height() const { return (height - filter_height) / stride + 1; }
    constexpr std::uint32_t out_width() const { return (width - filter_width) / stride + 1; }
};

struct ProductTiling {
    ProductShape shape;
    Type in, out;
    CubeSlots slots;
    CubeTile tile;
    std::uint32_t lines, span;  // a tile of the result is whole lines, or a span of one line
    std::uint32_t band;         // so many of them meet all filters before the next, and stay in L2 meanwhile
    std::uint32_t depth;        // of a filter as it is stored, in whole fractals
    std::uint32_t few_channels;
    std::uint32_t scale_bits;  // a float that takes sums of int8 to the result
};

struct AttentionTiling {
    Type type;
    // A head's queries are the rows of its tiles. In decode a "head" is a KV head, and its rows are its query heads.
    std::uint32_t sequences, heads, heads_per_cache, queries, keys, capacity, dimension;
    std::uint32_t causal, window;
    std::uint32_t query_pitch, head_stride;
    std::uint64_t sequence_stride;
    float scale;
    std::uint32_t rows, block;   // a step's queries and keys
    std::uint32_t share, strip;  // the rows of a vector core, and those that it takes at a time
    std::uint32_t mask_columns, mask_pitch, mask_origin;
    CubeSlots slots;
    CubeTile scores, values;

    // One of a cube core's two slots in the workspace: scores, partial results, weights.
    constexpr std::uint64_t slot_bytes() const { return std::uint64_t{rows} * (4 * block + 4 * dimension + 2 * block); }
    constexpr std::uint32_t ub_bytes() const {
        return 4 * (strip * (2 * block + mask_columns + block / 2 + block / kBlockLanes) +
                    share * (dimension + 6 + kBlockLanes));
    }
};

// The kernels that stream a matrix through UB.
struct RowTiling {
    static constexpr std::uint32_t kInputSlots = 4, kOutputSlots = 2, kMostRows = 64, kSmallBytes = 4096;

    Type in, out;
    std::uint32_t rows, columns;
    std::uint32_t tile_rows, tile_columns;  // the latter in whole repeats
};

struct NormTiling : RowTiling {
    static constexpr std::uint32_t kBuffers = 3;
    std::uint32_t centred;
    float epsilon;
};

// `columns` is half a head. Each of `runs` has `rows` tokens that lie `cache_row` apart in the cache.
struct RotaryTiling : RowTiling {
    static constexpr std::uint32_t kBuffers = 6;
    std::uint32_t runs, heads, kv_heads, rotates, normalises;
    std::uint64_t cache_start, cache_row, cache_head, cache_run;
    float epsilon;
};

struct ActivationTiling : RowTiling {
    static constexpr std::uint32_t kBuffers = 3;
    std::uint32_t gelu, gated;
};

// Each row is a weighted sum of `terms` rows. With no terms it is the same row, in another type.
struct GatherTiling : RowTiling {
    static constexpr std::uint32_t kBuffers = 2;
    std::uint32_t terms;
};

// The launches, which only Ascend C can spell. `gm` holds the kernel's pointers, in order.
struct Kernels {
    template <typename Tiling>
    using Launch = void (*)(std::uint32_t blocks, const Tiling& tiling, std::uint8_t* const* gm);

    Launch<ProductTiling> product;
    Launch<AttentionTiling> attention;
    Launch<NormTiling> norm;
    Launch<RotaryTiling> rotary;
    Launch<ActivationTiling> activation;
    Launch<GatherTiling> gather;
};

// The program's main(). Its arguments are the workload's file and NAME=VALUE words.
int run(const Kernels& kernels, int argc, char** argv);

}  // namespace ascsim::workloads
