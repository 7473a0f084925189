// The warps' schedulers and their control flow.
#include "models/core/vector/simt/simt_engine.h"

#include <utility>

namespace ascsim::core {
namespace {

using isa::kWarpSize;
using isa::LaneMask;
using isa::SimtRegister;
using isa::SimtStepFacts;

// The warps run this far ahead of simulated time before the engine sleeps.
constexpr Cycle kWarpLeadCycles = 100;
constexpr std::uint64_t kMostRegisters = 127;

isa::SourceId source_of(AscsimSite* site, isa::SourceId otherwise) {
    if (site != nullptr && site->id == 0) {
        site->id = isa::intern_source(site->file, site->line);
    }
    return site != nullptr ? site->id : otherwise;
}

// The share of a thread's values that its registers cannot hold. The register file is divided by halves.
double spilled_share(const isa::SimtProgram& program, const ChipSpec::Simt& spec) {
    std::uint64_t threads = kWarpSize;
    while (threads < program.thread_bound) {
        threads *= 2;
    }
    const bool calls_library = std::any_of(program.steps, program.steps + program.step_count,
                                           [](const isa::SimtStep& step) { return step.facts.library_calls != 0; });
    const std::uint64_t held = std::min(kMostRegisters, spec.register_bytes / 4 / threads);
    const std::uint64_t needed = program.live_registers + (calls_library ? spec.library_registers : 0);
    return needed > held ? static_cast<double>(needed - held) / static_cast<double>(needed) : 0;
}

}  // namespace

SimtEngine::SimtEngine(Environment& environment, std::uint32_t on_core, memory::InitiatorSocket& socket,
                       OperandPort& port)
    : SimtRun(on_core),
      environment_(environment),
      spec_(environment.spec.simt),
      port_(port),
      memory_(environment.spec, socket, port, on_core),
      timing_(environment.spec, port),
      footprint_(environment.spec.size_of(Space::UB)) {}

void SimtEngine::begin(isa::Ticket& ticket, const isa::SimtCall& call) {
    ticket_ = &ticket;
    call_ = &call;
    steps_ = call.program->steps;
    memory_.begin(ticket, call);
    timing_.begin(ticket, call.cache_bytes);
    arrays_.clear();
    for (const isa::Interval& array : call.arrays) {
        arrays_.push_back(call.ub_window + array.begin);
    }
    uniforms_ = call.uniforms;
    uniforms_.arguments = call.arguments.get();
    uniforms_.arrays = arrays_.data();
    spill_factor_ = 1 + spilled_share(*call.program, spec_) * spec_.spill_cycles / spec_.operation_cycles;
    issue_total_ = 0;
    reaches_gm_ = false;
    event_ = {&call};

    const std::uint32_t threads = call.threads();
    const std::uint32_t width = call.read(SimtRegister::BlockDimX);
    const std::uint32_t height = call.read(SimtRegister::BlockDimY);
    const std::size_t frame_units = call.program->frame_bytes / sizeof(Storage);
    const auto start = static_cast<double>(port_.now() + spec_.startup_cycles);
    warps_.resize(ceil_div(threads, kWarpSize));
    frames_.resize(std::max(frames_.size(), warps_.size() * frame_units));
    scheduler_free_.assign(spec_.schedulers, start);
    std::uint32_t place[isa::kThreadRegisters] = {};  // x, y, z and the rank
    for (std::uint32_t index = 0; index < warps_.size(); ++index) {
        Warp& warp = warps_[index];
        warp.frame = reinterpret_cast<isa::WarpFrame*>(&frames_[index * frame_units]);
        for (std::uint32_t lane = 0; lane < kWarpSize; ++lane, ++place[3]) {
            for (unsigned i = 0; i < isa::kThreadRegisters; ++i) {
                warp.frame->registers[i][lane] = place[i];
            }
            if (++place[0] == width) {
                place[0] = 0;
                place[1] = place[1] + 1 == height ? 0 : place[1] + 1;
                place[2] += place[1] == 0 ? 1 : 0;
            }
        }
        warp.unfinished = UINT32_MAX >> (kWarpSize - std::min(kWarpSize, threads - index * kWarpSize));
        warp.paths.assign(1, {0, warp.unfinished});
        warp.ready = warp.results = warp.stores = start + (index + 1) * spec_.warp_start_cycles;
        warp.polled = {};
        enqueue(index);
    }
}

void SimtEngine::enqueue(std::uint32_t index) {
    const Warp& warp = warps_[index];
    if (!warp.paths.empty()) {
        const bool waits = steps_[warp.paths.back().step].facts.has(SimtStepFacts::kAwaitsResults);
        turns_.emplace(std::max(warp.ready, waits ? warp.results : 0), index);
    }
}

Cycle SimtEngine::run(isa::Ticket& ticket, const isa::SimtCall& call) {
    const Cycle start = port_.now();
    begin(ticket, call);
    for (Cycle horizon = start + kWarpLeadCycles; !turns_.empty() || !pollers_.empty();) {
        if (turns_.empty()) {
            await_write();
        }
        if (!pollers_.empty() && memory_.version() != pollers_version_) {
            wake_pollers();
        }
        const auto [when, index] = turns_.top();
        turns_.pop();
        if (static_cast<Cycle>(when) > horizon) {
            port_.sleep_until(static_cast<Cycle>(when));
            horizon = port_.now() + kWarpLeadCycles;
        }
        advance(index, when);
    }
    check_barriers();
    footprint_.take(ticket.description.accesses);
    double end = 0;
    for (const Warp& warp : warps_) {
        end = std::max({end, warp.ready, warp.results, warp.stores});
    }
    const double own_work = std::max(issue_total_ / static_cast<double>(spec_.schedulers), timing_.ub_cycles());
    const double waited = end - static_cast<double>(start + spec_.startup_cycles) - own_work;
    ticket.stalls.memory = reaches_gm_ && waited > 0 ? static_cast<Cycle>(waited) : 0;
    return std::max(port_.now(), whole_cycles(end));
}

double SimtEngine::issue_cycles(const SimtStepFacts& facts) const {
    return (facts.operations + facts.divisions * spec_.divide_operations + facts.specials * spec_.special_operations +
            facts.library_calls * spec_.library_operations) *
           spec_.operation_cycles * spill_factor_;
}

void SimtEngine::compute(const isa::SimtStep& step, Warp& warp, LaneMask lanes) {
    const AscsimDevice outer = std::exchange(ascsim_device, {step.site, kOperationBudget});
    current = running = this;
    for (std::uint64_t rest = lanes; rest != 0;) {
        const std::uint64_t carried = rest + (rest & -rest);  // its lowest one ends the first run of lanes
        step.run(warp.frame, &uniforms_, __builtin_ctzll(rest), __builtin_ctzll(carried));
        rest &= carried;
    }
    current = running = nullptr;
    ascsim_device = outer;
}

void SimtEngine::advance(std::uint32_t index, double start) {
    Warp& warp = warps_[index];
    const Path path = warp.paths.back();
    warp.paths.pop_back();
    warp.polled = path.step > warp.polled.step ? Path{} : warp.polled;  // it has left that loop
    const isa::SimtStep& step = steps_[path.step];
    const SimtStepFacts& facts = step.facts;

    const double work = issue_cycles(facts);
    double& scheduler = scheduler_free_[index % scheduler_free_.size()];
    const double started = std::max(start, scheduler);
    scheduler = started + work;
    issue_total_ += work;
    warp.ready = std::max(scheduler, start + work * spec_.operation_latency_cycles / spec_.operation_cycles);

    event_ = {call_,
              &facts,
              path.step,
              index,
              path.lanes,
              warp.unfinished,
              source_of(step.site, ticket_->issuer.source),
              static_cast<Cycle>(started),
              static_cast<Cycle>(scheduler),
              static_cast<Cycle>(warp.ready)};
    if (step.run != nullptr) {
        compute(step, warp, path.lanes);
    }
    perform(warp, {warp.frame->operands, results_of(warp, facts)});
    if (facts.next == isa::kBranch) {
        branch(warp, path.lanes);
    } else if (facts.next == isa::kExit) {
        warp.unfinished &= ~path.lanes;
    } else if (facts.operation.code != isa::SimtCode::Barrier) {
        go_to(warp, {facts.next, path.lanes});
    }
    if (facts.has(SimtStepFacts::kPolls) && polls_in_vain(warp, path)) {
        pollers_.push_back(index);
    } else {
        enqueue(index);
    }
}

std::uint64_t* SimtEngine::results_of(const Warp& warp, const SimtStepFacts& facts) {
    return facts.result == 0 ? unused_results_
                             : reinterpret_cast<std::uint64_t*>(reinterpret_cast<char*>(warp.frame) + facts.result);
}

void SimtEngine::go_to(Warp& warp, Path path) {
    auto place = warp.paths.end();
    while (place != warp.paths.begin() && std::prev(place)->step <= path.step) {
        if ((--place)->step == path.step) {
            place->lanes |= path.lanes;
            return;
        }
    }
    warp.paths.insert(place, path);
}

void SimtEngine::branch(Warp& warp, LaneMask lanes) {
    const std::uint32_t* targets = warp.frame->targets;
    while (lanes != 0) {
        Path path{targets[isa::first_lane(lanes)], 0};
        for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) {
            path.lanes |= (targets[lane] == path.step ? 1U : 0U) << lane;
        }
        path.lanes &= lanes;
        lanes &= ~path.lanes;
        go_to(warp, path);
    }
}

// Whether the same lanes have gone round the same loop twice, and nothing was written meanwhile. The first
// turn may still have used what the one before it had read.
bool SimtEngine::polls_in_vain(Warp& warp, Path path) {
    if (!memory_.announces_writes() || warp.paths.back().step > path.step || warp.paths.back().lanes != path.lanes) {
        warp.polled = {};
        return false;
    }
    const Path before = std::exchange(warp.polled, path);
    const std::uint64_t version = memory_.version();
    const bool is_same =
        std::exchange(warp.version, version) == version && before.step == path.step && before.lanes == path.lanes;
    warp.vain_turns = is_same ? warp.vain_turns + 1 : 0;
    if (warp.vain_turns < 2) {
        return false;
    }
    pollers_version_ = pollers_.empty() ? version : pollers_version_;
    return true;
}

void SimtEngine::wake_pollers() {
    const auto now = static_cast<double>(std::max(port_.now(), event_.started));
    for (const std::uint32_t index : std::exchange(pollers_, {})) {
        warps_[index].ready = std::max(warps_[index].ready, now);
        enqueue(index);
    }
}

void SimtEngine::await_write() {
    const Path path = warps_[pollers_.front()].polled;
    const bool holds_lanes_up = warps_[pollers_.front()].paths.size() > 1;
    environment_.polling_threads[core] = fault_at(
        isa::Rule::Deadlock, path.step,
        "nothing can advance: " + name_of_thread(pollers_.front(), path.lanes) + " repeats a loop that nothing can end",
        std::string("read the value through a volatile pointer, and have a thread that is running write it") +
            (holds_lanes_up ? "; the other lanes of this warp wait until the loop ends" : ""));
    while (memory_.version() == pollers_version_) {
        memory_.sleep_until_written();
    }
    environment_.polling_threads.erase(core);
}

std::string SimtEngine::name_of_thread(std::uint32_t warp, LaneMask lanes) const {
    return describe_thread(*call_, warp * kWarpSize + isa::first_lane(lanes));
}

isa::Fault SimtEngine::fault_at(isa::Rule rule, std::uint32_t step, std::string message, std::string fix) const {
    isa::Fault fault{rule, ticket_->issuer, std::move(message), std::move(fix)};
    fault.issuer.source = source_of(steps_[step].site, fault.issuer.source);
    return fault;
}

// Other kernels and functions may run while this thread waits.
template <typename Call>
void SimtEngine::outside_thread(Call call) {
    const AscsimDevice device = ascsim_device;
    SimtRun* const was_running = std::exchange(running, nullptr);
    current = nullptr;
    call();
    current = running = was_running;
    ascsim_device = device;
}

void SimtEngine::stop_if_faulted() {
    while (environment_.faults.stopped()) {
        outside_thread([] { sc_core::wait(sc_core::sc_event()); });
    }
}

void SimtEngine::raise(isa::Fault fault, bool fatal) {
    fault.fatal = fatal;
    environment_.faults.report(std::move(fault));
    stop_if_faulted();
}

void SimtEngine::publish() {
    environment_.observers.publish<&isa::Observer::warp_step>(*ticket_, event_);
    stop_if_faulted();
}

void SimtEngine::report(isa::Rule rule, std::string message, std::string fix, bool fatal) {
    message += " (" + name_of_thread(event_.warp, 1U << warps_[event_.warp].frame->lane % kWarpSize) + ")";
    isa::Fault fault{rule, ticket_->issuer, std::move(message), std::move(fix)};
    fault.issuer.source = source_of(ascsim_device.site, event_.source);
    raise(std::move(fault), fatal);
}

// A loop of a function that is not inlined comes here now and then, so that time passes.
void SimtEngine::emit(isa::MicroRecord& record) {
    if (record.form.code != isa::MicroCode::Idle) {
        report(isa::Rule::Unsupported, "a SIMT thread cannot use the Reg API", "move it to a __simd_vf__ function",
               true);
    }
    double& ready = warps_[event_.warp].ready;
    ready += record.scalar_operations * spec_.operation_cycles;
    outside_thread([&] { port_.sleep_until(static_cast<Cycle>(ready)); });
}

std::uint32_t SimtEngine::read(SimtRegister name) {
    const isa::WarpFrame& frame = *warps_[event_.warp].frame;
    return index_of(name) < isa::kThreadRegisters ? frame.registers[index_of(name)][frame.lane] : call_->read(name);
}

std::uint64_t SimtEngine::operate(isa::SimtOperation operation, std::uint64_t a, std::uint64_t b, std::uint64_t c) {
    if (operation.code >= isa::SimtCode::Shuffle && operation.code <= isa::SimtCode::Barrier) {
        report(isa::Rule::Unsupported, "a barrier or a warp function is modelled only in code that can be inlined",
               "define this function in the source of its kernel, without recursion or function pointers", true);
    }
    Warp& warp = warps_[event_.warp];
    const std::uint32_t lane = warp.frame->lane;
    std::uint64_t rows[3][kWarpSize] = {};
    std::uint64_t results[kWarpSize] = {};
    rows[0][lane] = a;
    rows[1][lane] = b;
    rows[2][lane] = c;
    const SimtStepFacts facts{operation};
    const isa::WarpEvent outer = event_;
    event_.facts = &facts;
    event_.lanes = 1U << lane;
    event_.source = source_of(ascsim_device.site, outer.source);
    event_.started = event_.issued = outer.issued;
    outside_thread([&] { perform(warp, {rows, results}); });
    event_ = outer;
    return results[lane];
}

}  // namespace ascsim::core
