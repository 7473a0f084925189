// Rule `uninitialized` for the atomic mode: a core keeps it when a kernel ends, so it can make a later store add.
#pragma once

#include "models/check/touch.h"

namespace ascsim::check {

class AtomicMode {
public:
    AtomicMode(std::uint32_t cores, isa::FaultLog& faults) : faults_(faults), cores_(cores) {}

    void set(const isa::Issuer& issuer) { cores_[issuer.core] = {issuer.source, Age::Own}; }

    void block_began(std::uint32_t core) {
        Age& age = cores_[core].age;
        age = age == Age::Never ? age : Age::Inherited;
    }

    void issued(const isa::Ticket& ticket) {
        const Setting& setting = cores_[ticket.issuer.core];
        if (ticket.instruction.mode.atomic == isa::AtomicOp::None || setting.age != Age::Inherited ||
            ticket.pipe() == Pipe::S) {
            return;
        }
        for (const isa::Access& access : ticket.description.accesses) {
            if (access.kind == isa::AccessKind::Atomic) {
                faults_.report(
                    {isa::Rule::Uninitialized,
                     ticket.issuer,
                     describe_actor(ticket.definition->name, ticket.pipe()) + " writes " +
                         describe_bytes(access.space, access.region.hull()) +
                         " atomically, in a mode that an earlier kernel or block has left on this core",
                     "call InitSocState at the start of this kernel, or DisableDmaAtomic at the end of that one",
                     {{setting.source, "the mode was set here"}}});
                return;
            }
        }
    }

private:
    enum class Age : std::uint8_t { Never, Own, Inherited };
    struct Setting {
        isa::SourceId source = 0;
        Age age = Age::Never;
    };

    isa::FaultLog& faults_;
    std::vector<Setting> cores_;
};

}  // namespace ascsim::check
