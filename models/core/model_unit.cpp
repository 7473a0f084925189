#include "models/core/model_unit.h"

#include <cmath>
#include <utility>

#include "models/core/prefetch.h"
#include "models/spec/text.h"

namespace ascsim::core {
namespace {

constexpr std::size_t kStackBytes = 512U << 10U;

Cycle whole(double cycles) { return static_cast<Cycle>(std::ceil(cycles - 1e-6)); }

// A unit sends this far ahead of simulated time before it sleeps.
constexpr Cycle kLeadCycles = 100;

// A request crosses no multiple of the segment size, which is smaller for a run that starts off such a multiple.
std::uint64_t count_requests(const isa::Region& region, const ChipSpec& spec) {
    const std::uint64_t small = std::min(spec.dma.segment_bytes, spec.dma.unaligned_segment_bytes);
    const auto of_run = [&](isa::Interval run) {
        const std::uint64_t segment = (run.begin & (small - 1)) == 0 ? spec.dma.segment_bytes : small;
        return ((run.begin & (segment - 1)) + region.run() + segment - 1) >> __builtin_ctzll(segment);
    };
    if (((region.axis(0).stride | region.axis(1).stride | region.axis(2).stride) & (spec.dma.segment_bytes - 1)) == 0) {
        return of_run(region.hull()) * region.runs();
    }
    std::uint64_t count = 0;
    region.for_each_run([&](isa::Interval run) { count += of_run(run); });
    return count;
}

}  // namespace

ModelUnit::ModelUnit(const sc_core::sc_module_name& name, const UnitSlot& slot)
    : Unit(name),
      environment_(slot.environment),
      spec_(environment_.spec),
      core_(slot.core),
      data_path_(environment_, memory, core_),
      rank_(Environment::rank_of(slot.core, slot.pipe)) {
    commands.bind(*this);
    memory.bind(*this);
    SC_THREAD(run);
    sensitive << arrived_;
    dont_initialize();
    set_stack_size(kStackBytes);
    SC_METHOD(retire);
    sensitive << due_;
    dont_initialize();
}

tlm::tlm_sync_enum ModelUnit::nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& /*phase*/,
                                              sc_core::sc_time& delay) {
    next_ = &Command::of(payload);
    if (delay == sc_core::SC_ZERO_TIME) {
        arrived_.notify();
    } else {
        arrived_.notify(delay);
    }
    return tlm::TLM_ACCEPTED;
}

void ModelUnit::invalidate_direct_mem_ptr(sc_dt::uint64 /*begin*/, sc_dt::uint64 /*end*/) {
    data_path_.end_all();
    data_path_.forget_grants();
}

void ModelUnit::run() {
    for (;;) {
        prefetch(this);
        Command& command = *std::exchange(next_, nullptr);
        const Timing timing = perform(command.ticket);
        const Cycle finished = std::max(timing.finished, finishing_.empty() ? 0 : finishing_.back().second);
        finishing_.push_back({&command, finished});
        if (finishing_.size() == 1) {
            due_.notify(environment_.clock.sleep_to(finished, rank_));
        }
        respond(commands, command, tlm::END_REQ, environment_.clock.delay_to(timing.released));
        if (next_ == nullptr) {
            wait();
        }
    }
}

void ModelUnit::retire() {
    const Cycle now = environment_.clock.now();
    while (!finishing_.empty() && finishing_.front().second <= now) {
        Command& command = *finishing_.pop_front().first;
        prefetch(&command);
        prefetch(&data_path_);
        const isa::Ticket& ticket = command.ticket;
        prefetch(ticket.description.accesses.data(), ticket.description.accesses.size());
        prefetch(ticket.description.moves.data(), ticket.description.moves.size());
        data_path_.end(ticket);
        for (const isa::Finding& finding : ticket.description.findings) {
            if (finding.refuses) {
                environment_.faults.report({finding.rule, ticket.issuer,
                                            std::string(ticket.definition->name) + " " + finding.message, finding.fix});
            }
        }
        if (ticket.description.work.to == Space::GM) {
            environment_.activity.note_write();
        }
        respond(commands, command, tlm::BEGIN_RESP);
    }
    if (!finishing_.empty()) {
        due_.notify(environment_.clock.sleep_to(finishing_.front().second, rank_));
    }
}

void ModelUnit::sleep_until(Cycle cycle) {
    const sc_core::sc_time time = environment_.clock.sleep_to(cycle, rank_);
    if (time != sc_core::SC_ZERO_TIME) {
        wait(time);
        prefetch(this);
    }
}

ModelUnit::Price ModelUnit::price(const isa::Ticket& ticket) const {
    const isa::Work& work = ticket.description.work;
    const PathSpec& path = spec_.path(work.from, work.to);
    return {path.startup_cycles, static_cast<double>(work.bytes) / path.bytes_per_cycle, path.latency_cycles};
}

Cycle ModelUnit::transport(const isa::Ticket& ticket, Cycle when) {
    sc_core::sc_time delay = environment_.clock.delay_to(when);
    memory->b_transport(transaction_.payload, delay);
    if (!transaction_.payload.is_response_ok()) {
        const memory::Burst::Request& request = transaction_.burst.request;
        isa::Fault fault{isa::Rule::Bounds, ticket.issuer,
                         std::string(ticket.definition->name) + " reaches " + name_of(request.space) + " " +
                             hex(request.region.base()) + ", and that memory answers " +
                             transaction_.payload.get_response_string(),
                         "check the address against what the memory holds"};
        fault.fatal = true;
        environment_.faults.report(std::move(fault));
    }
    return environment_.clock.cycle_of(delay);
}

memory::Burst::Request& ModelUnit::prepare(const Pass& pass, const isa::Access& access, const isa::Region& region) {
    const isa::Instruction& instruction = pass.ticket.instruction;
    auto& request =
        transaction_.prepare(access.writes(), access.space, region,
                             pass.shadow != nullptr ? pass.shadow->at(access.space, region.base()) : nullptr, core_);
    request.bypass_l2 = (instruction.operands[access.operand].flags & isa::Operand::kBypassL2) != 0;
    if (access.kind == isa::AccessKind::Atomic) {
        request.mode = instruction.mode;
    }
    return request;
}

Cycle ModelUnit::pass_unit_flags(const isa::Ticket& ticket, const Price& cost, Cycle start) {
    const bool produces = ticket.pipe() == Pipe::M;
    for (const isa::Access& access : ticket.description.accesses) {
        if ((access.flags & isa::Access::kUnitFlag) != 0 && access.writes() == produces) {
            auto& request = transaction_.prepare(produces, access.space, access.region, nullptr, core_);
            request.unit_flag = access.flags & isa::Access::kUnitFlag;
            request.produces = produces;
            request.duration = whole(cost.startup + cost.work);
            request.latency = produces ? cost.latency : 0;
            start = transport(ticket, start);
            sleep_until(start);
        }
    }
    return start;
}

// Tells L1 of one burst from GM, and returns the cycles that the link has lost to reads of the same bank.
Cycle ModelUnit::flow_into_l1(const Pass& pass, std::uint64_t bytes, double arrival, double duration) {
    const std::uint64_t base = pass.ticket.instruction.operands[0].address;
    const isa::Region place(base, std::min(bytes, spec_.size_of(Space::L1) - base));
    auto& request = transaction_.prepare(true, Space::L1, place, nullptr, core_);
    request.inflow = true;
    request.duration = whole(duration);
    transport(pass.ticket, whole(arrival));
    return transaction_.burst.response.collisions;
}

void ModelUnit::send_burst(Pass& pass, const isa::Access& access, const isa::Region& region) {
    const isa::Work& work = pass.ticket.description.work;
    const PathSpec& path = spec_.path(work.from, work.to);
    const std::uint64_t requests = count_requests(region, spec_);
    double on_link = std::max(static_cast<double>(region.bytes()) / path.bytes_per_cycle,
                              static_cast<double>(requests) * path.segment_cycles);
    double sent = pass.next_burst;
    for (; !bursts_.empty() &&
           (requests_in_flight_ + requests > spec_.dma.requests_in_flight || bursts_.front().answered <= sent);
         bursts_.pop_front()) {
        sent = std::max(sent, bursts_.front().answered);
        requests_in_flight_ -= bursts_.front().requests;
    }
    // L2 serves bursts in the order of their calls, so each is sent when its time is near.
    if (whole(sent) > environment_.clock.now() + kLeadCycles) {
        sleep_until(whole(sent));
    }
    prepare(pass, access, region);
    const Cycle served = transport(pass.ticket, whole(sent));
    pass.ticket.stalls.memory =
        std::max(pass.ticket.stalls.memory + whole(sent - pass.next_burst), transaction_.burst.response.stall);
    link_free_at_ = std::max(link_free_at_, static_cast<double>(served));
    if (work.to == Space::L1) {
        const Cycle lost = flow_into_l1(pass, region.bytes(), link_free_at_, on_link);
        pass.ticket.stalls.bank += lost;
        on_link += static_cast<double>(lost);
    }
    link_free_at_ += on_link;
    pass.gm_done = link_free_at_;
    pass.next_burst = sent + on_link;
    // Its first request is answered before the rest have passed the link.
    bursts_.push_back({link_free_at_ - on_link + static_cast<double>(path.latency_cycles), requests});
    requests_in_flight_ += requests;
}

void ModelUnit::send_bursts(Pass& pass, const isa::Access& access, const isa::Region& region) {
    // Several bursts fit among the requests in flight, so that the window slides.
    const std::uint64_t most_requests = std::max<std::uint64_t>(1, spec_.dma.requests_in_flight / 4);
    const std::uint64_t steps =
        region.rank() == 0 ? ceil_div(region.run(), spec_.dma.segment_bytes) : region.axis(region.rank() - 1).count;
    const std::uint64_t parts = std::max(ceil_div(region.bytes(), spec_.dma.burst_bytes),
                                         ceil_div(count_requests(region, spec_), most_requests));
    const std::uint64_t together = std::max<std::uint64_t>(1, steps / parts);
    for (std::uint64_t done = 0; done < steps; done += together) {
        if (region.rank() == 0) {
            const std::uint64_t offset = done * spec_.dma.segment_bytes;
            send_burst(pass, access,
                       {region.base() + offset, std::min(together * spec_.dma.segment_bytes, region.run() - offset)});
        } else {
            const isa::Region part = region.slice(done, std::min(together, steps - done));
            parts > steps ? send_bursts(pass, access, part) : send_burst(pass, access, part);
        }
    }
}

void ModelUnit::access_memory(Pass& pass, const isa::Access& access) {
    if (access.space == Space::GM) {
        send_bursts(pass, access, access.region);
        return;
    }
    const isa::Description& description = pass.ticket.description;
    auto& request = prepare(pass, access, access.region);
    // Results follow once they exist.
    if (access.writes()) {
        transaction_.payload.set_data_ptr(nullptr);
    }
    if (!description.streams.empty() && access.space == Space::UB) {
        request.streams = &description.streams;
        request.repeats = description.work.repeats;
        request.untimed = std::exchange(pass.streams_sent, true);
    }
    request.duration = whole(pass.work);
    pass.banks_done = std::max(pass.banks_done, transport(pass.ticket, pass.start));
    pass.collisions = std::max(pass.collisions, transaction_.burst.response.collisions);
}

void ModelUnit::move_untimed(const Pass& pass, const isa::Access& access) {
    prepare(pass, access, access.region).untimed = true;
    transport(pass.ticket, 0);
}

void ModelUnit::execute_in_shadow(const Pass& pass) {
    isa::Description& description = pass.ticket.description;
    // An instruction may change only some bits of a byte, and may pick its addresses from its data.
    for (const isa::Access& access : description.accesses) {
        if (access.writes() && access.space != Space::GM) {
            move_untimed(pass, {access.region, access.space});
        }
    }
    if (const Space space = description.data_dependent; space != Space::None) {
        move_untimed(pass, {{0, spec_.size_of(space)}, space});
    }
    pass.shadow->execute(spec_, pass.ticket.instruction, description);
    for (const isa::Access& access : description.accesses) {
        if (access.writes() && access.space != Space::GM) {
            move_untimed(pass, access);
        }
    }
}

ModelUnit::Timing ModelUnit::perform(isa::Ticket& ticket) {
    const isa::Description& description = ticket.description;
    const Price cost = price(ticket);
    const Cycle arrival = environment_.clock.now();
    const Cycle start = pass_unit_flags(ticket, cost, arrival);

    std::unique_ptr<Shadow> shadow;
    if (data_path_.reaches(description)) {
        data_path_.begin(ticket);
    } else {
        data_path_.end_all();
        shadow = std::make_unique<Shadow>(description, spec_);
    }
    Pass pass{ticket, shadow.get(), start, start, static_cast<double>(start) + cost.startup};
    pass.work = cost.work;
    ticket.stalls.bank = 0;
    const std::size_t described = description.accesses.size();
    const auto send = [&](bool in_gm, bool writes) {
        for (std::size_t i = 0; i < described; ++i) {
            const isa::Access& access = description.accesses[i];
            if ((access.space == Space::GM) == in_gm && access.writes() == writes) {
                access_memory(pass, access);
            }
        }
    };
    // The banks work alongside the GM bursts, so they are booked before the unit sleeps over those.
    send(false, false);
    send(false, true);
    send(true, false);
    if (shadow) {
        execute_in_shadow(pass);
    }
    send(true, true);

    const Cycle unhindered = start + std::max<Cycle>(1, whole(cost.startup + cost.work));
    const Cycle banks = std::max(unhindered, pass.banks_done + whole(cost.startup)) + pass.collisions;
    const Cycle released = std::max(banks, whole(pass.next_burst));
    ticket.stalls.unit_flag = start - arrival;
    ticket.stalls.bank += banks - unhindered;
    return {released, std::max(released, whole(pass.gm_done)) + cost.latency};
}

}  // namespace ascsim::core
