// Walks the enabled lanes of a vector instruction: for its footprint, its execution and its data flow.
#pragma once

#include <algorithm>

#include "models/isa/definition.h"
#include "models/isa/families/vector_params.h"

namespace ascsim::isa {

extern const Layout kVectorLayout;

class Lanes {
public:
    // A repeat holds 256 bytes of the widest operand.
    explicit Lanes(const Instruction& instruction);

    const VectorParams& params() const { return params_; }
    std::uint32_t per_repeat() const { return per_repeat_; }
    std::uint64_t repeats() const { return repeats_; }
    bool enabled(std::uint64_t repeat, std::uint32_t lane) const {
        return params_.counter ? repeat * per_repeat_ + lane < params_.mask[0]
                               : lane < 128 && ((params_.mask[lane / 64] >> (lane % 64)) & 1U) != 0;
    }

    // The absolute address of the byte that holds a lane of an operand.
    std::uint64_t address(unsigned operand, std::uint64_t repeat, std::uint32_t lane) const {
        const Operand& place = instruction_.operands[operand];
        const std::uint32_t byte = lane * bits_of(place.type) / 8;
        return place.address + repeat * params_.repeat_stride[operand] +
               std::uint64_t{byte / kBlockBytes} * params_.block_stride[operand] + byte % kBlockBytes;
    }

    // visit(repeat, lane, count) for each run of enabled lanes that is contiguous in every operand, in order.
    // When all operands are dense, one run covers all repeats.
    template <typename Visit>
    void for_each_run(Visit&& visit) const {
        if (dense_) {
            if (total() != 0) {
                visit(std::uint64_t{0}, std::uint32_t{0}, total());
            }
            return;
        }
        for (std::uint64_t repeat = 0; repeat < repeats_; ++repeat) {
            for_each_span(repeat, [&](std::uint32_t lane, std::uint32_t end) {
                while (lane < end) {
                    const std::uint32_t stop = std::min(end, (lane / piece_ + 1) * piece_);
                    visit(repeat, lane, std::uint64_t{stop - lane});
                    lane = stop;
                }
            });
        }
    }

    // visit(first, end) for each stretch of enabled lanes in a repeat.
    template <typename Visit>
    void for_each_span(std::uint64_t repeat, Visit&& visit) const {
        if (params_.counter || full_) {
            visit(std::uint32_t{0},
                  static_cast<std::uint32_t>(std::min<std::uint64_t>(per_repeat_, total() - repeat * per_repeat_)));
            return;
        }
        for (std::uint32_t lane = next_lane(0, true); lane < per_repeat_;) {
            const std::uint32_t end = next_lane(lane, false);
            visit(lane, end);
            lane = next_lane(end, true);
        }
    }

    // Checks the parameters and sets the work. Returns whether the instruction may go on to `add_access`.
    bool describe(Description& description, VectorClass cost) const;
    // Adds the exact bytes of an operand's enabled lanes, and its stream for the bank model.
    void add_access(Description& description, std::uint8_t operand, AccessKind kind) const;
    // Lane i of operand 0 depends on lane i of this operand.
    void feed(LaneSink& sink, unsigned operand) const;

private:
    std::uint64_t total() const { return params_.counter ? params_.mask[0] : repeats_ * per_repeat_; }
    std::uint32_t next_lane(std::uint32_t from, bool enabled) const;

    const Instruction& instruction_;
    VectorParams params_;
    std::uint32_t per_repeat_ = 0;
    std::uint32_t piece_ = 0;  // lanes that are contiguous in every operand
    std::uint64_t repeats_ = 0;
    bool full_ = false;
    bool dense_ = true;
};

}  // namespace ascsim::isa
