#include "models/cosim/random_data.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "models/isa/families/gather.h"
#include "models/spec/text.h"

namespace ascsim::cosim {
namespace {

struct FloatFormat {
    unsigned exponent_bits;
    unsigned fraction_bits;
};

std::uint64_t random_float(FloatFormat format, Random& random, bool tame) {
    const std::uint64_t bits = random();
    const std::uint64_t top = (std::uint64_t{1} << format.exponent_bits) - 1;
    const std::uint64_t ones = (std::uint64_t{1} << format.fraction_bits) - 1;
    const auto make = [&](std::uint64_t exponent, std::uint64_t fraction) {
        return ((bits >> 63U) << format.exponent_bits | exponent) << format.fraction_bits | (fraction & ones);
    };
    const std::uint64_t near_one = top / 2 - 3 + (bits >> 40U) % 7;
    const std::uint64_t near_half_limits =
        top / 2 - std::min<std::uint64_t>(top / 2, 26) + (bits >> 40U) % std::min<std::uint64_t>(top, 43);
    switch (tame ? 15 : (bits >> 56U) % 16) {
        case 0:
            return make(0, 0);
        case 1:
            return make(0, bits >> ((bits >> 32U) % format.fraction_bits));
        case 2:
            return make(top, 0);
        case 3:
            // Only the quiet NaN: what becomes of a payload is not specified.
            return (top << 1U | 1U) << (format.fraction_bits - 1);
        case 4:
            return make(top - 1, ones);
        case 5:
        case 6:
            return make((bits >> 32U) % top, bits);
        case 7:
        case 8:
            // Few bits give ties and exact cancellation.
            return make(near_half_limits, bits << (format.fraction_bits / 2 + 1));
        case 9:
            return make(near_one, bits % 4);
        default:
            return make(near_one, bits);
    }
}

std::uint64_t element_of(DataType type, Random& random, bool tame) {
    switch (type) {
        case DataType::Half:
            return random_float({5, 10}, random, tame);
        case DataType::BFloat16:
            return random_float({8, 7}, random, tame);
        case DataType::Float:
            return random_float({8, 23}, random, tame);
        default: {
            const std::uint64_t bits = random();
            const std::uint64_t sign = std::uint64_t{1} << (bits_of(type) - 1);
            const std::uint64_t values[] = {0, UINT64_MAX, sign, sign - 1, bits % 33, bits, bits, bits};
            return (tame ? bits : values[bits >> 61U]) & (sign | (sign - 1));
        }
    }
}

}  // namespace

std::uint64_t random_element(DataType type, Random& random) { return element_of(type, random, false); }

RandomData::RandomData(const ChipSpec& spec, Block block, std::uint64_t seed)
    : block_(std::move(block)),
      model_(spec),
      random_(seed),
      memory_(block_.is_memory() ? spec.size_of(block_.memory) : 0) {
    // A gather may read anywhere.
    fill({{0, spec.size_of(Space::UB)}, Space::UB}, DataType::Half, false);
}

void RandomData::fill(const isa::Access& access, DataType type, bool holds_offsets) {
    // One NaN spoils a whole sum, so some operands have no special values.
    const bool tame = random_() % 2 == 0;
    type = bits_of(type) < 8 ? DataType::UInt8 : type;
    const std::uint64_t size = bytes_of(type);
    access.region.for_each_run([&](isa::Interval run) {
        std::uint8_t* bytes = model_.at(access.space, run.begin, run.end - run.begin);
        for (std::uint64_t at = 0; at < run.end - run.begin; at += size) {
            const std::uint64_t value =
                holds_offsets ? random_() % 64 * isa::kBlockBytes : element_of(type, random_, tame);
            std::memcpy(bytes + at, &value, std::min(size, run.end - run.begin - at));
        }
    });
}

// A memory's record writes the command's inputs, and reads those and the last command's back.
void RandomData::turn_into_reads(capi::Record& record) {
    std::vector<capi::Segment>& inputs = record.inputs;
    inputs.erase(std::remove_if(inputs.begin(), inputs.end(),
                                [&](const capi::Segment& segment) { return segment.space != block_.memory; }),
                 inputs.end());
    std::vector<capi::Extent> reads = std::exchange(written_before_, {});
    for (const capi::Segment& segment : inputs) {
        std::copy(segment.bytes.begin(), segment.bytes.end(), &memory_[segment.address]);
        reads.push_back(written_before_.emplace_back(segment.extent()));
    }
    record.outputs.clear();
    for (const capi::Extent& extent : reads) {
        const std::uint8_t* bytes = &memory_[extent.address];
        record.outputs.push_back({extent.space, extent.address, {bytes, bytes + extent.bytes}});
    }
}

std::optional<capi::Record> RandomData::record(const isa::Instruction& command, const isa::Description& description) {
    const Space open = description.data_dependent;
    for (const isa::Access& access : description.accesses) {
        if (capi::is_input(access)) {
            const bool gathers = command.opcode >= isa::kGather && command.opcode <= isa::kBilinear;
            fill(access, command.operands[access.operand].type, gathers && access.operand == 2);
        }
    }
    // Where addresses come from data, the inputs are known only once they have been overwritten.
    std::vector<capi::Extent> extents = capi::extents_of(description, capi::is_input);
    if (open != Space::None) {
        extents.push_back({open, 0, model_.spec().size_of(open)});
    }
    capi::Record record{capi::encode(command), {}, model_.read(extents)};
    try {
        const isa::Description footprint = model_.execute(command);
        if (capi::broken_rule(command, footprint, model_.spec())) {
            return std::nullopt;
        }
        record.outputs = model_.read(capi::written_extents(footprint));
        if (open != Space::None) {
            model_.write(record.inputs);
            record.inputs = model_.read(capi::extents_of(footprint, capi::is_input));
        }
    } catch (const UsageError&) {
        return std::nullopt;
    }
    if (block_.is_memory()) {
        turn_into_reads(record);
    }
    return record;
}

}  // namespace ascsim::cosim
