#include "models/check/events.h"

#include "models/isa/families/sync.h"
#include "models/isa/sync_caller.h"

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

void Events::flag(const isa::SyncRecord& sync) {
    const isa::SyncParams& p = sync.params;
    std::vector<Use>& flags = cores_[sync.issuer.core].flags;
    const std::size_t index = (static_cast<std::size_t>(p.id) * kPipes + index_of(p.pipe)) * kPipes + index_of(p.to);
    if (index >= flags.size()) {
        flags.resize(index + 1);
    }
    Use& use = flags[index];
    if (sync.opcode == isa::kWaitFlag) {
        --use.balance;
        return;
    }
    if (!has_flags(p.pipe, p.to)) {
        report_missing_flags(sync);
    }
    if (use.balance++ > 0) {
        report_second_set(sync, use);
    }
    use.last = sync.issuer;
    use.site = sync.site;
}

[[gnu::cold]] void Events::report_missing_flags(const isa::SyncRecord& sync) {
    const isa::SyncParams& p = sync.params;
    faults_.report(
        {isa::Rule::Event, sync.issuer,
         "a " + std::string(name_of(spec_.kind_of(sync.issuer.core))) + " has no flags " + event_name(p.pipe, p.to),
         "go through a pipe that both can signal, or use PipeBarrier<PIPE_ALL>()"});
}

[[gnu::cold]] void Events::report_second_set(const isa::SyncRecord& sync, const Use& first) {
    const isa::SyncParams& p = sync.params;
    const std::string event = event_name(p.pipe, p.to);
    const std::string flag = "flag " + event + " " + std::to_string(p.id);
    const std::string first_caller = isa::sync_caller(first.site);
    const std::string caller = isa::sync_caller(sync.site);
    if (first_caller.empty() && caller.empty()) {
        faults_.report({isa::Rule::Event,
                        sync.issuer,
                        flag + " is set a second time with no wait between, and a flag is one bit",
                        "wait for the first set before this one, or use another ID",
                        {{first.last.source, "the first set"}}});
    } else if (first_caller.empty() || caller.empty()) {
        // The user's own set is the one that can be changed.
        const std::string& other = caller.empty() ? first_caller : caller;
        faults_.report({isa::Rule::Event,
                        caller.empty() ? sync.issuer : first.last,
                        flag + " is set here while " + other + " uses it too, and a flag is one bit",
                        "take the ID from GetTPipePtr()->AllocEventID<HardEvent::" + event +
                            ">(), or wait for the flag before that call",
                        {{caller.empty() ? first.last.source : sync.issuer.source, other + " sets it here"}}});
    } else {
        faults_.report({isa::Rule::Event,
                        sync.issuer,
                        caller + " hands over from " + name_of(p.pipe) + " to " + name_of(p.to) + " with a flag that " +
                            first_caller + " still holds",
                        "let all queues and library objects share one TPipe, and finish that one's work first",
                        {{first.last.source, "it is held since here"}}});
    }
}

void Events::mutex(const isa::SyncRecord& sync) {
    const isa::SyncParams& p = sync.params;
    std::vector<Use>& mutexes = cores_[sync.issuer.core].mutexes;
    if (mutexes.empty()) {
        mutexes.resize(spec_.sync.mutexes);
    }
    Use& use = mutexes[p.id];
    const bool locks = sync.opcode == isa::kLock;
    if (locks ? use.balance != 0 : use.balance == 0 || use.pipe != p.pipe) {
        isa::Fault fault{isa::Rule::Event, sync.issuer,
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
    use = {locks ? 1 : 0, p.pipe, sync.issuer, sync.site};
}

void Events::issued(const isa::SyncRecord& sync) {
    const isa::Opcode opcode = sync.opcode;
    if ((opcode == isa::kSetFlag || opcode == isa::kWaitFlag) && !sync.automatic) {
        flag(sync);
    } else if (opcode == isa::kLock || opcode == isa::kUnlock) {
        mutex(sync);
    }
}

void Events::block_ended(std::uint32_t core) {
    const auto report = [&](const Use& use, const std::string& what, std::string fix) {
        const std::string caller = isa::sync_caller(use.site);
        faults_.report({isa::Rule::Event, use.last,
                        (caller.empty() ? what : "a hand-over that " + caller + " has begun is still open") +
                            " when the kernel ends, and would upset the next one",
                        caller.empty()
                            ? std::move(fix)
                            : "call End on each library object, and let the TPipe's destructor or Destroy run"});
    };
    CoreState& state = cores_[core];
    for (std::size_t i = 0; i < state.flags.size(); ++i) {
        if (state.flags[i].balance > 0) {
            const std::string event = event_name(static_cast<Pipe>(i / kPipes % kPipes), static_cast<Pipe>(i % kPipes));
            const std::string id = std::to_string(i / kPipes / kPipes);
            report(state.flags[i], "flag " + event + " " + id + " is still set",
                   "add WaitFlag<HardEvent::" + event + ">(" + id + ") before the end");
        }
    }
    for (std::size_t id = 0; id < state.mutexes.size(); ++id) {
        if (state.mutexes[id].balance > 0) {
            report(state.mutexes[id], "mutex " + std::to_string(id) + " is still locked", "unlock it on the same pipe");
        }
    }
    state.flags.clear();
    state.mutexes.clear();
}

}  // namespace ascsim::check
