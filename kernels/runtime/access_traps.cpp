// The registers of CheckLocalMemoryIA. They watch instructions as they issue, so only a kernel that sets one pays.
#include <array>
#include <map>

#include "kernels/abi/element_port.h"
#include "kernels/abi/port.h"
#include "models/core/scalar/scalar.h"

namespace ascsim {
namespace {

class AccessTraps : public isa::Observer {
public:
    explicit AccessTraps(core::Environment& environment) : faults_(environment.faults) {
        environment.observers.attach(*this);
    }

    void set(const isa::Issuer& issuer, unsigned index, const port::AccessTrap& trap) {
        registers_[issuer.core].at(index) = {trap, issuer.source};
    }

    void block_ended(std::uint32_t core, Cycle /*now*/) override { registers_.erase(core); }

    void issued(const isa::Ticket& ticket) override {
        const auto own = registers_.find(ticket.issuer.core);
        if (own == registers_.end()) {
            return;
        }
        for (const Register& armed : own->second) {
            for (const isa::Access& access : ticket.description.accesses) {
                check(armed, ticket, access);
            }
        }
    }

private:
    struct Register {
        port::AccessTrap trap;
        isa::SourceId source = 0;
    };

    void check(const Register& armed, const isa::Ticket& ticket, const isa::Access& access) {
        const port::AccessTrap& trap = armed.trap;
        const unsigned pipes = access.writes() ? trap.writing_pipes : trap.reading_pipes;
        if (access.space != Space::UB || (pipes >> index_of(ticket.pipe()) & 1U) == 0 || trap.end <= trap.begin) {
            return;
        }
        if (const auto bytes = isa::find_overlap(access.region, {trap.begin, trap.end - trap.begin})) {
            faults_.report({isa::Rule::Trap,
                            ticket.issuer,
                            std::string(ticket.definition->name) + (access.writes() ? " writes" : " reads") +
                                " UB at byte " + std::to_string(bytes->begin) + ", which CheckLocalMemoryIA watches",
                            "keep the access out of that range, or reset the register with isEnable = false",
                            {{armed.source, "the range is set here"}}});
        }
    }

    isa::FaultLog& faults_;
    std::map<std::uint32_t, std::array<Register, port::AccessTrap::kRegisters>> registers_;
};

}  // namespace

void port::set_access_trap(unsigned index, const AccessTrap& trap) {
    core::Scalar* unit = core::Scalar::current();
    if (unit == nullptr) {
        not_modelled("CheckLocalMemoryIA in a vector function");
    }
    static auto* traps = new AccessTraps(unit->environment());
    traps->set(unit->issuer(), index, trap);
}

}  // namespace ascsim
