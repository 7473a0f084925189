// The lanes of the vector instructions that select, gather, sort and transpose.
#include <cstring>

#include "models/isa/families/compare.h"
#include "models/isa/families/compound.h"
#include "models/isa/families/elementwise.h"
#include "models/isa/families/gather.h"
#include "models/isa/families/lane_maps.h"
#include "models/isa/families/rearrange.h"
#include "models/isa/families/sort.h"
#include "models/isa/lanes.h"

namespace ascsim::isa {
namespace {

constexpr Space kUB = Space::UB;

Interval span(std::uint64_t begin, std::uint64_t bytes) { return {begin, begin + bytes}; }

// Nothing if the sink does not know the data.
std::optional<bool> bit_at(LaneSink& sink, Space space, std::uint64_t address, std::uint64_t index) {
    const std::uint8_t* byte = sink.data(space, span(address + index / 8, 1));
    return byte != nullptr ? std::optional(((*byte >> (index % 8)) & 1U) != 0) : std::nullopt;
}

std::optional<std::uint32_t> word_at(LaneSink& sink, Space space, std::uint64_t address) {
    std::uint32_t word = 0;
    const std::uint8_t* bytes = sink.data(space, span(address, sizeof word));
    if (bytes == nullptr) {
        return std::nullopt;
    }
    std::memcpy(&word, bytes, sizeof word);
    return word;
}

// visit(repeat, lane) for each enabled lane.
template <typename Visit>
void for_each_lane(const Lanes& lanes, Visit&& visit) {
    for (std::uint64_t repeat = 0; repeat < lanes.repeats(); ++repeat) {
        lanes.for_each_span(repeat, [&](std::uint32_t lane, std::uint32_t end) {
            for (; lane < end; ++lane) {
                visit(repeat, lane);
            }
        });
    }
}

void compare_lanes(const Instruction& in, LaneSink& sink) {
    const unsigned sources = in.opcode == kCompareScalar ? 1 : 2;
    const Lanes lanes(in, sources == 1 ? 0b10 : 0b110);
    const Operand& to = in.operands[0];
    const unsigned bits = bits_of(in.operands[1].type);
    for (std::uint64_t repeat = 0; repeat < lanes.repeats() && (repeat == 0 || to.space == kUB); ++repeat) {
        for (unsigned source = 1; source <= sources; ++source) {
            lanes.for_each_piece(repeat, 8, [&](std::uint32_t lane, std::uint32_t end) {
                sink.feed(to.space, to.address + (repeat * lanes.per_repeat() + lane) / 8, 1, kUB,
                          lanes.address(source, repeat, lane), bits, end - lane);
            });
        }
    }
}

void select_lanes(const Instruction& in, LaneSink& sink) {
    const std::uint8_t variant = in.params<VectorParams>().variant;
    const auto mode = static_cast<SelectMode>(variant & kCompareModeBits);
    const Lanes lanes(in, mode == kTensorScalar ? 0b11 : 0b111);
    Operand bits = in.operands[kSideOperand];
    const std::optional<std::uint32_t> first_word = word_at(sink, bits.space, bits.address);
    if (!first_word) {
        return;
    }
    if (bits.space == Space::SPR && mode != kSameBits) {
        bits = {*first_word, 0, 0, kUB};
    }
    const std::uint64_t size = bytes_of(in.operands[0].type);
    for_each_lane(lanes, [&](std::uint64_t repeat, std::uint32_t lane) {
        const std::uint64_t index = (mode == kSameBits ? 0 : repeat * lanes.per_repeat()) + lane;
        const bool takes_first = bit_at(sink, bits.space, bits.address, index) == ((variant & kScalarOnLeft) == 0);
        const std::uint64_t result = lanes.address(0, repeat, lane);
        for (unsigned source = 1; source <= (mode == kTensorScalar ? 1U : 2U); ++source) {
            const std::uint64_t address = lanes.address(source, repeat, lane);
            if (sink.follows(kUB, span(address, size)) && takes_first == (source == 1)) {
                sink.copy(kUB, result, kUB, address, size);
            }
        }
        sink.mix(kUB, span(result, size), bits.space, span(bits.address + index / 8, 1));
    });
}

// An element or a block at `walked` comes from, or goes to, the address that offset number `index` gives.
void follow_offset(const Instruction& in, std::uint64_t base, std::uint64_t index, std::uint64_t walked,
                   std::uint64_t size, LaneSink& sink) {
    const Interval offset = span(in.operands[2].address + index * sizeof(std::uint32_t), sizeof(std::uint32_t));
    if (const std::optional<std::uint32_t> value = word_at(sink, kUB, offset.begin);
        value && sink.data(kUB, span(base + *value, size)) != nullptr) {
        const std::uint64_t to = in.opcode == kScatter ? base + *value : walked;
        sink.copy(kUB, to, kUB, in.opcode == kScatter ? walked : base + *value, size);
        sink.mix(kUB, span(to, size), kUB, offset);
    }
}

// The second operand of a lane, if it is known and cannot have been overwritten by the result.
std::optional<std::uint64_t> other_value(const Instruction& in, const Lanes& lanes, unsigned operand,
                                         std::uint64_t repeat, std::uint32_t lane, LaneSink& sink) {
    if (formula_of(in.opcode).sources[1] == 's') {
        return in.operands[kSideOperand].present() ? std::nullopt : std::optional(lanes.params().scalar);
    }
    const Interval bytes = span(lanes.address(operand, repeat, lane), bytes_of(in.operands[operand].type));
    const std::uint8_t* data = sink.data(kUB, bytes);
    if (data == nullptr || in.operands[operand].address == in.operands[0].address || sink.follows(kUB, bytes)) {
        return std::nullopt;
    }
    std::uint64_t value = 0;
    std::memcpy(&value, data, bytes.end - bytes.begin);
    return value;
}

// The bytes of a source element that one byte of the result depends on.
Interval bitwise_sources(const Instruction& in, std::uint64_t byte, std::optional<std::uint64_t> other) {
    using numerics::LaneOp;
    const LaneOp op = formula_of(in.opcode).op;
    const std::uint64_t size = bytes_of(in.operands[0].type);
    if (op == LaneOp::And || op == LaneOp::Or) {
        const bool decided = other && (*other >> 8 * byte & 0xffU) == (op == LaneOp::And ? 0 : 0xff);
        return span(byte, decided ? 0 : 1);
    }
    if (!other || *other >= 8 * size || (in.params<VectorParams>().variant & (kRoundShift | kScalarFirst)) != 0) {
        return span(0, size);
    }
    const std::uint64_t whole = *other / 8;
    const std::uint64_t most = ceil_div(*other, 8);
    if (op == LaneOp::ShiftLeft) {
        return {byte - std::min(byte, most), byte + 1 - std::min(byte + 1, whole)};
    }
    const std::uint64_t sign = is_signed_integer(in.operands[0].type) ? size - 1 : size;
    return {std::min(byte + whole, sign), std::min(byte + most + 1, size)};
}

void gather_mask_lanes(const Instruction& in, LaneSink& sink) {
    const auto params = in.params<GatherMaskFields>();
    const std::uint64_t size = bytes_of(in.operands[0].type);
    const bool built_in = params.pattern != 0;
    std::uint64_t to = in.operands[0].address;
    for (std::uint32_t row = 0; row < params.rows; ++row) {
        const std::uint64_t source = in.operands[1].address + std::uint64_t{row} * params.row_stride;
        const std::uint64_t bits = in.operands[2].address + std::uint64_t{row} * params.pattern_stride;
        for (std::uint64_t lane = built_in ? params.first() : 0; lane < params.lanes_in(row);
             lane += built_in ? params.step() : 1) {
            if (built_in || bit_at(sink, kUB, bits, lane) == true) {
                sink.copy(kUB, to, kUB,
                          source + lane * size / kBlockBytes * params.block_stride + lane * size % kBlockBytes, size);
                to += size;
            }
        }
    }
}

}  // namespace

void compare_family_lanes(const Instruction& in, const ChipSpec& /*spec*/, LaneSink& sink) {
    const Operand* o = in.operands;
    if (in.opcode == kGetCompareMask || in.opcode == kSetCompareMask) {
        sink.copy(o[0].space, o[0].address, o[1].space, o[1].address, kCompareMaskBytes);
    } else {
        in.opcode == kSelect ? select_lanes(in, sink) : compare_lanes(in, sink);
    }
}

void gather_family_lanes(const Instruction& in, const ChipSpec& /*spec*/, LaneSink& sink) {
    if (in.opcode == kGatherMask) {
        gather_mask_lanes(in, sink);
    } else if (in.opcode == kGatherBlocks) {
        const auto params = in.params<VectorParams>();
        for (std::uint64_t i = 0; i < std::uint64_t{8} * params.repeats; ++i) {
            follow_offset(in, in.operands[1].address, i,
                          in.operands[0].address + i / 8 * params.repeat_stride[0] + i % 8 * params.block_stride[0],
                          kBlockBytes, sink);
        }
    } else if (in.opcode != kBilinear) {
        const unsigned walked = in.opcode == kGather ? 0 : 1;
        const Lanes lanes(in, 1U << walked);
        const std::uint64_t base = in.operands[1 - walked].address + static_cast<std::uint32_t>(lanes.params().scalar);
        for_each_lane(lanes, [&](std::uint64_t repeat, std::uint32_t lane) {
            follow_offset(in, base, repeat * offsets_per_repeat(lanes.params(), lanes.per_repeat()) + lane,
                          lanes.address(walked, repeat, lane), bytes_of(in.operands[walked].type), sink);
        });
    }
}

// One unknown score can end up anywhere in its group. Indices only go with their scores, and are not followed.
void sort_family_lanes(const Instruction& in, const ChipSpec& /*spec*/, LaneSink& sink) {
    const auto fields = in.params<SortFields>();
    const std::uint64_t score = bytes_of(in.operands[1].type);
    const std::uint64_t record = record_bytes(in.opcode, in.operands[1].type);
    if (in.opcode == kSort32) {
        sink.feed(kUB, in.operands[0].address, 8 * 32 * record, kUB, in.operands[1].address, 8 * 32 * score,
                  fields.repeats);
    } else if (in.opcode == kMergeSort && !fields.suspend) {
        const std::uint64_t step = fields.total() * record;
        for (std::uint64_t repeat = 0; repeat < merge_repeats(in, fields); ++repeat) {
            for (unsigned list = 0; list < fields.lists(); ++list) {
                sink.mix(kUB, span(in.operands[0].address + repeat * step, step), kUB,
                         span(in.operands[list + 1].address + repeat * step, fields.lengths[list] * record));
            }
        }
    }
}

void interleave_lanes(const Instruction& in, const ChipSpec& /*spec*/, LaneSink& sink) {
    const Operand* o = in.operands;
    const bool one_source = in.opcode == kDeinterleave && o[2].type == DataType::None;
    const std::uint64_t count = in.params<VectorParams>().mask[0] / (one_source ? 2 : 1);
    const std::uint64_t size = bytes_of(o[0].type);
    const std::uint64_t sources[] = {o[1].address, one_source ? o[1].address + count * size : o[2].address};
    const std::uint64_t results[] = {o[0].address, o[3].address};
    for (std::uint64_t i = 0; i < 2 * count; ++i) {
        const auto in_order = [&](const std::uint64_t* pair) { return pair[i / count] + i % count * size; };
        const auto by_turns = [&](const std::uint64_t* pair) { return pair[i % 2] + i / 2 * size; };
        in.opcode == kInterleave ? sink.copy(kUB, in_order(results), kUB, by_turns(sources), size)
                                 : sink.copy(kUB, by_turns(results), kUB, in_order(sources), size);
    }
}

void transpose_lanes(const Instruction& in, const ChipSpec& /*spec*/, LaneSink& sink) {
    const auto shape = in.params<TransposeFields>();
    const std::uint64_t rows = shape.channels_first ? shape.channels : shape.pixels;
    const std::uint64_t area = std::uint64_t{shape.channels} * shape.pixels;
    const std::uint64_t size = bytes_of(in.operands[0].type);
    for (std::uint64_t i = 0; i < shape.batch * area; ++i) {
        const std::uint64_t source = i / area * area + i % rows * (area / rows) + i % area / rows;
        sink.copy(kUB, in.operands[0].address + i * size, kUB, in.operands[1].address + source * size, size);
    }
}

// Column j of the sixteen source blocks becomes row j of the results: half a block, one block or two.
void block_list_lanes(const Instruction& in, const ChipSpec& /*spec*/, LaneSink& sink) {
    const auto lists = in.params<BlockListFields>();
    const std::uint64_t size = bytes_of(in.operands[0].type);
    const std::uint64_t run = size == 1 ? kBlockBytes / 2 : kBlockBytes;
    const std::uint64_t columns = run / size;
    for (std::uint64_t step = lists.first_step(); step < lists.first_step() + lists.repeats; ++step) {
        const std::uint64_t to =
            in.operands[0].address + step * lists.to_stride + (size == 1 && lists.to_high_half ? run : 0);
        const std::uint64_t from =
            in.operands[1].address + step * lists.from_stride + (size == 1 && lists.from_high_half ? run : 0);
        for (std::uint64_t row = 0; row < kListBlocks; ++row) {
            const bool followed = sink.follows(kUB, span(from + lists.from[row], run));
            for (std::uint64_t column = 0; followed && column < columns; ++column) {
                const std::uint64_t i = column * kListBlocks + row;
                sink.copy(kUB, to + lists.to[i / columns] + i % columns * size, kUB,
                          from + lists.from[row] + column * size, size);
            }
        }
    }
}

// Kernels pack and unpack bytes with these, so the other bytes of an element need not have been written.
void bitwise_lanes(const Instruction& in, const ChipSpec& /*spec*/, LaneSink& sink) {
    const Lanes lanes(in);
    const Formula formula = formula_of(in.opcode);
    const bool shifts = formula.op == numerics::LaneOp::ShiftLeft || formula.op == numerics::LaneOp::ShiftRight;
    const std::uint64_t size = bytes_of(in.operands[0].type);
    for_each_lane(lanes, [&](std::uint64_t repeat, std::uint32_t lane) {
        for (unsigned source = 1; source <= (formula.sources[1] == 's' ? 1U : 2U); ++source) {
            const std::uint64_t from = lanes.address(source, repeat, lane);
            if (!sink.follows(kUB, span(from, size))) {
                continue;
            }
            const auto other =
                shifts && source == 2 ? std::nullopt : other_value(in, lanes, 3 - source, repeat, lane, sink);
            for (std::uint64_t byte = 0; byte < size; ++byte) {
                if (const Interval bytes = bitwise_sources(in, byte, other); !bytes.empty()) {
                    sink.mix(kUB, span(lanes.address(0, repeat, lane) + byte, 1), kUB,
                             {from + bytes.begin, from + bytes.end});
                }
            }
        }
    });
}

void dequant_lanes(const Instruction& in, const ChipSpec& /*spec*/, LaneSink& sink) {
    const Lanes lanes(in, 0b10);
    const VectorParams& params = lanes.params();
    const std::uint64_t first = in.operands[0].address + ((params.variant & kUpperHalfBlock) != 0 ? kDequantLanes : 0);
    for (std::uint64_t repeat = 0; repeat < lanes.repeats(); ++repeat) {
        lanes.for_each_piece(repeat, kDequantLanes, [&](std::uint32_t lane, std::uint32_t end) {
            const std::uint64_t block =
                repeat * params.repeat_stride[0] + std::uint64_t{lane / kDequantLanes} * params.block_stride[0];
            sink.feed(kUB, first + block + lane % kDequantLanes, 8, kUB, lanes.address(1, repeat, lane),
                      bits_of(in.operands[1].type), end - lane);
        });
    }
}

}  // namespace ascsim::isa
