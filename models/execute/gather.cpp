#include "models/isa/families/gather.h"

#include <utility>
#include <vector>

#include "models/execute/repeat.h"
#include "models/numerics/lanewise.h"
#include "models/spec/text.h"

namespace ascsim::execute {
namespace {

using isa::AccessKind;
using isa::kBlockBytes;

// These reach 8-bit and 16-bit elements through 16-bit indices.
constexpr isa::Support kShortIndices{0, 0, isa::types::kAny, 0, isa::types::kAny};

// The elements or blocks of one operand that an instruction reaches through the offsets in operand 2.
class Targets {
public:
    Targets(Context& context, std::uint8_t operand, std::uint64_t base, std::uint64_t size)
        : context_(context),
          operand_(operand),
          base_(context.instruction.operands[operand].address + base),
          size_(size),
          reach_(size <= 2 && kShortIndices.on(context.spec) != 0 ? size << 16U : UINT64_MAX) {}

    // Null if it lies outside UB.
    std::uint8_t* at(std::uint64_t index) {
        const std::uint64_t offset = numerics::load_element(context_.start_of(2), DataType::UInt32, index);
        if (offset % size_ != 0) {
            refuse(isa::Rule::Alignment, offset, index, "a multiple of " + std::to_string(size_),
                   "give offsets in bytes, not in elements");
        } else if (offset >= reach_) {
            refuse(isa::Rule::Parameter, offset, index, "below " + std::to_string(reach_),
                   "move the common part of the offsets into the base address, or split the call");
        }
        addresses_.push_back(base_ + offset);
        const bool inside = base_ + offset + size_ <= context_.spec.size_of(Space::UB);
        return inside ? context_.at(operand_, base_ + offset) : nullptr;
    }

    void end_repeat() { ends_.push_back(addresses_.size()); }

    // Refuses a repeat that reads an earlier one's result. `walk(repeat, emit)` gives the bytes of the other operand.
    template <typename Walk>
    void check_overlap(AccessKind kind, Walk walk) {
        isa::Interval walked;
        for (std::uint64_t repeat = 0; repeat < ends_.size(); ++repeat) {
            walk(repeat, [&](isa::Interval bytes) { walked.include(bytes); });
        }
        const auto meets = [&](std::uint64_t address) { return walked.overlaps({address, address + size_}); };
        if (std::none_of(addresses_.begin(), addresses_.end(), meets)) {
            return;
        }
        const auto reach = [&](std::uint64_t repeat, auto emit) {
            for (std::size_t i = repeat == 0 ? 0 : ends_[repeat - 1]; i < ends_[repeat]; ++i) {
                emit(isa::Interval{addresses_[i], addresses_[i] + size_});
            }
        };
        isa::Description verdict;
        if (kind == AccessKind::Read) {
            isa::forbid_reading_results(verdict, ends_.size(), reach, walk);
        } else {
            isa::forbid_reading_results(verdict, ends_.size(), walk, reach);
        }
        for (const isa::Finding& finding : verdict.findings) {
            context_.description.refuse(finding.rule, finding.message, finding.fix);
        }
    }

    // Publishes the bytes in order of address, so that neighbours become one access.
    void publish(AccessKind kind) {
        std::sort(addresses_.begin(), addresses_.end());
        const auto twice = std::adjacent_find(addresses_.begin(), addresses_.end());
        if (kind == AccessKind::Write && twice != addresses_.end()) {
            context_.description.refuse(isa::Rule::Overlap, "writes UB " + hex(*twice) + " twice",
                                        "make the offsets distinct");
        }
        addresses_.erase(std::unique(twice, addresses_.end()), addresses_.end());
        for (const std::uint64_t address : addresses_) {
            context_.touch(operand_, kind, address, size_);
        }
    }

private:
    void refuse(isa::Rule rule, std::uint64_t offset, std::uint64_t index, const std::string& wanted, const char* fix) {
        if (!std::exchange(refused_, true)) {
            context_.description.refuse(rule,
                                        "finds the offset " + std::to_string(offset) + " at index " +
                                            std::to_string(index) + ", which is not " + wanted,
                                        fix);
        }
    }

    Context& context_;
    std::uint8_t operand_;
    std::uint64_t base_;
    std::uint64_t size_;
    std::uint64_t reach_;
    std::vector<std::uint64_t> addresses_;
    std::vector<std::size_t> ends_;  // of each repeat in addresses_
    bool refused_ = false;
};

void run_elements(Context& context) {
    const isa::Instruction& in = context.instruction;
    const bool gathers = in.opcode == isa::kGather;
    const std::uint8_t walked = gathers ? 0 : 1;
    const isa::Lanes lanes(in, 1U << walked);
    const std::uint64_t size = bytes_of(in.operands[walked].type);
    const std::uint32_t offsets = isa::offsets_per_repeat(lanes.params(), lanes.per_repeat());
    Targets targets(context, 1 - walked, static_cast<std::uint32_t>(lanes.params().scalar), size);
    Repeat row{};
    for (std::uint64_t repeat = 0; repeat < lanes.repeats(); ++repeat) {
        if (!gathers) {
            row.load(context, lanes, 1, repeat);
        }
        lanes.for_each_span(repeat, [&](std::uint32_t lane, std::uint32_t end) {
            for (; lane < end; ++lane) {
                if (std::uint8_t* target = targets.at(repeat * offsets + lane)) {
                    std::uint8_t* element = row.bytes + lane * size;
                    std::memcpy(gathers ? element : target, gathers ? target : element, size);
                }
            }
        });
        if (gathers) {
            row.store(context, lanes, 0, repeat);
        }
        targets.end_repeat();
    }
    const AccessKind kind = gathers ? AccessKind::Read : AccessKind::Write;
    targets.check_overlap(kind, [&](std::uint64_t repeat, auto emit) {
        lanes.for_each_interval(walked, repeat, [&](std::uint32_t /*lane*/, isa::Interval bytes) { emit(bytes); });
    });
    targets.publish(kind);
}

void gather_row(Targets& targets, std::uint64_t row, Repeat& result) {
    for (std::uint64_t block = 0; block < 8; ++block) {
        if (const std::uint8_t* source = targets.at(8 * row + block)) {
            std::memcpy(result.bytes + block * kBlockBytes, source, kBlockBytes);
        }
    }
}

void run_blocks(Context& context) {
    const auto params = context.instruction.params<isa::VectorParams>();
    Targets targets(context, 1, 0, kBlockBytes);
    const auto results = [&](std::uint64_t repeat, auto emit) {
        for (std::uint64_t block = 0; block < 8; ++block) {
            const std::uint64_t begin = context.instruction.operands[0].address + repeat * params.repeat_stride[0] +
                                        block * params.block_stride[0];
            emit(isa::Interval{begin, begin + kBlockBytes});
        }
    };
    Repeat row{};
    for (std::uint64_t repeat = 0; repeat < params.repeats; ++repeat) {
        gather_row(targets, repeat, row);
        targets.end_repeat();
        const std::uint8_t* block = row.bytes;
        results(repeat, [&](isa::Interval place) {
            std::memcpy(context.at(0, place.begin), block, kBlockBytes);
            block += kBlockBytes;
        });
    }
    targets.check_overlap(AccessKind::Read, results);
    targets.publish(AccessKind::Read);
}

void run_bilinear(Context& context) {
    constexpr DataType kType = DataType::Half;
    const isa::Lanes lanes(context.instruction, 1);
    const isa::VectorParams& params = lanes.params();
    const bool saturate = saturates(context.instruction.mode, kType);
    Targets targets(context, 1, 0, kBlockBytes);
    Repeat row{};
    Repeat weights;
    for (std::uint64_t repeat = 0; repeat < lanes.repeats(); ++repeat) {
        Repeat total{};
        for (std::uint64_t step = repeat * params.scalar; step < (repeat + 1) * params.scalar; ++step) {
            gather_row(targets, step, row);
            for (std::uint64_t block = 0; block < 8; ++block) {
                const std::uint64_t weight =
                    numerics::load_element(context.start_of(3), kType, params.variant != 0 ? 8 * step + block : step);
                numerics::fill(weights.bytes + block * kBlockBytes, kType, weight, kBlockBytes / 2);
            }
            const void* factors[] = {row.bytes, weights.bytes};
            const void* terms[] = {total.bytes, row.bytes};
            numerics::lanewise(numerics::LaneOp::Mul, kType, row.bytes, factors, lanes.per_repeat(), saturate);
            numerics::lanewise(numerics::LaneOp::Add, kType, total.bytes, terms, lanes.per_repeat(), saturate);
        }
        total.store(context, lanes, 0, repeat);
    }
    targets.publish(AccessKind::Read);
}

void run_gather_mask(Context& context) {
    const isa::Instruction& in = context.instruction;
    const auto params = in.params<isa::GatherMaskFields>();
    const std::uint64_t size = bytes_of(in.operands[0].type);
    const bool built_in = params.pattern != 0;
    std::vector<std::uint8_t> kept;
    for (std::uint64_t row = 0; row < params.rows && kept.size() <= context.spec.size_of(Space::UB); ++row) {
        const std::uint8_t* source = context.start_of(1) + row * params.row_stride;
        const std::uint8_t* bits = built_in ? nullptr : context.start_of(2) + row * params.pattern_stride;
        const std::uint64_t lanes = params.lanes_in(static_cast<std::uint32_t>(row));
        for (std::uint64_t lane = built_in ? params.first() : 0; lane < lanes; lane += built_in ? params.step() : 1) {
            if (built_in || (bits[lane / 8] >> (lane % 8) & 1U) != 0) {
                const std::uint8_t* element =
                    source + lane * size / kBlockBytes * params.block_stride + lane * size % kBlockBytes;
                kept.insert(kept.end(), element, element + size);
            }
        }
    }
    if (!kept.empty()) {
        if (std::uint8_t* result = built_in
                                       ? context.start_of(0)
                                       : context.touch(0, AccessKind::Write, in.operands[0].address, kept.size())) {
            std::memcpy(result, kept.data(), kept.size());
        }
    }
    if (in.operands[isa::kSideOperand].present()) {
        numerics::store_element(context.start_of(isa::kSideOperand), DataType::UInt64, 0, kept.size() / size);
    }
}

void run_gather(Context& context) {
    switch (context.instruction.opcode) {
        case isa::kGatherBlocks:
            return run_blocks(context);
        case isa::kBilinear:
            return run_bilinear(context);
        case isa::kGatherMask:
            return run_gather_mask(context);
        default:
            return run_elements(context);
    }
}

const Registration kRegistration{isa::Family::Gather, run_gather};

}  // namespace
}  // namespace ascsim::execute
