#include "models/output/profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "models/analysis/source_text.h"
#include "models/isa/families/sync.h"
#include "models/spec/text.h"

namespace ascsim::output {
namespace {

constexpr std::size_t kRecentIntervals = 128;
constexpr Cycle kOpen = UINT64_MAX;
constexpr const char* kPipeNames[kPipes] = {"SCALAR", "VECTOR", "CUBE", "MTE1", "MTE2", "MTE3", "FIXP"};

bool is_function(const isa::Ticket& ticket) {
    return ticket.instruction.opcode >> 8U == index_of(isa::Family::VectorFunction);
}

}  // namespace

void Profile::Calls::add(isa::Interval time, bool counts) {
    count_ += counts ? 1 : 0;
    cycles_ += time.end - time.begin;
    time.begin = std::max(time.begin, settled_until_);
    if (time.empty()) {
        return;
    }
    const auto first = std::partition_point(recent_.begin(), recent_.end(),
                                            [&](const isa::Interval& known) { return known.end < time.begin; });
    auto last = first;
    for (; last != recent_.end() && last->begin <= time.end; ++last) {
        covered_ -= last->end - last->begin;
        time.include(*last);
    }
    covered_ += time.end - time.begin;
    recent_.insert(recent_.erase(first, last), time);
    if (recent_.size() == 2 * kRecentIntervals) {
        settled_until_ = recent_[kRecentIntervals - 1].end;
        recent_.erase(recent_.begin(), recent_.begin() + kRecentIntervals);
    }
}

std::string Profile::Calls::cells(const ChipSpec& spec) const {
    return fmt::format("{},{},{}", count_, cycles_, csv_real(std::round(spec.microseconds(covered_) * 100) / 100));
}

Cycle Profile::CoreState::counted(isa::Interval time) const {
    Cycle cycles = 0;
    auto window = std::partition_point(windows.begin(), windows.end(),
                                       [&](const isa::Interval& known) { return known.end <= time.begin; });
    for (; window != windows.end() && window->begin < time.end; ++window) {
        cycles += std::min(window->end, time.end) - std::max(window->begin, time.begin);
    }
    return cycles;
}

void Profile::launch_began(const isa::Launch& launch) {
    PipeStates::launch_began(launch);
    cores_.assign(spec_.core_count(), {});
    blocks_.clear();
    lines_.clear();
}

void Profile::block_began(std::uint32_t core, const isa::Block& block, Cycle now) {
    PipeStates::block_began(core, block, now);
    // Of the spans so far, only the block's own start belongs to it.
    cores_[core].counters = {block};
    cores_[core].counters.pipes[index_of(Pipe::S)].states[index_of(analysis::State::Work)] = spec_.scalar.start_cycles;
    cores_[core].windows = {{now, kOpen}};
    cores_[core].marked = false;
}

void Profile::marked(const isa::Issuer& issuer, const isa::Mark& mark, Cycle now) {
    CoreState& core = cores_[issuer.core];
    if (mark.kind == isa::Mark::Kind::ProfileStop) {
        core.marked = true;
        core.windows.back().end = std::min(core.windows.back().end, now);
    } else if (mark.kind == isa::Mark::Kind::ProfileStart && !std::exchange(core.marked, true)) {
        core.counters = {core.counters.block};
        core.windows = {{now, kOpen}};
    } else if (mark.kind == isa::Mark::Kind::ProfileStart && core.windows.back().end != kOpen) {
        core.windows.push_back({now, kOpen});
    }
}

void Profile::close_block(std::uint32_t core, Cycle now) {
    cores_[core].counters.cycles = cores_[core].counted({0, now});
    blocks_.push_back(cores_[core].counters);
}

void Profile::block_ended(std::uint32_t core, Cycle now) {
    PipeStates::block_ended(core, now);
    close_block(core, now);
}

void Profile::requested(const isa::Issuer& issuer, Pipe pipe, Cycle cycle) {
    PipeStates::requested(issuer, pipe, cycle);
    cores_[issuer.core].last_issued = pipe;
}

void Profile::add_call(const analysis::Span& span, const char* name, bool counts) {
    if (span.source != 0) {
        CoreState& core = cores_[span.core];
        lines_[span.source].add({span.begin, span.end}, counts);
        core.lines[span.source].add({span.begin, span.end}, counts);
        core.instructions[{span.source, span.pipe, name}].add({span.begin, span.end}, true);
    }
}

void Profile::span(const analysis::Span& span) {
    CoreState& core = cores_[span.core];
    BlockCounters& counters = core.counters;
    auto& states = counters.pipes[index_of(span.pipe)].states;
    const Cycle cycles = core.counted({span.begin, span.end});
    const Cycle bank = std::min(span.bank, cycles);
    states[index_of(span.state)] += cycles - bank;
    states[index_of(analysis::State::BankConflict)] += bank;
    if (span.state == analysis::State::QueueFull) {
        counters.queue_full[index_of(core.last_issued)] += cycles;
    } else if (span.state == analysis::State::Work && span.ticket == nullptr) {
        add_call(span, "scalar code", false);
    } else if (span.state == analysis::State::Work && cycles != 0 && (span.pipe == Pipe::V || span.pipe == Pipe::M)) {
        // The cube's class is its inputs', and the vector unit's is its result's.
        const DataType type = span.ticket->instruction.operands[span.pipe == Pipe::M ? 1 : 0].type;
        BlockCounters::Arithmetic& arithmetic = counters.arithmetic[{span.pipe, type}];
        arithmetic.cycles += cycles;
        ++arithmetic.instructions;
        counters.in_functions += is_function(*span.ticket) ? cycles : 0;
    }
}

void Profile::add_call(const isa::SyncRecord& sync, Cycle begin, Cycle end) {
    add_call({sync.issuer.core, sync.pipe, analysis::State::Work, begin, end, sync.issuer.source},
             isa::find_definition(sync.opcode)->name, !sync.automatic);
}

void Profile::sync_passed(const isa::SyncRecord& sync, const isa::Passage& passage) {
    PipeStates::sync_passed(sync, passage);
    if (!isa::is_signal(sync.opcode)) {
        add_call(sync, passage.reached, passage.passed);
    }
}

void Profile::sync_released(const isa::SyncRecord& signal, const isa::Release& release) {
    PipeStates::sync_released(signal, release);
    add_call(signal, release.cycle, release.cycle);
}

void Profile::finished(const isa::Ticket& ticket) {
    PipeStates::finished(ticket);
    const isa::Times& times = ticket.times;
    add_call(
        {ticket.issuer.core, ticket.pipe(), analysis::State::Work, times.started, times.finished, ticket.issuer.source},
        ticket.definition->name, true);
    if (!cores_[ticket.issuer.core].counts(times.finished)) {
        return;
    }
    BlockCounters& counters = cores_[ticket.issuer.core].counters;
    const isa::Work& work = ticket.description.work;
    analysis::PipeFigures& pipe = counters.pipes[index_of(ticket.pipe())];
    ++pipe.instructions;
    pipe.bytes += work.bytes;
    pipe.operations += work.operations;
    counters.moved[{work.from, memory_of(work.to)}] += work.bytes;
    for (const isa::Access& access : ticket.description.accesses) {
        BlockCounters::Traffic& traffic = counters.traffic[{memory_of(access.space), ticket.pipe()}];
        (access.writes() ? traffic.written : traffic.read) += access.region.bytes();
    }
}

void Profile::gm_traffic(const isa::GmTraffic& traffic) {
    if (!cores_[traffic.core].counts(traffic.end)) {
        return;
    }
    BlockCounters& counters = cores_[traffic.core].counters;
    counters.l2_hits[traffic.writes ? 1 : 0] += traffic.hits;
    counters.l2_misses[traffic.writes ? 1 : 0] += traffic.misses;
}

std::string Profile::line_table(const Lines& lines) const {
    std::multimap<Cycle, std::string, std::greater<>> rows;
    for (const auto& [source, calls] : lines) {
        rows.emplace(calls.cycles(), csv_cell(analysis::place_of(source)) + "," + calls.cells(spec_) + "\n");
    }
    std::string text = "code,call_count,cycles,running_time(us)\n";
    for (const auto& row : rows) {
        text += row.second;
    }
    return text;
}

void Profile::add_core_tables(std::uint32_t core, Tables& tables) const {
    const std::uint32_t member = core % spec_.cores_per_group();
    const std::string name = "core" + std::to_string(core / spec_.cores_per_group()) +
                             (!spec_.is_split() ? ""
                              : member == 0     ? ".cubecore0"
                                                : ".veccore" + std::to_string(member - 1));
    const std::string stem = "simulator/" + name + "/" + name;
    tables[stem + "_code_exe.csv"] = line_table(cores_[core].lines);
    std::string& text = tables[stem + "_instr_exe.csv"] = "instr,addr,pipe,call_count,cycles,running_time(us),detail\n";
    for (const auto& [key, calls] : cores_[core].instructions) {
        const auto& [source, pipe, instruction] = key;
        text += join({csv_cell(std::string(instruction)), "NA", kPipeNames[index_of(pipe)], calls.cells(spec_),
                      csv_cell(analysis::place_of(source))},
                     ",") +
                "\n";
    }
}

void Profile::launch_ended(const isa::Launch& launch) {
    PipeStates::launch_ended(launch);
    for (std::uint32_t core = 0; core < cores_.size(); ++core) {
        if (in_block(core)) {
            close_block(core, launch_end());
        }
    }
    std::sort(blocks_.begin(), blocks_.end(), [](const BlockCounters& a, const BlockCounters& b) {
        return std::tie(a.block.index, a.block.core) < std::tie(b.block.index, b.block.core);
    });
    Tables tables =
        profile_tables(spec_, {launch.kernel, launch.shape, launch.blocks, launch.begin, launch_end()}, blocks_);
    tables["code_exe.csv"] = line_table(lines_);
    for (std::uint32_t core = 0; core < cores_.size(); ++core) {
        if (!cores_[core].lines.empty()) {
            add_core_tables(core, tables);
        }
    }
    folder_.add(launch.kernel, std::move(tables));
}

}  // namespace ascsim::output
