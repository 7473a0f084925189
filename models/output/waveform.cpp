#include "models/output/waveform.h"

#include <cmath>
#include <utility>

#include "models/isa/families/sync.h"
#include "models/isa/micro_trace.h"
#include "models/isa/simt_run.h"
#include "models/output/fst.h"

namespace ascsim::output {

std::uint64_t Waveform::number_of(const std::string& table, const std::string& name) {
    auto& numbers = numbers_[table];
    const auto [entry, added] = numbers.try_emplace(name, numbers.size() + 1);
    if (added) {
        layout_.name_value(table, entry->second, name);
    }
    return entry->second;
}

Waveform::Place Waveform::place_of(isa::SourceId source) {
    while (places_.size() <= source) {
        const isa::SourceLine& line = isa::source_line(static_cast<isa::SourceId>(places_.size()));
        places_.push_back({line.line, static_cast<std::uint32_t>(number_of("files", line.file))});
    }
    return places_[source];
}

void Waveform::span(const analysis::Span& span) {
    PipeSignals& signals = cores_[span.core].pipes[index_of(span.pipe)];
    if (signals.state == kUnused) {
        return;
    }
    vcd_.set(signals.state, span.begin, index_of(span.state));
    // The model knows how long an instruction stalls, but not when: its stalls show at its end.
    if (span.bank != 0) {
        vcd_.set(signals.state, span.end - span.memory - span.bank, index_of(analysis::State::BankConflict));
    }
    if (span.memory != 0) {
        vcd_.set(signals.state, span.end - span.memory, index_of(analysis::State::Memory));
    }
    const Place place = place_of(span.source);
    const std::array<std::uint64_t, 3> values{span.ticket != nullptr ? span.ticket->instruction.opcode + 1U
                                              : span.wait != nullptr ? span.wait->opcode + 1U
                                                                     : 0,
                                              place.line, place.file};
    const Signal targets[] = {signals.opcode, signals.line, signals.file};
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (values[i] != signals.shown[i]) {
            vcd_.set(targets[i], span.begin, values[i]);
        }
    }
    signals.shown = values;
}

void Waveform::task_began(const isa::Task& task) {
    if (task.kind == isa::Task::Kind::Copy) {
        vcd_.add(copies_, task.begin, 1);
    }
}

void Waveform::task_ended(const isa::Task& task) {
    last_task_end_ = task.end;
    if (task.kind == isa::Task::Kind::Copy) {
        vcd_.add(copies_, task.end, -1);
    }
}

// Of launches that overlap, the chip's signal names the newest.
void Waveform::launch_began(const isa::Launch& launch) {
    PipeStates::launch_began(launch);
    vcd_.set(kernel_, launch.begin, kernels_[launch.number] = number_of("kernels", launch.kernel));
    vcd_.set(launch_, launch.begin, launches_begun_++);
    vcd_.add(launches_, launch.begin, 1);
    // Beside another launch, a counter that was left over falls only with its next change.
    for (CoreSignals& core : cores_) {
        for (std::size_t i = 0; kernels_.size() == 1 && core.used && i < core.counters.size(); ++i) {
            vcd_.set(core.counters[i], launch.begin, core.announced[i] = 0);
        }
    }
}

void Waveform::launch_ended(const isa::Launch& launch) {
    PipeStates::launch_ended(launch);
    kernels_.erase(launch.number);
    vcd_.set(kernel_, launch_end(), kernels_.empty() ? 0 : kernels_.rbegin()->second);
    vcd_.add(launches_, launch_end(), -1);
    if (any_launch()) {
        return;
    }
    for (std::uint32_t core = 0; core < cores_.size(); ++core) {
        // After a fault the pipes keep their last state, which shows what each was stuck on.
        for (std::size_t pipe = 0; pipe < kPipes && !in_block(core); ++pipe) {
            span({core, static_cast<Pipe>(pipe), analysis::State::Idle, launch_end(), launch_end()});
        }
    }
    flush_if_due();
}

void Waveform::block_began(std::uint32_t core, const isa::Block& block, Cycle now) {
    PipeStates::block_began(core, block, now);
    CoreSignals& signals = cores_[core];
    signals.used = true;
    vcd_.set(signals.running, now, 1);
    vcd_.set(signals.block, now, block.index);
    vcd_.set(signals.kernel, now, kernels_[block.launch]);
    marks_.block_began(core);
    for (std::size_t id = 0; signals.marked && id < signals.traces.size(); ++id) {
        vcd_.set(signals.traces[id], now, 0);
    }
    signals.locked = 0;
    vcd_.set(signals.mutexes, now, 0);
    for (auto& from : signals.flags) {
        for (FlagSignal& flag : from) {
            std::fill(flag.ids.begin(), flag.ids.end(), FlagSignal::Id{});
            vcd_.set(flag.signal, now, 0);
        }
    }
}

void Waveform::block_ended(std::uint32_t core, Cycle now) {
    PipeStates::block_ended(core, now);
    vcd_.set(cores_[core].running, now, 0);
    vcd_.set(cores_[core].kernel, now, 0);
    flush_if_due();
}

void Waveform::requested(const isa::Issuer& issuer, Pipe pipe, Cycle cycle) {
    PipeStates::requested(issuer, pipe, cycle);
    marks_.issued(issuer, pipe);
    vcd_.add(cores_[issuer.core].pipes[index_of(pipe)].depth, cycle, 1);
}

void Waveform::started(const isa::Ticket& ticket) {
    PipeStates::started(ticket);
    vcd_.add(cores_[ticket.issuer.core].pipes[index_of(ticket.pipe())].depth, ticket.times.started, -1);
}

void Waveform::finished(const isa::Ticket& ticket) {
    PipeStates::finished(ticket);
    marks_.finished(ticket.issuer, ticket.pipe(), ticket.times.finished);
    flush_if_due();
}

void Waveform::sync_passed(const isa::SyncRecord& sync, const isa::Passage& passage) {
    PipeStates::sync_passed(sync, passage);
    vcd_.add(cores_[sync.issuer.core].pipes[index_of(sync.pipe)].depth, passage.passed, -1);
    if (!isa::is_signal(sync.opcode)) {
        finish_sync(sync, passage.passed);
    }
}

void Waveform::sync_released(const isa::SyncRecord& signal, const isa::Release& release) {
    PipeStates::sync_released(signal, release);
    finish_sync(signal, release.cycle);
}

// A flag's bit is high from each set to its wait. Sets come in order of time, and so do waits, but not both together.
void Waveform::show_flag(const isa::SyncRecord& sync, Cycle cycle) {
    FlagSignal& flag = cores_[sync.issuer.core].flags[index_of(sync.params.pipe)][index_of(sync.params.to)];
    if (flag.signal == kUnused) {
        return;
    }
    const std::size_t number = std::min(static_cast<std::size_t>(sync.params.id), flag.ids.size() - 1);
    const std::int64_t bit = std::int64_t{1} << number;
    FlagSignal::Id& id = flag.ids[number];
    if (sync.opcode == isa::kSetFlag) {
        id.sets.push_back(cycle);
    } else {
        id.sets.drop_front();
        vcd_.add(flag.signal, id.last_wait = cycle, -bit);
    }
    if (sync.opcode == isa::kSetFlag ? id.sets.size() == 1 : !id.sets.empty()) {
        vcd_.add(flag.signal, std::max(id.sets.front(), id.last_wait), bit);
    }
}

void Waveform::finish_sync(const isa::SyncRecord& sync, Cycle cycle) {
    marks_.finished(sync.issuer, sync.pipe, cycle);
    if (sync.opcode == isa::kSetFlag || sync.opcode == isa::kWaitFlag) {
        show_flag(sync, cycle);
    } else if (sync.opcode == isa::kLock || sync.opcode == isa::kUnlock) {
        CoreSignals& core = cores_[sync.issuer.core];
        const std::uint64_t bit = std::uint64_t{1} << (static_cast<unsigned>(sync.params.id) % 64);
        const std::uint64_t before = core.locked;
        core.locked = sync.opcode == isa::kLock ? before | bit : before & ~bit;
        vcd_.add(core.mutexes, cycle, static_cast<std::int64_t>(core.locked - before));
    }
    flush_if_due();
}

void Waveform::marked(const isa::Issuer& issuer, const isa::Mark& mark, Cycle now) { marks_.marked(issuer, mark, now); }

void Waveform::show_mark(const analysis::TimedMark& timed) {
    CoreSignals& core = cores_[timed.issuer.core];
    core.marked = true;
    if (timed.mark.kind == isa::Mark::Kind::Stamp) {
        vcd_.set(core.stamp, timed.cycle, timed.mark.id);
        vcd_.add(core.stamps, timed.cycle, 1);
    } else if (!core.traces.empty()) {
        vcd_.add(core.traces[timed.mark.id], timed.cycle, timed.mark.kind == isa::Mark::Kind::TraceStart ? 1 : -1);
    }
}

void Waveform::flush_if_due() {
    if (vcd_.wants_flush()) {
        vcd_.flush(settle(config_.now()));
    }
}

void Waveform::micro_operations(const isa::Ticket& function, const isa::MicroTrace& trace) {
    trace.for_each([&](const isa::MicroEvent& event) { add_micro_operation(function, event); });
}

void Waveform::add_micro_operation(const isa::Ticket& function, const isa::MicroEvent& event) {
    const std::vector<Signal>& ports = cores_[function.issuer.core].ports[index_of(event.lane)];
    if (ports.empty()) {
        return;
    }
    std::uint64_t& number = micro_numbers_[event.name];
    number = number != 0 ? number : number_of("micro_operations", event.name);
    // Operations come in program order, not in order of time, so each adds and removes its own number.
    const Signal port = ports[event.port % ports.size()];
    vcd_.add(port, event.started, static_cast<std::int64_t>(number));
    vcd_.add(port, event.released, -static_cast<std::int64_t>(number));
}

void Waveform::warp_step(const isa::Ticket& function, const isa::WarpEvent& event) {
    const CoreSignals& signals = cores_[function.issuer.core];
    if (signals.schedulers.empty()) {
        return;
    }
    const auto show = [&](Signal signal, Cycle begin, Cycle end, std::int64_t value) {
        vcd_.add(signal, begin, value);
        vcd_.add(signal, end, -value);
    };
    show(signals.schedulers[event.warp % signals.schedulers.size()], event.started, event.issued, 1 + event.warp);
    show(signals.lanes, event.started, event.issued, isa::count_lanes(event.lanes));
    if (event.space != Space::None) {
        show(signals.accesses, event.issued, event.finished, 1);
    }
    flush_if_due();
}

void Waveform::cross_core_counter(std::uint32_t core, unsigned counter, unsigned value, Cycle now) {
    if (counter < cores_[core].counters.size()) {
        // A set is announced before it arrives, so waits may come between: only the step is certain.
        std::uint32_t& known = cores_[core].announced[counter];
        vcd_.add(cores_[core].counters[counter], now, std::int64_t{value} - std::exchange(known, value));
    }
}

// A request's bytes are spread over its time, so the sum of all requests is the bandwidth.
void Waveform::show_rate(Signal signal, std::uint64_t bytes, Cycle begin, Cycle end) {
    if (bytes != 0 && end > begin) {
        const std::int64_t rate = std::llround(static_cast<double>(bytes) / spec_.microseconds(end - begin));
        vcd_.add(signal, begin, rate);
        vcd_.add(signal, end, -rate);
    }
}

void Waveform::gm_traffic(const isa::GmTraffic& traffic) {
    show_rate(l2_rate_, traffic.bytes, traffic.begin, traffic.end);
    show_rate(hbm_read_rate_, traffic.hbm_read_bytes, traffic.begin, traffic.end);
    show_rate(hbm_write_rate_, traffic.hbm_write_bytes, traffic.begin, traffic.end);
    vcd_.add(hits_, traffic.begin, traffic.hits);
    vcd_.add(misses_, traffic.begin, traffic.misses);
    vcd_.add(requests_, traffic.begin, 1);
    vcd_.add(requests_, traffic.end, -1);
    if (traffic.hbm_read_bytes + traffic.hbm_write_bytes != 0) {
        vcd_.add(hbm_read_, traffic.begin, static_cast<std::int64_t>(traffic.hbm_read_bytes));
        vcd_.add(hbm_written_, traffic.begin, static_cast<std::int64_t>(traffic.hbm_write_bytes));
        vcd_.add(hbm_requests_, traffic.begin, 1);
        vcd_.add(hbm_requests_, traffic.end, -1);
    }
}

void Waveform::bank_activity(const isa::BankActivity& activity) {
    const BankSignals& signals = cores_[activity.core].banks[index_of(activity.space)];
    vcd_.add(activity.writes ? signals.writes : signals.reads, activity.begin, 1);
    vcd_.add(activity.writes ? signals.writes : signals.reads, activity.end, -1);
    if (activity.conflict_cycles != 0) {
        vcd_.add(signals.conflicts, activity.begin, 1);
        vcd_.add(signals.conflicts, std::min(activity.end, activity.begin + activity.conflict_cycles), -1);
    }
}

void Waveform::finish(const RtlWaveforms& rtl, bool stopped_at_fault) {
    const Cycle last = std::max(launch_end(), last_task_end_);
    vcd_.close(last);
    const std::vector<RtlPort> ports = merge_waveforms(text_, rtl, spec_.chip.clock_mhz);
    for (const RtlPort& port : ports) {
        layout_.add("RTL " + port.instance, port.path, port.bits, port.bits == 1 ? Style::Bits : Style::Hex, {});
        layout_.unfold("RTL " + ports.front().instance);
    }
    if (!config_.fst.empty()) {
        write_fst(text_, config_.fst);
    }
    if (std::error_code ignored; config_.vcd.empty()) {
        std::filesystem::remove(text_, ignored);
    }
    std::uint32_t first_group = UINT32_MAX;
    for (std::uint32_t core = 0; core < cores_.size(); ++core) {
        const std::string name = spec_.core_name(core);
        if (!cores_[core].marked) {
            layout_.hide(name + " marks");
        }
        if (!cores_[core].used) {
            for (const char* part : {"", " flags", " banks", " vector function"}) {
                layout_.hide(name + part);
            }
        } else if (config_.selection.cores[core]) {
            first_group = std::min(first_group, core / spec_.cores_per_group());
            if (core / spec_.cores_per_group() == first_group) {
                layout_.unfold(name);
            }
        }
    }
    const Cycle end = std::min(last, config_.selection.end);
    if (stopped_at_fault) {
        layout_.mark(spec_.microseconds(config_.now()) * 1e6);
    }
    layout_.write(config_.fst.empty() ? config_.vcd : config_.fst,
                  spec_.microseconds(end - std::min(end, config_.selection.begin)) * 1e6);
}

}  // namespace ascsim::output
