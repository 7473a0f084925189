#include "models/capi/field_table.h"

#include <algorithm>
#include <stdexcept>

#include "models/isa/families/copy.h"
#include "models/isa/families/fill.h"
#include "models/isa/families/load.h"
#include "models/isa/families/load3d.h"
#include "models/isa/families/rearrange.h"
#include "models/isa/families/sort.h"

namespace ascsim::capi {
namespace {

using namespace isa;
using Kind = FieldFacts::Kind;

constexpr std::int64_t k8 = 255, k12 = 4095, k16 = 65535, k21 = (1 << 21) - 1, k31 = INT32_MAX;
constexpr std::int64_t k40 = (std::int64_t{1} << 40) - 1;

struct Row : FieldFacts {
    Row& only(std::vector<Opcode> readers) {
        opcodes = std::move(readers);
        return *this;
    }
    Row& reg() {
        needs_reg = true;
        return *this;
    }
    Row& else_one() {
        idle = 1;
        return *this;
    }
    Row& array(unsigned count) {
        elements = count;
        return *this;
    }
    Row& in_blocks() {
        step = 32;
        return *this;
    }
};

Row number(const char* name, std::int64_t least, std::int64_t most, const char* unit, const char* meaning) {
    return {{name, Kind::Quantity, unit, least, most, meaning}};
}
Row choice(const char* name, std::int64_t most, const char* meaning) {
    return {{name, Kind::Choice, "", 0, most, meaning}};
}
Row flag(const char* name, const char* meaning) { return choice(name, 1, meaning); }
Row bits(const char* name, const char* meaning) { return {{name, Kind::Pattern, "", 0, 0, meaning}}; }

std::vector<FieldFacts> copies() {
    const std::vector<Opcode> bursts{kCopyBlocks, kCopyPad,   kCopyBias,  kCopyFractals,
                                     kCopyScales, kCopySlice, kCopyL1ToUb};
    const std::vector<Opcode> loops{kCopyCount, kCopyBlocks, kCopyPad};
    return {
        number("COPY_LENGTH", 0, k21, "",
               "Of a burst: bytes in OP_COPY_DATA_COPY and _PAD, fractals in OP_COPY_FRACTALS, the target's units for "
               "bias and scales, else blocks"),
        number("COPY_SOURCE_GAP", 0, k40, "",
               "From a burst's end to the next one: blocks, but bytes in slices and on the GM side of _PAD. For "
               "scales, from start to start")
            .only(bursts),
        number("COPY_DESTINATION_GAP", 0, k40, "", "The same in the destination").only(bursts),
        bits("COPY_PAD_VALUE", "The element that pads").only({kCopyPad}),
        number("COPY_COUNT", 0, k12, "bursts", "How many runs of COPY_LENGTH are moved").only(bursts).else_one(),
        number("COPY_LEFT_PADDING", 0, 32, "elements", "Added before each burst").only({kCopyPad}),
        number("COPY_RIGHT_PADDING", 0, 32, "elements", "Added after each burst").only({kCopyPad}),
        flag("COPY_PADS", "COPY_PAD_VALUE is given; otherwise the hardware chooses").only({kCopyPad}),
        flag("COPY_COMPACT", "Bursts touch in local memory, and only the last is padded").only({kCopyPad}).reg(),
        number("COPY_INNER_COUNT", 0, k21, "turns", "Of a loop round the bursts").only(loops).reg().else_one(),
        number("COPY_OUTER_COUNT", 0, k21, "turns", "Of a loop round that").only(loops).reg().else_one(),
        number("COPY_INNER_SOURCE_STRIDE", 0, k40, "bytes", "Between turns of the inner loop").only(loops).reg(),
        number("COPY_INNER_DESTINATION_STRIDE", 0, k40, "bytes", "The same in the destination").only(loops).reg(),
        number("COPY_OUTER_SOURCE_STRIDE", 0, k40, "bytes", "Between turns of the outer loop").only(loops).reg(),
        number("COPY_OUTER_DESTINATION_STRIDE", 0, k40, "bytes", "The same in the destination").only(loops).reg(),

        number("ND_TO_NZ_SOURCE_MATRIX_STRIDE", 0, k40, "elements", "Between matrices of the source"),
        number("ND_TO_NZ_SOURCE_ROW_STRIDE", 1, k40, "elements", "Between rows of the source"),
        number("ND_TO_NZ_MATRICES", 0, k12, "matrices", "How many are moved"),
        number("ND_TO_NZ_ROWS", 0, 16384, "rows", "Of each result"),
        number("ND_TO_NZ_COLUMNS", 0, k21, "elements", "In each row"),
        number("ND_TO_NZ_COLUMN_STRIDE", 1, 16384, "blocks", "Between a row's blocks in the destination"),
        number("ND_TO_NZ_ROW_STRIDE", 1, 16384, "blocks", "Between rows of the destination"),
        number("ND_TO_NZ_MATRIX_STRIDE", 0, k21 + 1, "elements", "Between matrices of the destination"),
        flag("ND_TO_NZ_SMALL_C0", "Rows of up to 4 elements are packed").reg(),
        number("ND_TO_NZ_BURSTS", 0, k12, "bursts", "Unless 0, the source is first laid out in GM as so many bursts")
            .only({kCopyNdToNz}),
        number("ND_TO_NZ_BURST_BYTES", 0, k21, "bytes", "Of each such burst").only({kCopyNdToNz}),
        number("ND_TO_NZ_BURST_SOURCE_GAP", 0, k16, "blocks", "Between them in UB").only({kCopyNdToNz}),
        number("ND_TO_NZ_BURST_STAGED_GAP", 0, k31, "bytes", "Between them in GM").only({kCopyNdToNz}),

        number("NZ_TO_ND_MATRICES", 0, k12, "matrices", "How many are moved"),
        number("NZ_TO_ND_ROWS", 1, 8192, "rows", "Of each matrix"),
        number("NZ_TO_ND_COLUMNS", 1, 8192, "elements", "In each row; a multiple of 16"),
        number("NZ_TO_ND_SOURCE_MATRIX_STRIDE", 1, 512, "x 256 elements", "Between matrices of the source"),
        number("NZ_TO_ND_SOURCE_COLUMN_STRIDE", 0, 4096, "x 16 elements", "Between the source's columns of fractals"),
        number("NZ_TO_ND_ROW_STRIDE", 1, k16, "elements", "Between rows of the destination"),
        number("NZ_TO_ND_MATRIX_STRIDE", 1, k16, "elements", "Between matrices of the destination"),

        bits("ND_DMA_PAD_VALUE", "The element that pads"),
        number("ND_DMA_SOURCE_STRIDE", 0, k40, "elements", "Of this dimension; 0 is the innermost"),
        number("ND_DMA_DESTINATION_STRIDE", 0, (1 << 20) - 1, "elements", "The same in the destination"),
        number("ND_DMA_SIZE", 0, (1 << 20) - 1, "elements", "Of this dimension, without padding").else_one(),
        number("ND_DMA_LEFT_PADDING", 0, k8, "elements", "Added before it"),
        number("ND_DMA_RIGHT_PADDING", 0, k8, "elements", "Added after it"),
        flag("ND_DMA_REPEATS_EDGES", "The nearest element pads"),

        number("RUNS_SOURCE_STRIDE", 0, k40, "bytes", "Between the starts of runs, on each axis; the innermost first")
            .array(3),
        number("RUNS_DESTINATION_STRIDE", 0, k40, "bytes", "The same in the destination").array(3),
        bits("RUNS_PATTERN", "The padding: these 8 bytes, repeated"),
        number("RUNS_COUNT", 0, k21, "runs", "On each axis").array(3).else_one(),
        number("RUNS_BYTES", 0, k21, "bytes", "Of each run, without padding"),
        number("RUNS_LEFT_PADDING", 0, 32, "bytes", "Added before each run"),
        number("RUNS_RIGHT_PADDING", 0, 63, "bytes", "Added after each run"),
        flag("RUNS_REPEATS_FIRST", "The run's first element pads"),

        bits("FILL_VALUE", "The element that fills").only({kFill}),
        number("FILL_REPEATS", 0, 32767, "repeats", "How many runs are filled"),
        number("FILL_LENGTH", 0, 32767, "", "Of a run: blocks in L1, else fractals"),
        number("FILL_DESTINATION_GAP", 0, 32767, "", "Between runs, in the same unit"),
        number("FILL_SOURCE_GAP", 0, k8, "blocks", "Between the rows that are broadcast").only({kBroadcastToCube}),
    };
}

std::vector<FieldFacts> pictures() {
    return {
        bits("IMAGE_MATRIX_ROW", "A row of the colour conversion, 16 bits per channel, in 256ths"),
        bits("IMAGE_MINIMUMS", "A half per channel, subtracted after the mean"),
        bits("IMAGE_FACTORS", "A half per channel, which scales it"),
        bits("IMAGE_BORDER_VALUES", "16 bits per channel for a constant border"),
        bits("IMAGE_MEANS", "A byte per channel, subtracted"),
        bits("IMAGE_COLOUR_BIASES", "A byte per channel, taken from YUV or added to it"),
        bits("IMAGE_SPARE_VALUE", "For the channels that the picture lacks"),
        number("IMAGE_WIDTH", 1, 4096, "pixels", "Of the window"),
        number("IMAGE_HEIGHT", 1, 4096, "lines", "Of the window"),
        number("IMAGE_X", 0, k12, "pixels", "Its left edge"),
        number("IMAGE_Y", 0, k12, "lines", "Its top edge"),
        number("IMAGE_SOURCE_WIDTH", 1, 4096, "pixels", "Of the picture"),
        number("IMAGE_PAD_LEFT", 0, 32, "pixels", "Of border"),
        number("IMAGE_PAD_RIGHT", 0, 32, "pixels", "Of border"),
        number("IMAGE_PAD_TOP", 0, 32, "lines", "Of border"),
        number("IMAGE_PAD_BOTTOM", 0, 32, "lines", "Of border"),
        choice("IMAGE_FORMAT", 3, "YUV420, XRGB, RGB or grey"),
        choice("IMAGE_BORDER", 3, "A constant, the edge, the block or a mirror"),
        flag("IMAGE_SWAPS_COLOURS", "R and B, or U and V, change places"),
        flag("IMAGE_SKIPS_FIRST", "In XRGB, X is the first byte"),
        flag("IMAGE_CONVERTS_COLOURS", "The matrix applies"),
        flag("IMAGE_FOUR_CHANNELS", "A pixel has four channels; otherwise it fills a block"),
        flag("IMAGE_SINGLE_LINE", "Only one line is read"),
        flag("IMAGE_TIES_AWAY", "Ties round away from zero"),
    };
}

std::vector<FieldFacts> cube_side() {
    const std::vector<Opcode> strided{kLoad2d, kLoad2dV2, kLoadTransposed, kLoadTransposedV2, kLoadScales};
    return {
        number("LOAD_FIRST", 0, k16, "fractals", "From the source's address to the first one"),
        number("LOAD_ROWS", 0, k8, "fractals", "Of the grid; rows touch in the source").only(strided).else_one(),
        number("LOAD_COLUMNS", 0, k8, "fractals", "Of the grid"),
        number("LOAD_SOURCE_STRIDE", -k16, k16, "fractals", "Between columns of the source").only(strided).else_one(),
        number("LOAD_DESTINATION_STRIDE", 0, k16 + 1, "fractals", "The same in the destination")
            .only(strided)
            .else_one(),
        flag("LOAD_TRANSPOSE", "Each square of elements is transposed").only({kLoad2d, kLoad2dV2}),
        number("LOAD_SOURCE_PART_STRIDE", 1, k16 + 1, "fractals", "Between the fractals of one square")
            .only({kLoadTransposedV2})
            .else_one(),
        number("LOAD_DESTINATION_PART_STRIDE", 1, k16 + 1, "fractals", "The same in the destination")
            .only({kLoadTransposed, kLoadTransposedV2})
            .else_one(),

        bits("LOAD3D_PAD_VALUE", "The element that pads"),
        number("LOAD3D_BOUNDARY", 0, k21, "bytes", "L1 addresses wrap here; 0 for never").in_blocks(),
        number("LOAD3D_M_START", 0, k16, "rows", "The window's first row in the image-to-column matrix"),
        number("LOAD3D_K_START", 0, k16, "elements", "Its first column"),
        number("LOAD3D_CHANNELS", 1, k16, "channels", "Of the feature map"),
        number("LOAD3D_M_EXTENT", 1, k16, "rows", "Of the window"),
        number("LOAD3D_K_EXTENT", 1, k16, "elements", "In a row of the window"),
        number("LOAD3D_HEIGHT", 1, 32767, "pixels", "Of the feature map"),
        number("LOAD3D_WIDTH", 1, 32767, "pixels", "Of the feature map"),
        number("LOAD3D_FILTER_H", 1, 511, "taps", "The filter's height").else_one(),
        number("LOAD3D_FILTER_W", 1, 511, "taps", "The filter's width").else_one(),
        number("LOAD3D_REPEAT_STRIDE", 0, k16, "fractals", "Between the windows of repeats"),
        number("LOAD3D_DESTINATION_STRIDE", 0, k16, "fractals", "Between columns, or repeats; 0 packs them")
            .only({kLoad3dV1, kLoad3dStrided}),
        number("LOAD3D_PAD_LEFT", 0, k8, "pixels", "Of padding"),
        number("LOAD3D_PAD_RIGHT", 0, k8, "pixels", "Of padding"),
        number("LOAD3D_PAD_TOP", 0, k8, "pixels", "Of padding"),
        number("LOAD3D_PAD_BOTTOM", 0, k8, "pixels", "Of padding"),
        number("LOAD3D_STRIDE_H", 1, 63, "pixels", "The filter's step down").else_one(),
        number("LOAD3D_STRIDE_W", 1, 63, "pixels", "The filter's step across").else_one(),
        number("LOAD3D_DILATION_H", 1, k8, "pixels", "Between taps, down").else_one(),
        number("LOAD3D_DILATION_W", 1, k8, "pixels", "Between taps, across").else_one(),
        number("LOAD3D_REPEATS", 1, k8, "repeats", "How many windows are loaded").else_one(),
        flag("LOAD3D_REPEATS_ALONG_K", "Repeats step along k, not m"),
        flag("LOAD3D_TRANSPOSE", "The window is transposed"),

        number("MMAD_M", 0, k12, "rows", "Of A and the result"),
        number("MMAD_N", 0, k12, "columns", "Of B and the result"),
        number("MMAD_K", 0, k12, "elements", "The depth of the product"),
        choice("MMAD_START", 2, "Sums start from zero, the old result, or the bias in operand 3"),
        choice("MMAD_UNIT_FLAG", 3, "2 waits for L0C's unit flags, and 3 also flips them"),
        flag("MMAD_ALIGN_K", "For float, L0A's rows hold a multiple of 16 elements"),
        flag("MMAD_NO_GEMV", "With m = 1, A still lies in fractals").reg(),

        number("FIXPIPE_SOURCE_MATRIX_STRIDE", 0, k21, "bytes", "Between matrices of the source").in_blocks(),
        number("FIXPIPE_DESTINATION_MATRIX_STRIDE", 0, k40, "bytes", "Between matrices of the destination"),
        number("FIXPIPE_DESTINATION_STRIDE", 0, k40, "bytes", "Between rows, or between columns of fractals"),
        number("FIXPIPE_SOURCE_STRIDE", 0, k16, "x 16 elements", "Between L0C's columns of fractals"),
        number("FIXPIPE_M", 0, k16, "rows", "Of each matrix"),
        number("FIXPIPE_N", 0, k12, "columns", "Of each matrix"),
        number("FIXPIPE_MATRICES", 0, k16, "matrices", "How many are moved").else_one(),
        choice("FIXPIPE_LAYOUT", 2, "A LAYOUT_ value"),
        choice("FIXPIPE_UNIT_FLAG", 3, "2 waits for L0C's unit flags, and 3 also flips them"),
        flag("FIXPIPE_RELU", "Negative results become 0"),
        choice("FIXPIPE_SCALING", 2, "None, by FIXPIPE_SCALE, or by a word per column in operand 2"),
        flag("FIXPIPE_CHANNEL_SPLIT", "Columns of fractals are 8 floats wide"),
        choice("FIXPIPE_SPLIT", 2, "Operand 3 gets nothing, half of the rows, or half of the columns").reg(),
        choice("FIXPIPE_COMBINE", 2, "Operand 4 is left out, added or subtracted"),
        flag("FIXPIPE_CLIPS", "FIXPIPE_CLIP applies"),
        bits("FIXPIPE_SCALE", "The quantisation word"),
        number("FIXPIPE_SOURCE_ROW_STRIDE", 1, k16, "rows", "Between the rows that a column-major result takes")
            .reg()
            .else_one(),
        bits("FIXPIPE_CLIP", "The largest result"),
        number("FIXPIPE_COMBINE_STRIDE", 0, k16, "blocks", "Between the columns of operand 4"),
        flag("FIXPIPE_HYBRID", "hifloat8 rounds in its hybrid mode").reg(),
        flag("FIXPIPE_KEEPS_NAN", "Saturation lets a NaN into fp8").reg(),

        bits("READ_OUT_SCALE", "The quantisation word, or a half"),
        number("READ_OUT_COUNT", 0, k12, "bursts", "How many are moved"),
        number("READ_OUT_LENGTH", 0, k16, "fractals", "Of a burst"),
        number("READ_OUT_SOURCE_GAP", 0, k16, "fractals", "Between bursts in L0C"),
        number("READ_OUT_DESTINATION_GAP", 0, k16, "blocks", "Between bursts in UB"),
        choice("READ_OUT_SCALING", 2, "None, by READ_OUT_SCALE, or per column by operand 2"),
        flag("READ_OUT_HALF_SCALES", "A scale is one half"),
        flag("READ_OUT_FIRST_ROWS", "Only each fractal's first row is moved"),
        choice("READ_OUT_STORE_MODE", 2, "8-bit rows take the first half of a block, the second, or are packed"),
        flag("READ_OUT_RELU", "Negative results become 0"),
    };
}

std::vector<FieldFacts> vector_side() {
    constexpr std::int64_t kMaxStride = 32 * k16;
    const std::vector<Opcode> merges{kMergeSort, kMergeCounts, kMergeProposals, kMergeProposalCounts};
    return {
        bits("VECTOR_MASK", "A bit per lane of a repeat; in counter mode, the number of all lanes").array(2),
        bits("VECTOR_SCALAR", "The scalar operand"),
        number("VECTOR_BLOCK_STRIDE", 0, kMaxStride, "bytes", "Between the blocks of a repeat, for operands 0 to 3")
            .array(4)
            .in_blocks(),
        number("VECTOR_REPEAT_STRIDE", 0, kMaxStride, "bytes", "Between repeats, for operands 0 to 3")
            .array(4)
            .in_blocks(),
        number("VECTOR_REPEATS", 0, k8, "repeats", "Of 256 bytes each; unused in counter mode"),
        flag("VECTOR_COUNTER", "Counter mode"),
        choice("VECTOR_VARIANT", k8, "A rounding, a comparison or the like; the family's header names the values"),
        flag("VECTOR_MASKED", "The call took a mask and strides"),

        number("GATHER_MASK_ROWS", 0, k16, "rows", "How many are compacted"),
        number("GATHER_MASK_ROW_LANES", 0, k31, "elements", "In each row but the last"),
        number("GATHER_MASK_LAST_ROW_LANES", 0, k31, "elements", "In the last row"),
        number("GATHER_MASK_BLOCK_STRIDE", 0, 32 * k8, "bytes", "Between the source's blocks").in_blocks(),
        number("GATHER_MASK_ROW_STRIDE", 0, kMaxStride, "bytes", "Between the source's rows").in_blocks(),
        number("GATHER_MASK_PATTERN_STRIDE", 0, 32 * k8, "bytes", "Between the rows of the pattern").in_blocks(),
        choice("GATHER_MASK_PATTERN", 7, "A built-in pattern, or 0 for the bits in operand 2"),

        number("TRANSPOSE_BATCH", 1, k16, "matrices", "How many are transposed").only({kTransposeImages}).else_one(),
        number("TRANSPOSE_CHANNELS", 1, k16, "channels", "Of each matrix"),
        number("TRANSPOSE_PIXELS", 1, k31, "pixels", "Of each matrix"),
        flag("TRANSPOSE_CHANNELS_FIRST", "In the source, a channel's pixels lie together")
            .only({kTransposeImages})
            .else_one(),

        number("BLOCK_LISTS_TO", 0, 8191 * std::int64_t{32}, "bytes", "The addresses of 16 blocks to write")
            .array(16)
            .in_blocks(),
        number("BLOCK_LISTS_FROM", 0, 8191 * std::int64_t{32}, "bytes", "The addresses of 16 blocks to read")
            .array(16)
            .in_blocks(),
        number("BLOCK_LISTS_TO_STRIDE", 0, kMaxStride, "bytes", "Between repeats in the destination").in_blocks(),
        number("BLOCK_LISTS_FROM_STRIDE", 0, kMaxStride, "bytes", "Between repeats in the source").in_blocks(),
        number("BLOCK_LISTS_REPEATS", 0, k8, "repeats", "How often the lists are taken"),
        flag("BLOCK_LISTS_TO_HIGH_HALF", "8-bit elements go to the upper half of each block"),
        flag("BLOCK_LISTS_FROM_HIGH_HALF", "They come from the upper half"),

        number("SORT_LENGTHS", 0, k12, "records", "Of four lists").array(4).only(merges),
        number("SORT_REPEATS", 0, k8, "repeats", "How many groups are sorted or merged"),
        choice("SORT_FIELD", 5, "Of a region proposal").only({kProposalConcat, kProposalExtract}),
        choice("SORT_VALID", 15, "A bit per list: 3, 7 or 15").only(merges),
        flag("SORT_SUSPEND", "The merge stops when a list runs out").only(merges),
    };
}

std::vector<FieldFacts> micro_operations() {
    return {
        choice("MICRO_CODE", k8, "A MICRO_CODE_ value"),
        choice("MICRO_TYPE", k8, "The TYPE_ of the result's elements"),
        choice("MICRO_VARIANT", k8, "A LANE_OP_, COMPARISON_ or SPREAD_ value, as the code needs"),
        bits("MICRO_FLAGS", "MICRO_FLAG_ values"),
        choice("MICRO_SOURCE_TYPE", k8, "The TYPE_ of a conversion's source"),
        choice("MICRO_LAYOUT", k8, "Where a conversion places its elements"),
        choice("MICRO_ROUNDING", k8, "A ROUND_ value"),
        bits("MICRO_RESULTS", "Two register numbers; 0 is none").array(2),
        bits("MICRO_SOURCES", "Three register numbers; 0 is none").array(3),
        bits("MICRO_MASK", "The number of the mask register; 0 enables every lane"),
        number("MICRO_ADDRESS", 0, k31, "bytes", "From the start of UB"),
        bits("MICRO_SCALAR", "The scalar operand, a stride or a count"),
        bits("MICRO_CONTROL_MASK", "The vector mask when the function began").array(2),
        flag("MICRO_CASTS_SATURATE_ALONE", "Each conversion says whether it saturates"),
        flag("MICRO_CASTS_KEEP_NAN", "Saturation lets a NaN into fp8"),
    };
}

}  // namespace

const FieldFacts& facts_of(const std::string& field) {
    static const auto* const table =
        new std::vector<std::vector<FieldFacts>>{copies(), pictures(), cube_side(), vector_side(), micro_operations()};
    for (const std::string& name : {field, field.substr(0, field.find_last_not_of("01234") + 1)}) {
        for (const std::vector<FieldFacts>& part : *table) {
            const auto found =
                std::find_if(part.begin(), part.end(), [&](const FieldFacts& facts) { return name == facts.name; });
            if (found != part.end()) {
                return *found;
            }
        }
    }
    throw std::logic_error("add a row for " + field + " to models/capi/field_table.cpp");
}

std::string range_text(const FieldFacts& facts) {
    return facts.kind == Kind::Pattern ? "any bits"
                                       : std::to_string(facts.least) + " to " + std::to_string(facts.most) +
                                             (*facts.unit != 0 ? " " : "") + facts.unit;
}

}  // namespace ascsim::capi
