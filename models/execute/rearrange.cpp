#include "models/isa/families/rearrange.h"

#include <vector>

#include "models/execute/repeat.h"
#include "models/numerics/lanewise.h"
#include "models/numerics/matrix_simd.h"

namespace ascsim::execute {
namespace {

using isa::kBlockBytes;
using isa::kListBlocks;
using numerics::load_element;
using numerics::store_element;

void run_broadcast(const Context& context, DataType type) {
    const auto params = context.instruction.params<isa::VectorParams>();
    for (std::uint64_t repeat = 0; repeat < params.repeats; ++repeat) {
        std::uint64_t values[8];
        for (std::uint64_t block = 0; block < 8; ++block) {
            values[block] = load_element(context.start_of(1), type, 8 * repeat + block);
        }
        for (std::uint64_t block = 0; block < 8; ++block) {
            numerics::fill(context.start_of(0) + repeat * params.repeat_stride[0] + block * params.block_stride[0],
                           type, values[block], kBlockBytes / bytes_of(type));
        }
    }
}

void run_index(const Context& context, DataType type) {
    const isa::Lanes lanes(context.instruction);
    const std::uint64_t first = lanes.params().scalar;
    const double start = is_float(type) ? numerics::to_double(first, type) : 0;
    const bool saturate = saturates(context.instruction.mode, type);
    lanes.for_each_run([&](std::uint64_t repeat, std::uint32_t lane, std::uint64_t count) {
        std::uint8_t* result = context.at(0, lanes.address(0, repeat, lane));
        for (std::uint64_t i = 0; i < count; ++i) {
            const std::uint64_t index = repeat * lanes.per_repeat() + lane + i;
            store_element(result, type, i,
                          is_float(type) ? numerics::from_double(start + static_cast<double>(index), type,
                                                                 Rounding::NearestEven, saturate)
                                         : first + index);
        }
    });
}

void run_padding(const Context& context, DataType type) {
    const isa::Lanes lanes(context.instruction, 1);
    const isa::VectorParams& params = lanes.params();
    const int width = static_cast<int>(lanes.per_repeat() / 8);
    const bool right = (params.variant & isa::kPadRight) != 0;
    const int mode = params.variant & ~isa::kPadRight;
    // The edge element; the block mirrored; or mirrored about the edge element, which leaves one zero.
    const auto origin = [&](int i) {
        return mode == 0 ? (right ? width - 1 : 0) : width - 1 - i + (mode == 1 ? 0 : right ? -1 : 1);
    };
    Repeat result;
    for (std::uint64_t repeat = 0; repeat < lanes.repeats(); ++repeat) {
        lanes.for_each_span(repeat, [&](std::uint32_t lane, std::uint32_t end) {
            for (; lane < end; ++lane) {
                const std::uint8_t* block = context.start_of(1) + repeat * params.repeat_stride[1] +
                                            std::uint64_t{lane} / width * params.block_stride[1];
                const int from = origin(static_cast<int>(lane) % width);
                store_element(result.bytes, type, lane,
                              from >= 0 && from < width ? load_element(block, type, from) : 0);
            }
        });
        result.store(context, lanes, 0, repeat);
    }
}

void run_interleave(const Context& context, DataType type) {
    const isa::Instruction& in = context.instruction;
    const bool one_source = in.opcode == isa::kDeinterleave && in.operands[2].type == DataType::None;
    const std::uint64_t count = in.params<isa::VectorParams>().mask[0] / (one_source ? 2 : 1);
    const std::uint8_t* sources[] = {context.start_of(1),
                                     one_source ? context.start_of(1) + bytes_of(type, count) : context.start_of(2)};
    std::uint8_t* results[] = {context.start_of(0), context.start_of(3)};
    for (std::uint64_t i = 0; i < 2 * count; ++i) {
        if (in.opcode == isa::kInterleave) {
            store_element(results[i / count], type, i % count, load_element(sources[i % 2], type, i / 2));
        } else {
            store_element(results[i % 2], type, i / 2, load_element(sources[i / count], type, i % count));
        }
    }
}

void run_transpose(const Context& context, DataType type) {
    const auto shape = context.instruction.params<isa::TransposeFields>();
    const std::uint64_t rows = shape.channels_first ? shape.channels : shape.pixels;
    const std::uint64_t columns = shape.channels_first ? shape.pixels : shape.channels;
    const std::uint64_t area = rows * columns;
    const std::vector<std::uint8_t> source(context.start_of(1),
                                           context.start_of(1) + bytes_of(type, shape.batch * area));
    if (shape.batch == 1 && rows == 16 && columns == 16 && bits_of(type) == 16) {
        numerics::simd::transpose_fractal16(context.start_of(0), source.data());
        return;
    }
    for (std::uint64_t image = 0; image < shape.batch * area; image += area) {
        for (std::uint64_t row = 0; row < rows; ++row) {
            for (std::uint64_t column = 0; column < columns; ++column) {
                store_element(context.start_of(0), type, image + column * rows + row,
                              load_element(source.data(), type, image + row * columns + column));
            }
        }
    }
}

// Column j of the sixteen source blocks becomes row j of the results: half a block, one block or two.
template <typename Element>
void run_block_lists(const Context& context) {
    const auto lists = context.instruction.params<isa::BlockListFields>();
    constexpr std::size_t kRun = sizeof(Element) == 1 ? kBlockBytes / 2 : kBlockBytes;
    constexpr std::size_t kColumns = kRun / sizeof(Element);
    const std::uint8_t* from = context.start_of(1) + (kRun != kBlockBytes && lists.from_high_half ? kRun : 0);
    std::uint8_t* to = context.start_of(0) + (kRun != kBlockBytes && lists.to_high_half ? kRun : 0);
    for (std::uint64_t step = lists.first_step(); step < lists.first_step() + lists.repeats; ++step) {
        Element result[kColumns * kListBlocks];
        for (std::size_t row = 0; row < kListBlocks; ++row) {
            Element block[kColumns];
            std::memcpy(block, from + lists.from[row] + step * lists.from_stride, kRun);
            for (std::size_t column = 0; column < kColumns; ++column) {
                result[column * kListBlocks + row] = block[column];
            }
        }
        for (std::size_t row = 0; row < kListBlocks; ++row) {
            std::memcpy(to + lists.to[row] + step * lists.to_stride, result + row * kColumns, kRun);
        }
    }
}

void run_rearrange(Context& context) {
    const DataType type = context.instruction.operands[0].type;
    switch (context.instruction.opcode) {
        case isa::kBroadcastBlocks:
            return run_broadcast(context, type);
        case isa::kCreateIndex:
            return run_index(context, type);
        case isa::kPadBlocks:
            return run_padding(context, type);
        case isa::kInterleave:
        case isa::kDeinterleave:
            return run_interleave(context, type);
        case isa::kTransposeBlocks:
            return bits_of(type) == 8    ? run_block_lists<std::uint8_t>(context)
                   : bits_of(type) == 16 ? run_block_lists<std::uint16_t>(context)
                                         : run_block_lists<std::uint32_t>(context);
        default:
            return run_transpose(context, type);
    }
}

const Registration kRegistration{isa::Family::Rearrange, run_rearrange};

}  // namespace
}  // namespace ascsim::execute
