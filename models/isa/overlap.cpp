#include "models/isa/overlap.h"

#include <map>

#include "models/isa/lanes.h"
#include "models/spec/text.h"

namespace ascsim::isa {
namespace {

// A bit per byte, by block.
using Bytes = std::map<std::uint64_t, std::uint32_t>;

Bytes bytes_of_repeat(const Lanes& lanes, const Instruction& in, unsigned operand, std::uint64_t repeat) {
    Bytes bytes;
    const unsigned bits = bits_of(in.operands[operand].type);
    const std::uint32_t per_block = 8 * kBlockBytes / bits;
    lanes.for_each_span(repeat, [&](std::uint32_t lane, std::uint32_t end) {
        for (std::uint32_t stop = 0; lane < end; lane = stop) {
            stop = std::min(end, (lane / per_block + 1) * per_block);
            const std::uint64_t address = lanes.address(operand, repeat, lane);
            const std::uint64_t mask = ((std::uint64_t{1} << ceil_div(std::uint64_t{stop - lane} * bits, 8)) - 1)
                                       << (address % kBlockBytes);
            bytes[address / kBlockBytes] |= static_cast<std::uint32_t>(mask);
            if ((mask >> 32U) != 0) {
                bytes[address / kBlockBytes + 1] |= static_cast<std::uint32_t>(mask >> 32U);
            }
        }
    });
    return bytes;
}

std::optional<Interval> common_bytes(const Bytes& few, const Bytes& many) {
    for (const auto& [block, mask] : few) {
        const auto other = many.find(block);
        if (const std::uint32_t both = other == many.end() ? 0 : mask & other->second) {
            return Interval{block * kBlockBytes + __builtin_ctz(both), (block + 1) * kBlockBytes - __builtin_clz(both)};
        }
    }
    return std::nullopt;
}

std::string source_name(const Instruction& in, unsigned operand) {
    return !in.operands[2].present() ? "source"
           : operand == 1            ? "first source"
           : operand == 2            ? "second source"
                                     : "third source";
}

std::optional<Finding> check_in_place(const Definition& definition, const Instruction& in, unsigned source) {
    const Lanes lanes(in);
    const VectorParams& p = lanes.params();
    const Operand& to = in.operands[0];
    const Operand& from = in.operands[source];
    const bool accumulates = definition.overlap == Overlap::Accumulate && source == 2 &&
                             (p.repeat_stride[2] == 0 || p.repeat_stride[0] == 0) &&
                             (to.type == DataType::Half || to.type == DataType::Int32 || to.type == DataType::Float);
    const bool same_walk = to.address == from.address && bits_of(to.type) == bits_of(from.type) &&
                           p.block_stride[0] == p.block_stride[source] && p.repeat_stride[0] == p.repeat_stride[source];
    // The usual case, exactly in place, needs no walk over the repeats.
    if (same_walk && (lanes.repeats() == 1 || accumulates)) {
        return std::nullopt;
    }
    if (same_walk) {
        std::uint32_t last = 0;
        lanes.for_each_span(0, [&](std::uint32_t /*first*/, std::uint32_t end) { last = end - 1; });
        if (p.block_stride[0] != 0 && lanes.address(0, 0, last) < lanes.address(0, 1, 0)) {
            return std::nullopt;
        }
    }
    Bytes earlier;
    for (std::uint64_t repeat = 0; repeat < lanes.repeats(); ++repeat) {
        const Bytes written = bytes_of_repeat(lanes, in, 0, repeat);
        const Bytes read = bytes_of_repeat(lanes, in, source, repeat);
        // A narrower result that starts where its source does overwrites only lanes that have been read.
        const bool narrows =
            bits_of(to.type) < bits_of(from.type) && lanes.address(0, repeat, 0) == lanes.address(source, repeat, 0);
        if (const auto both = common_bytes(read, written); both && read != written && !narrows) {
            return Finding{Rule::Overlap,
                           "has a destination that overlaps its " + source_name(in, source) + " only in part, at " +
                               describe_bytes(Space::UB, *both) + " in repeat " + std::to_string(repeat),
                           "make the two coincide exactly, or give the destination its own tensor", false};
        }
        if (const auto both = accumulates ? std::nullopt : common_bytes(read, earlier)) {
            const bool could = definition.overlap == Overlap::Accumulate;
            return Finding{Rule::Overlap,
                           "reads its " + source_name(in, source) + " at " + describe_bytes(Space::UB, *both) +
                               " in repeat " + std::to_string(repeat) + ", which an earlier repeat has written",
                           could ? "only the second source may accumulate, as half, int32_t or float with a "
                                   "repeat stride of 0; else use one call per repeat"
                                 : "give the destination its own tensor, or use one call per repeat",
                           false};
        }
        for (const auto& [block, mask] : written) {
            earlier[block] |= mask;
        }
    }
    return std::nullopt;
}

}  // namespace

std::string describe_bytes(Space space, Interval bytes) {
    return std::string(name_of(memory_of(space))) + " " + hex(bytes.begin) + ".." + hex(bytes.end - 1);
}

std::optional<Finding> find_bad_overlap(const Definition& definition, const Instruction& instruction,
                                        const Description& description) {
    unsigned examined = 0;
    for (const Access& write : description.accesses) {
        if (!write.writes() || definition.overlap == Overlap::Custom) {
            continue;
        }
        for (const Access& read : description.accesses) {
            if (read.writes() || read.space != write.space || read.operand == write.operand ||
                ((examined >> read.operand) & 1U) != 0) {
                continue;
            }
            const std::optional<Interval> both = find_overlap(write.region, read.region);
            if (!both) {
                continue;
            }
            if (definition.overlap == Overlap::Forbidden || read.operand >= kVectorOperands) {
                return Finding{Rule::Overlap,
                               "has a destination that overlaps its source at " + describe_bytes(read.space, *both) +
                                   ", and this call allows no overlap",
                               "give the destination its own tensor", false};
            }
            examined |= 1U << read.operand;
            if (auto finding = check_in_place(definition, instruction, read.operand)) {
                return finding;
            }
        }
    }
    return std::nullopt;
}

}  // namespace ascsim::isa
