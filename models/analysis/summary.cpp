#include "models/analysis/summary.h"

#include <algorithm>

#include "models/analysis/advice.h"
#include "models/isa/dma_requests.h"

namespace ascsim::analysis {

Summary::Summary(const ChipSpec& spec, std::function<void(const LaunchFigures&)> measured)
    : PipeStates(spec),
      measured_(std::move(measured)),
      path_(spec),
      sync_audit_(spec),
      fence_audit_(spec),
      wait_audit_(spec),
      bank_audit_(spec),
      energy_(spec),
      warp_audit_(spec),
      segment_(spec.dma.segment_bytes),
      hit_cycles_(spec.from_memory_clock(spec.l2.latency_cycles)) {}

[[gnu::cold]] LineFigures& Summary::add_line(isa::SourceId source, Pipe pipe) {
    const std::size_t key = source * kPipes + index_of(pipe);
    line_numbers_.resize(std::max(line_numbers_.size(), key + 1));
    line_numbers_[key] = static_cast<std::uint32_t>(figures_.lines.size() + 1);
    return figures_.lines.emplace_back(LineFigures{source, pipe});
}

inline LineFigures& Summary::line(isa::SourceId source, Pipe pipe) {
    const std::size_t key = source * kPipes + index_of(pipe);
    return key < line_numbers_.size() && line_numbers_[key] != 0 ? figures_.lines[line_numbers_[key] - 1]
                                                                 : add_line(source, pipe);
}

[[gnu::always_inline]] inline void Summary::span(const Span& span) {
    auto& states = figures_.cores[span.core].pipes[index_of(span.pipe)].states;
    states[index_of(span.state)] += span.cycles() - span.bank - span.memory;
    if (span.state == State::Work) {
        LineFigures& figures = line(span.source, span.pipe);
        figures.busy += span.cycles();
        if (span.bank + span.memory != 0) {
            states[index_of(State::BankConflict)] += span.bank;
            states[index_of(State::Memory)] += span.memory;
            figures.bank += span.bank;
            figures.memory += span.memory;
        }
    } else if (is_stall(span.state) && span.source != 0) {
        line(span.source, span.pipe).stalled += span.cycles();
    }
}

template class PipeStates<Summary>;

void Summary::launch_began(const isa::Launch& launch) {
    PipeStates::launch_began(launch);
    path_.launch_began(launch);
    sync_audit_.launch_began();
    fence_audit_.launch_began();
    wait_audit_.launch_began();
    bank_audit_.launch_began();
    energy_.reset();
    warp_audit_.launch_began();
    figures_ = {launch};
    figures_.cores.resize(spec_.core_count());
    activity_.assign(spec_.core_count(), {});
    line_numbers_.clear();
}

// HBM's traffic is shared among the lines by their bytes of GM, since any of them may have caused a miss.
void Summary::settle_energy() {
    const double hbm = energy_.hbm_traffic(figures_.hbm_read_bytes + figures_.hbm_write_bytes);
    std::uint64_t gm_bytes = 0;
    for (const LineFigures& line : figures_.lines) {
        gm_bytes += line.gm_bytes;
    }
    for (LineFigures& line : figures_.lines) {
        line.picojoules += line.pipe == Pipe::S ? energy_.scalar_work(line.busy - line.memory) : 0;
        line.picojoules += gm_bytes != 0 ? hbm * static_cast<double>(line.gm_bytes) / static_cast<double>(gm_bytes) : 0;
    }
    energy_.leakage(figures_.cycles());
    figures_.energy = energy_.parts();
}

void Summary::launch_ended(const isa::Launch& launch) {
    PipeStates::launch_ended(launch);
    figures_.launch.end = launch_end();
    figures_.complete = false;
    for (CoreFigures& core : figures_.cores) {
        core.cycles = figures_.cycles() - core.pipes[index_of(Pipe::S)].in(State::Idle);
        figures_.complete = figures_.complete || core.blocks != 0;
    }
    for (std::uint32_t core = 0; core < figures_.cores.size(); ++core) {
        figures_.complete = figures_.complete && !in_block(core);
    }
    figures_.path = path_.launch_ended(launch_end());
    figures_.suspects = sync_audit_.suspects();
    figures_.fences = fence_audit_.suspects();
    figures_.warps = warp_audit_.verdicts();
    figures_.waits = wait_audit_.waits();
    figures_.banks = bank_audit_.remedies(figures_.lines,
                                          static_cast<Cycle>(kWorthTelling * static_cast<double>(figures_.cycles())));
    settle_energy();
    measured_(figures_);
}

void Summary::block_began(std::uint32_t core, const isa::Block& block, Cycle now) {
    PipeStates::block_began(core, block, now);
    path_.block_began(core, now);
    sync_audit_.block_began(core);
    ++figures_.cores[core].blocks;
}

void Summary::block_ended(std::uint32_t core, Cycle now) {
    PipeStates::block_ended(core, now);
    path_.block_ended(core, now);
}

void Summary::requested(const isa::Issuer& issuer, Pipe pipe, Cycle cycle) {
    PipeStates::requested(issuer, pipe, cycle);
    path_.requested(issuer, pipe, cycle);
}

void Summary::started(const isa::Ticket& ticket) {
    PipeStates::started(ticket);
    path_.started(ticket);
    wait_audit_.started(ticket);
    Activity& activity = activity_[ticket.issuer.core];
    const std::size_t pipe = index_of(ticket.pipe());
    if (ticket.pipe() != Pipe::S && activity.running[pipe]++ == 0) {
        activity.since[pipe] = ticket.times.started;
    }
}

// Splits what the transfer costs on the core's link into what its bytes need and what their layout wastes.
void Summary::weigh_transfer(const isa::Description& description, LineFigures& line) const {
    const PathSpec& path = spec_.path(description.work.from, description.work.to);
    line.short_cycles += path.startup_cycles;
    for (const isa::Access& access : description.accesses) {
        if (access.space != Space::GM) {
            continue;
        }
        const isa::Region& region = access.region;
        const double link = static_cast<double>(region.bytes()) / path.bytes_per_cycle;
        const auto fewest = static_cast<double>(region.runs() * segment_.quotient_up(region.run()));
        const auto requests = static_cast<double>(isa::count_requests(region, spec_.dma));
        // A request also holds a place among those in flight, for at least the round trip of an L2 hit.
        const double request_cycles =
            std::max(path.segment_cycles, static_cast<double>(hit_cycles_ + path.latency_cycles) /
                                              static_cast<double>(spec_.dma.requests_in_flight));
        const double aligned = std::max(link, fewest * request_cycles);
        line.gm_bytes += region.bytes();
        line.gm_runs += region.runs();
        line.link_cycles += link;
        line.short_cycles += aligned - link;
        line.misaligned_cycles += std::max(link, requests * request_cycles) - aligned;
    }
}

inline LineFigures& Summary::count(const isa::Issuer& issuer, Pipe pipe) {
    LineFigures& figures = line(issuer.source, pipe);
    ++figures_.cores[issuer.core].pipes[index_of(pipe)].instructions;
    ++figures.instructions;
    return figures;
}

void Summary::finished(const isa::Ticket& ticket) {
    PipeStates::finished(ticket);
    path_.finished(ticket);
    CoreFigures& core = figures_.cores[ticket.issuer.core];
    LineFigures& figures = count(ticket.issuer, ticket.pipe());
    const std::size_t pipe = index_of(ticket.pipe());
    const isa::Work& work = ticket.description.work;
    bank_audit_.finished(ticket);
    figures.several_calls =
        figures.several_calls || (figures.definition != ticket.definition && figures.definition != nullptr &&
                                  figures.definition->engine != isa::Engine::Sync);
    figures.definition = ticket.definition;
    figures.bytes += work.bytes;
    figures.picojoules += energy_.instruction(ticket);
    figures.shares_l1 = work.from == Space::L1 || (work.from == Space::GM && work.to == Space::L1);
    core.pipes[pipe].bytes += work.bytes;
    core.pipes[pipe].operations += work.operations;
    if (reaches_gm(work)) {
        weigh_transfer(ticket.description, figures);
    }
    Activity& activity = activity_[ticket.issuer.core];
    if (ticket.pipe() != Pipe::S && --activity.running[pipe] == 0) {
        for (std::size_t other = 0; other < kPipes; ++other) {
            if (activity.running[other] != 0) {
                core.together[other][pipe] = core.together[pipe][other] +=
                    ticket.times.finished - std::max(activity.since[pipe], activity.since[other]);
            }
        }
    }
}

void Summary::micro_operations(const isa::Ticket& function, const isa::MicroTrace& trace) {
    fence_audit_.micro_operations(function, trace);
    bank_audit_.micro_operations(function, trace);
    line(function.issuer.source, Pipe::V).picojoules += energy_.micro_operations(trace);
}

inline void Summary::count(const isa::SyncRecord& sync) {
    if (LineFigures& figures = count(sync.issuer, sync.pipe); figures.definition == nullptr) {
        figures.definition = isa::find_definition(sync.opcode);
    }
}

void Summary::sync_passed(const isa::SyncRecord& sync, const isa::Passage& passage) {
    PipeStates::sync_passed(sync, passage);
    path_.sync_passed(sync, passage);
    if (!isa::is_signal(sync.opcode)) {
        count(sync);
    }
    if (passage.stalled()) {
        wait_audit_.stalled(sync, passage.acquired);
        sync_audit_.waited(sync.issuer.source);
    }
}

void Summary::sync_released(const isa::SyncRecord& signal, const isa::Release& release) {
    PipeStates::sync_released(signal, release);
    path_.sync_released(signal, release.point);
    wait_audit_.sync_released(signal, release.point);
    count(signal);
}

void Summary::gm_traffic(const isa::GmTraffic& traffic) {
    figures_.l2_hits += traffic.hits;
    figures_.l2_misses += traffic.misses;
    figures_.l2_bytes += traffic.bytes;
    figures_.hbm_read_bytes += traffic.hbm_read_bytes;
    figures_.hbm_write_bytes += traffic.hbm_write_bytes;
}

}  // namespace ascsim::analysis
