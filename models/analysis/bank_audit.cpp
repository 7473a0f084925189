#include "models/analysis/bank_audit.h"

#include <algorithm>

#include "models/isa/micro_trace.h"
#include "models/spec/text.h"

namespace ascsim::analysis {
namespace {

constexpr std::uint32_t kBlock = 32;

// Such steps reach only some of the bank groups.
bool is_even_stride(std::uint64_t bytes) { return bytes != 0 && bytes % (std::uint64_t{2} * kBlock) == 0; }

// Moves the operand at `base`, which may be both a source and the destination, and widens its block stride.
std::vector<isa::Stream> changed(std::vector<isa::Stream> streams, std::uint64_t base, std::uint64_t to,
                                 std::uint32_t wider) {
    for (isa::Stream& stream : streams) {
        if (stream.base == base) {
            stream.base = to;
            stream.block_stride += wider;
        }
    }
    return streams;
}

}  // namespace

void BankAudit::sample(const isa::Ticket& ticket) {
    Sample& sample = samples_[{ticket.issuer.source, ticket.pipe()}];
    if (ticket.stalls.bank <= sample.lost) {
        return;
    }
    sample.lost = ticket.stalls.bank;
    sample.streams = ticket.description.streams;
    sample.repeats = ticket.description.work.repeats;
    for (const isa::Access& access : ticket.description.accesses) {
        const MemorySpec& memory = spec_.memory(access.space);
        sample.strided = sample.strided || (access.space != Space::GM && access.region.rank() != 0 &&
                                            access.region.run() < memory.bank_groups * memory.row_bytes &&
                                            is_even_stride(access.region.axis(0).stride));
    }
}

void BankAudit::micro_operations(const isa::Ticket& function, const isa::MicroTrace& trace) {
    const auto is_strided = [](const isa::MicroRecord& record) {
        using isa::MicroCode;
        const MicroCode code = record.form.code;
        return code == MicroCode::Gather || code == MicroCode::GatherBlocks || code == MicroCode::Scatter ||
               ((code == MicroCode::LoadBlocks || code == MicroCode::StoreBlocks) && is_even_stride(record.scalar));
    };
    if (std::any_of(trace.records.begin(), trace.records.end(), is_strided)) {
        samples_[{function.issuer.source, Pipe::V}].strided = true;
    }
}

// The change to one operand that saves most; without a text if none does.
BankAudit::Change BankAudit::best_change(const Change& from, std::uint64_t repeats,
                                         const std::vector<std::uint64_t>& settled) {
    const MemorySpec& ub = spec_.memory(Space::UB);
    const std::uint64_t groups = ub.bank_groups * ub.row_bytes;
    const bool large_banks = ub.bank_interleave_bytes > groups;
    Change best{from.streams, from.cycles};
    for (const isa::Stream& stream : from.streams) {
        const std::uint64_t base = stream.base;
        if (std::find(settled.begin(), settled.end(), base) != settled.end()) {
            continue;
        }
        const bool writes = std::any_of(from.streams.begin(), from.streams.end(),
                                        [&](const isa::Stream& each) { return each.base == base && each.writes; });
        const std::string operand = writes ? "the destination" : "the source at UB " + hex(base);
        const auto improves = [&](std::uint64_t to, std::uint32_t wider) {
            const auto there = [&](const isa::Stream& other) { return other.base == to && to != base; };
            std::vector<isa::Stream> streams = changed(from.streams, base, to, wider);
            const Cycle cycles = banks_.cycles_for(streams, repeats);
            if (cycles >= best.cycles || std::any_of(from.streams.begin(), from.streams.end(), there)) {
                return false;
            }
            best = {std::move(streams), cycles, to};
            return true;
        };
        if (is_even_stride(stream.block_stride) && improves(base, kBlock)) {
            best.text = "pad the rows of " + operand + ", so that its block stride is " +
                        std::to_string(stream.block_stride / kBlock + 1);
        }
        for (std::uint64_t shift = kBlock; shift < groups * (large_banks ? 1 : ub.banks_per_group); shift += kBlock) {
            if (improves(base + shift, 0)) {
                best.text = "start " + operand + " " + std::to_string(shift) + " bytes later";
            }
        }
        for (std::uint64_t bank = 0; large_banks && bank < ub.banks_per_group; ++bank) {
            if (improves(bank * ub.bank_interleave_bytes + base % ub.bank_interleave_bytes, 0)) {
                best.text = "move " + operand + " into another bank, to UB " + hex(best.base);
            }
        }
    }
    return best;
}

// Changes one operand after another, for as long as that saves cycles.
BankVerdict BankAudit::rearrange(const LineFigures& line, const Sample& sample) {
    const Cycle before = banks_.cycles_for(sample.streams, sample.repeats);
    Change state{sample.streams, before};
    std::vector<std::uint64_t> settled;
    std::vector<std::string> steps;
    while (before - state.cycles < sample.lost) {
        state = best_change(state, sample.repeats, settled);
        if (state.text.empty()) {
            break;
        }
        settled.push_back(state.base);
        steps.push_back(state.text);
    }
    return {line.source, line.pipe, line.bank * std::min(sample.lost, before - state.cycles) / sample.lost,
            join(steps, ", and ")};
}

std::vector<BankVerdict> BankAudit::remedies(const std::vector<LineFigures>& lines, Cycle least) {
    std::vector<BankVerdict> verdicts;
    for (const LineFigures& line : lines) {
        if (line.bank == 0 || line.bank < least) {
            continue;
        }
        const Sample& sample = samples_[{line.source, line.pipe}];
        if (line.shares_l1) {
            verdicts.push_back({line.source, line.pipe, line.bank,
                                "put the buffer that is being filled and the one that is being read in "
                                "different banks of L1, which alternate every " +
                                    std::to_string(spec_.memory(Space::L1).bank_interleave_bytes) + " bytes"});
        } else if (sample.streams.empty() && sample.strided) {
            verdicts.push_back(
                {line.source, line.pipe, line.bank, "keep strides in local memory at an odd number of 32-byte blocks"});
        } else if (!sample.streams.empty() && !line.several_calls) {
            verdicts.push_back(rearrange(line, sample));
        }
    }
    return verdicts;
}

}  // namespace ascsim::analysis
