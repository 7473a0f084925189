// Micro-operations that cross lanes, and those on masks.
#include <cmath>

#include "models/execute/micro_machine.h"
#include "models/numerics/formats.h"
#include "models/numerics/lanewise.h"
#include "models/numerics/simd.h"

namespace ascsim::execute {
namespace {

using isa::ByteMask;
using isa::kRegisterBytes;
using isa::lane_bytes;
using isa::MicroCode;
using numerics::LaneOp;

constexpr std::uint32_t kHalf = kRegisterBytes / 2;
constexpr std::uint32_t kBlocks = 8;

template <std::size_t kWidth>
void copy_each(std::uint8_t* __restrict to, std::size_t to_step, const std::uint8_t* __restrict from,
               std::size_t from_step, std::size_t count) {
    const auto copy = [&](std::size_t to_bytes, std::size_t from_bytes) {
        for (std::size_t i = 0; i < count; ++i) {
            std::memcpy(to + i * to_bytes, from + i * from_bytes, kWidth);
        }
    };
    // The compiler vectorises the loop where it knows the steps.
    if (to_step == kWidth && from_step == 0) {
        copy(kWidth, 0);
    } else if (to_step == kWidth && from_step == 2 * kWidth) {
        copy(kWidth, 2 * kWidth);
    } else if (to_step == 2 * kWidth && from_step == kWidth) {
        copy(2 * kWidth, kWidth);
    } else {
        copy(to_step, from_step);
    }
}

// What a masked lane counts as.
std::uint64_t neutral_element(LaneOp op, DataType type) {
    return op == LaneOp::Add ? 0 : numerics::from_double(op == LaneOp::Max ? -HUGE_VAL : HUGE_VAL, type);
}

// The mask whose bit i is bit source_of(i) of `low` followed by `high`. Beyond those, bits are clear.
template <typename SourceOf>
ByteMask pick_bits(const ByteMask& low, const ByteMask& high, SourceOf source_of) {
    ByteMask result;
    for (std::uint32_t bit = 0; bit < kRegisterBytes; ++bit) {
        const std::uint32_t source = source_of(bit);
        result.add(bit,
                   source < 2 * kRegisterBytes && (source < kRegisterBytes ? low : high).has(source % kRegisterBytes));
    }
    return result;
}

}  // namespace

void copy_elements(void* to, std::size_t to_step, const void* from, std::size_t from_step, std::uint32_t width,
                   std::size_t count) {
    if (to_step == width && from_step == width) {
        std::memcpy(to, from, count * width);
        return;
    }
    const auto copy = width == 1   ? copy_each<1>
                      : width == 2 ? copy_each<2>
                      : width == 4 ? copy_each<4>
                      : width == 8 ? copy_each<8>
                                   : copy_each<32>;
    copy(static_cast<std::uint8_t*>(to), to_step, static_cast<const std::uint8_t*>(from), from_step, count);
}

// Neighbours combine, level by level, and each level rounds.
std::uint32_t MicroMachine::reduce(const Record& record) {
    const isa::MicroForm& form = record.form;
    const auto op = static_cast<LaneOp>(form.variant);
    const std::size_t source_width = lane_bytes(form.source_type);
    const std::uint32_t width = lane_bytes(form.type);
    const std::size_t parts = record.sources[1] != 0 ? 2 : 1;
    const ByteMask lanes[] = {enabled(record.mask, source_width), enabled(record.sources[2], source_width)};
    std::size_t count = parts * kRegisterBytes / source_width;
    for (std::size_t part = 0; part < parts; ++part) {
        std::uint8_t* input = staging_ + part * kRegisterBytes;
        if (!lanes[part].full()) {
            numerics::fill(input, form.source_type, neutral_element(op, form.source_type), count / parts);
        }
        lanes[part].for_each_run([&](std::uint32_t begin, std::uint32_t end) {
            std::memcpy(input + begin, at(record.sources[part]) + begin, end - begin);
        });
    }
    alignas(32) std::uint8_t level[2 * kRegisterBytes];
    numerics::convert(level, form.type, staging_, form.source_type, count);
    const std::size_t results = form.code == MicroCode::Reduce         ? 1
                                : form.code == MicroCode::ReduceBlocks ? kBlocks
                                                                       : count / 2;
    const bool saturate = op == LaneOp::Add && form.type == DataType::Half && mode_.saturate_floats;
    if (form.type == DataType::Float) {
        using numerics::simd::Arithmetic;
        numerics::simd::fold(op == LaneOp::Add   ? Arithmetic::Add
                             : op == LaneOp::Max ? Arithmetic::Max
                                                 : Arithmetic::Min,
                             reinterpret_cast<float*>(level), std::exchange(count, results), results);
    }
    while (count > results) {
        count /= 2;
        Register sides[2];
        for (const std::size_t side : {0, 1}) {
            copy_elements(sides[side].bytes, width, level + side * width, std::size_t{2} * width, width, count);
        }
        const void* sources[] = {sides[0].bytes, sides[1].bytes};
        numerics::lanewise(op, form.type, level, sources, count, saturate);
    }
    Register& result = registers_[record.results[0]];
    result = {};
    std::memcpy(result.bytes, level, results * width);
    if (form.code == MicroCode::Reduce && op != LaneOp::Add) {
        // The index of the first lane that holds the result follows it.
        const std::uint64_t best = numerics::load_element(level, form.type, 0);
        const auto is_nan = [&](std::uint64_t bits) { return std::isnan(numerics::to_double(bits, form.type)); };
        const bool wants_nan = is_float(form.type) && is_nan(best);
        for (std::uint32_t lane = 0, byte = 0; byte < parts * kRegisterBytes; ++lane, byte += width) {
            const std::uint64_t bits = numerics::load_element(staging_, form.type, lane);
            if ((wants_nan ? is_nan(bits) : bits == best) && lanes[byte / kRegisterBytes].has(byte % kRegisterBytes)) {
                numerics::store_element(result.bytes, form.type, 1, lane);
                break;
            }
        }
    }
    return lanes[0].extent();
}

std::uint32_t MicroMachine::squeeze(const Record& record) {
    const ByteMask lanes = enabled(record.mask, lane_bytes(record.form.type));
    Register result = {};
    std::uint32_t bytes = 0;
    lanes.for_each_run([&](std::uint32_t begin, std::uint32_t end) {
        std::memcpy(result.bytes + bytes, at(record.sources[0]) + begin, end - begin);
        bytes += end - begin;
    });
    registers_[record.results[0]] = result;
    if (record.form.variant != 0) {
        squeezed_bytes = bytes;
        address_register += bytes;
    }
    return lanes.extent();
}

std::uint32_t MicroMachine::histogram(const Record& record) {
    const ByteMask lanes = enabled(record.mask, 1);
    std::uint16_t counts[256] = {};
    for (std::uint32_t lane = 0; lane < kRegisterBytes; ++lane) {
        counts[at(record.sources[0])[lane]] += lanes.has(lane) ? 1 : 0;
    }
    for (std::uint32_t bin = 1; bin < 256 && record.form.variant != 0; ++bin) {
        counts[bin] += counts[bin - 1];
    }
    const void* sources[] = {at(record.sources[1]), counts + (record.form.layout != 0 ? kHalf : 0)};
    numerics::lanewise(LaneOp::Add, DataType::UInt16, at(record.results[0]), sources, kHalf);
    return lanes.extent();
}

void MicroMachine::rearrange(const Record& record) {
    const isa::MicroForm& form = record.form;
    const std::uint32_t width = lane_bytes(form.type);
    const std::size_t step = width;
    const std::uint32_t count = kRegisterBytes / width;
    const std::uint32_t half = form.layout != 0 ? kHalf : 0;
    const std::uint8_t* sources[] = {at(record.sources[0]), at(record.sources[1])};
    Register results[2] = {};
    if (form.code == MicroCode::Interleave || form.code == MicroCode::Deinterleave) {
        for (const std::size_t to : {0, 1}) {
            for (const std::size_t from : {0, 1}) {
                form.code == MicroCode::Interleave
                    ? copy_elements(results[to].bytes + from * step, 2 * step, sources[from] + to * kHalf, step, width,
                                    count / 2)
                    : copy_elements(results[to].bytes + from * kHalf, step, sources[from] + to * step, 2 * step, width,
                                    count / 2);
            }
        }
    } else if (form.code == MicroCode::Pack) {
        copy_elements(results[0].bytes + half, step, sources[0], 2 * step, width, count / 2);
    } else if (form.code == MicroCode::Unpack) {
        numerics::convert(results[0].bytes, form.type, sources[0] + half, form.source_type, count);
    } else if (form.code == MicroCode::Permute) {
        for (std::uint32_t lane = 0; lane < count; ++lane) {
            const std::uint64_t index = numerics::load_element(sources[1], form.source_type, lane) % count;
            std::memcpy(results[0].bytes + lane * step, sources[0] + index * step, step);
        }
    } else {
        const ByteMask lanes = enabled(record.mask, width);
        for (std::uint32_t lane = 0, before = 0; lane < count; before += lanes.has(lane++ * width) ? 1 : 0) {
            numerics::store_element(results[0].bytes, form.type, lane, before);
        }
    }
    for (const unsigned i : {0, 1}) {
        if (record.results[i] != 0) {
            registers_[record.results[i]] = results[i];
        }
    }
}

void MicroMachine::compute_mask(const Record& record) {
    constexpr std::uint32_t kClear = UINT32_MAX;
    const isa::MicroForm& form = record.form;
    const std::uint32_t width = lane_bytes(form.type);
    ByteMask result;
    if (form.code == MicroCode::MakeMask) {
        const auto end = static_cast<std::uint32_t>(std::min<std::uint64_t>(record.scalar * width, kRegisterBytes));
        if (form.variant == 0) {
            const std::uint64_t bits = lane_bits(width);
            result = ByteMask::range(0, end) & ByteMask{{bits, bits, bits, bits}};
        }
        for (std::uint32_t byte = 0; form.variant != 0 && byte < end; byte += form.variant * width) {
            result.add(byte);
        }
        write(record.results[0], result);
        return;
    }
    const auto a = read<ByteMask>(record.sources[0]);
    const auto b = read<ByteMask>(record.sources[1]);
    const ByteMask mask = enabled(record.mask, 1);
    const std::uint32_t half = form.layout != 0 ? kHalf : 0;
    switch (form.code) {
        case MicroCode::MaskLogic: {
            const void* sources[] = {&a, &b};
            numerics::lanewise(static_cast<LaneOp>(form.variant), DataType::UInt8, &result, sources, sizeof result);
            result = result & mask;
            break;
        }
        case MicroCode::MaskSelect:
            result = (a & mask) | (b & ~mask);
            break;
        case MicroCode::MaskFromControl:
        case MicroCode::MaskFromRegister: {
            const std::size_t bytes = sizeof(ByteMask) / width;
            ByteMask packed{{params_.mask[0], params_.mask[1]}};
            if (form.code == MicroCode::MaskFromRegister) {
                std::memcpy(packed.words, at(record.sources[0]) + record.scalar * bytes % kRegisterBytes, bytes);
            }
            result = pick_bits(packed, {}, [&](std::uint32_t bit) { return bit / width; });
            break;
        }
        case MicroCode::MaskPack:
            result =
                pick_bits(a, {}, [&](std::uint32_t bit) { return bit - half < kHalf ? 2 * (bit - half) : kClear; });
            break;
        case MicroCode::MaskUnpack:
            result = pick_bits(a, {}, [&](std::uint32_t bit) { return bit % 2 == 0 ? half + bit / 2 : kClear; });
            break;
        default: {
            const auto part = [&](std::uint32_t which) {
                return pick_bits(a, b, [&](std::uint32_t bit) {
                    const std::uint32_t group = bit / width;
                    return bit % width + (form.code == MicroCode::MaskInterleave
                                              ? group % 2 * kRegisterBytes + which * kHalf + group / 2 * width
                                              : (2 * group + which) * width);
                });
            };
            result = part(0);
            if (record.results[1] != 0) {
                write(record.results[1], part(1));
            }
        }
    }
    write(record.results[0], result);
}

}  // namespace ascsim::execute
