#include "models/check/events.h"

#include "models/isa/families/sync.h"

namespace ascsim::check {
namespace {

std::string event_name(Pipe from, Pipe to) { return std::string(name_of(from)) + "_" + name_of(to); }

}  // namespace

bool has_flags(Pipe from, Pipe to) {
    const auto is_pair = [&](Pipe a, Pipe b) { return (from == a && to == b) || (from == b && to == a); };
    return !is_pair(Pipe::M, Pipe::MTE3) && !is_pair(Pipe::S, Pipe::MTE1) &&
           (from != Pipe::S || (to != Pipe::M && to != Pipe::FIX));
}

Events::Events(const ChipSpec& spec, isa::FaultLog& faults) : spec_(spec), faults_(faults), cores_(spec.core_count()) {}

void Events::flag(const isa::Ticket& ticket) {
    const auto p = ticket.instruction.params<isa::SyncParams>();
    std::vector<Use>& flags = cores_[ticket.issuer.core].flags;
    const std::size_t index = (static_cast<std::size_t>(p.id) * kPipes + index_of(p.pipe)) * kPipes + index_of(p.to);
    flags.resize(std::max(flags.size(), index + 1));
    Use& use = flags[index];
    if (ticket.instruction.opcode == isa::kWaitFlag) {
        --use.balance;
        return;
    }
    if (!has_flags(p.pipe, p.to)) {
        faults_.report({isa::Rule::Event, ticket.issuer,
                        "a " + std::string(name_of(spec_.kind_of(ticket.issuer.core))) + " has no flags " +
                            event_name(p.pipe, p.to),
                        "go through a pipe that both can signal, or use PipeBarrier<PIPE_ALL>()"});
    }
    if (use.balance++ > 0) {
        faults_.report({isa::Rule::Event,
                        ticket.issuer,
                        "flag " + event_name(p.pipe, p.to) + " " + std::to_string(p.id) +
                            " is set a second time with no wait between, and a flag is one bit",
                        "wait for the first set before this one, or use another ID",
                        {{use.last.source, "the first set"}}});
    }
    use.last = ticket.issuer;
}

void Events::mutex(const isa::Ticket& ticket) {
    const auto p = ticket.instruction.params<isa::SyncParams>();
    std::vector<Use>& mutexes = cores_[ticket.issuer.core].mutexes;
    mutexes.resize(spec_.sync.mutexes);
    Use& use = mutexes[p.id];
    const bool locks = ticket.instruction.opcode == isa::kLock;
    if (locks ? use.balance != 0 : use.balance == 0 || use.pipe != p.pipe) {
        isa::Fault fault{isa::Rule::Event, ticket.issuer,
                         "mutex " + std::to_string(p.id) + (locks ? " is locked on " : " is unlocked on ") +
                             name_of(p.pipe) +
                             (use.balance == 0 ? ", but it is not locked"
                                               : std::string(" while ") + name_of(use.pipe) + " holds it"),
                         "alternate Lock and Unlock on one ID, each pair on one pipe"};
        if (use.balance != 0) {
            fault.related.push_back({use.last.source, "locked here"});
        }
        faults_.report(std::move(fault));
    }
    use = {locks ? 1 : 0, p.pipe, ticket.issuer};
}

void Events::issued(const isa::Ticket& ticket) {
    const isa::Opcode opcode = ticket.instruction.opcode;
    if ((opcode == isa::kSetFlag || opcode == isa::kWaitFlag) && !ticket.automatic) {
        flag(ticket);
    } else if (opcode == isa::kLock || opcode == isa::kUnlock) {
        mutex(ticket);
    }
}

void Events::block_ended(std::uint32_t core) {
    CoreState& state = cores_[core];
    for (std::size_t i = 0; i < state.flags.size(); ++i) {
        if (state.flags[i].balance > 0) {
            const std::string event = event_name(static_cast<Pipe>(i / kPipes % kPipes), static_cast<Pipe>(i % kPipes));
            const std::string id = std::to_string(i / kPipes / kPipes);
            faults_.report({isa::Rule::Event, state.flags[i].last,
                            std::string("flag ").append(event).append(" ").append(id).append(
                                " is still set when the kernel ends, and would upset the next one"),
                            std::string("add WaitFlag<HardEvent::")
                                .append(event)
                                .append(">(")
                                .append(id)
                                .append(") before the end; for a queue, DeQue what was enqueued")});
        }
    }
    for (std::size_t id = 0; id < state.mutexes.size(); ++id) {
        if (state.mutexes[id].balance > 0) {
            faults_.report({isa::Rule::Event, state.mutexes[id].last,
                            "mutex " + std::to_string(id) + " is still locked when the kernel ends",
                            "unlock it on the same pipe"});
        }
    }
    state.flags.clear();
    state.mutexes.clear();
}

}  // namespace ascsim::check
