#include "models/isa/bank_model.h"

#include <algorithm>
#include <numeric>

#include "models/spec/bank_map.h"

namespace ascsim::isa {
namespace {

// Patterns repeat with the bank groups, so this many repeats stand for all.
constexpr std::uint64_t kSampledRepeats = 16;
constexpr std::size_t kMaxRows = 256;

std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15ULL;
    return hash ^ (hash >> 29U);
}

}  // namespace

Cycle BankModel::cycles_for(const Region& region, bool writes) const {
    const std::uint64_t rows = row_.quotient_up(region.run());
    const std::uint64_t groups = groups_.value();
    if (region.rank() == 0 || rows >= groups || row_.remainder(region.axis(0).stride) != 0) {
        return (writes ? groups_ : read_rows_).quotient_up(rows * region.runs());
    }
    // Short runs start only in every gcd-th group.
    const std::uint64_t step = groups_.remainder(row_.quotient(region.axis(0).stride));
    return ceil_div(rows * region.runs(),
                    std::min(groups, groups / std::gcd(step, groups) * rows) * (writes ? 1 : spec_.read_ports));
}

Cycle BankModel::repeat_cycles(const std::vector<Stream>& streams, std::uint64_t repeat, std::uint64_t lag) const {
    struct Use {
        std::uint64_t row, group, bank;
        bool writes;
    };
    Use uses[kMaxRows];
    std::size_t count = 0;
    for (const Stream& stream : streams) {
        const std::uint64_t base = stream.base + (stream.writes ? repeat : repeat + lag) * stream.repeat_stride;
        for (unsigned block = 0; block < 8; ++block) {
            for (std::uint64_t byte = 0; ((stream.blocks >> block) & 1U) != 0 && byte < 32 && count < kMaxRows;
                 byte += spec_.row_bytes) {
                const BankAddress at = bank_address(spec_, base + std::uint64_t{block} * stream.block_stride + byte);
                // Accesses to one row merge.
                if (std::none_of(uses, uses + count,
                                 [&](const Use& use) { return use.row == at.row && use.writes == stream.writes; })) {
                    uses[count++] = {at.row, at.group, at.bank, stream.writes};
                }
            }
        }
    }
    Cycle cycles = 0;
    for (std::size_t i = 0; i < count; ++i) {
        std::uint64_t reads = 0, writes = 0, in_bank = 0;
        for (std::size_t j = i; j < count; ++j) {
            if (uses[j].group == uses[i].group) {
                ++(uses[j].writes ? writes : reads);
                in_bank += uses[j].bank == uses[i].bank ? 1 : 0;
            }
        }
        cycles = std::max(
            {cycles, ceil_div(reads, spec_.read_ports), writes, ceil_div(reads + writes, spec_.group_ports), in_bank});
    }
    return cycles;
}

Cycle BankModel::cycles_for(const std::vector<Stream>& streams, std::uint64_t repeats) {
    const std::uint64_t sampled = std::min(repeats, kSampledRepeats);
    std::uint64_t key = mix(1, repeats << 8U);
    for (const Stream& stream : streams) {
        key = mix(mix(key, stream.base << 9U | std::uint64_t{stream.blocks} << 1U | (stream.writes ? 1 : 0)),
                  std::uint64_t{stream.block_stride} << 32U | stream.repeat_stride);
    }
    Memo& memo = memos_[key % memos_.size()];
    if (memo.key != key) {
        const auto sample = [&](const std::vector<Stream>& part, std::uint64_t lag) {
            Cycle cycles = 0;
            for (std::uint64_t repeat = 0; repeat < sampled; ++repeat) {
                cycles += repeat_cycles(part, repeat, lag);
            }
            return cycles;
        };
        Cycle together = UINT64_MAX;
        for (std::uint64_t slack = 0; slack <= spec_.write_slack_repeats; ++slack) {
            together = std::min(together, sample(streams, spec_.write_lag_repeats + slack));
        }
        // The first reads meet no write and the last writes no read. One cycle of each such write is in the latency.
        const std::uint64_t lone = std::min(repeats, spec_.write_lag_repeats);
        Cycle apart = together;
        if (lone != 0 && together > sampled) {
            std::vector<Stream> reads, writes;
            for (const Stream& stream : streams) {
                (stream.writes ? writes : reads).push_back(stream);
            }
            apart = std::min(together,
                             std::max(sampled, sample(reads, 0)) + std::max(sampled, sample(writes, 0)) - sampled);
        }
        memo = {key, sampled == 0 ? 0 : ceil_div(together * (repeats - lone) + apart * lone, sampled)};
    }
    return memo.cycles;
}

}  // namespace ascsim::isa
