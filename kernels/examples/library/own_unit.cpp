// The chip with your own module in place of each vector unit. It has the two sockets of core::Unit, and handles
// one instruction at a time at a fixed number of operations per cycle.
//   own_unit [LANES]
#define SC_INCLUDE_DYNAMIC_PROCESSES
#include <iostream>

#include "acl/systemc_host.h"
#include "add_rows.h"
#include "models/core/monitors.h"
#include "models/core/shadow.h"
#include "models/memory/hbm.h"
#include "platforms/loader/platform.h"

using namespace ascsim;

class NarrowVectorUnit : public core::Unit, public core::CommandTarget, public memory::Initiator {
public:
    NarrowVectorUnit(const sc_core::sc_module_name& name, const core::UnitSlot& slot, std::uint64_t lanes)
        : Unit(name), environment_(slot.environment), core_(slot.core), lanes_(lanes) {
        commands.bind(*this);
        memory.bind(*this);
        sc_core::sc_spawn([this] { run(); });
    }

private:
    tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& /*phase*/,
                                       sc_core::sc_time& delay) override {
        command_ = &core::Command::of(payload);
        arrived_.notify(delay);
        return tlm::TLM_ACCEPTED;
    }

    void run() {
        for (;;) {
            wait(arrived_);
            isa::Ticket& ticket = command_->ticket;
            const core::Shadow operands(ticket.description, environment_.spec);
            transfer(ticket, operands, false);
            operands.execute(environment_.spec, ticket.instruction, ticket.description);  // or your own arithmetic
            wait(environment_.clock.duration(ceil_div(ticket.description.work.operations, lanes_)));
            transfer(ticket, operands, true);
            core::respond(commands, *command_, tlm::BEGIN_RESP);  // which implies END_REQ
        }
    }

    // The description lists the bytes that the instruction reads and writes.
    void transfer(const isa::Ticket& ticket, const core::Shadow& operands, bool writes) {
        for (const isa::Access& access : ticket.description.accesses) {
            if (access.writes() == writes) {
                std::uint8_t* image = operands.at(access.space, access.region.base());
                transaction_.prepare(writes, access.space, access.region, image, core_);
                sc_core::sc_time delay;
                memory->b_transport(transaction_.payload, delay);
                wait(delay);
            }
        }
    }

    core::Environment& environment_;
    const std::uint32_t core_;
    const std::uint64_t lanes_;
    core::Command* command_ = nullptr;
    memory::Transaction transaction_;
    sc_core::sc_event arrived_;
};

int sc_main(int argc, char* argv[]) {
    const std::uint64_t lanes = std::max(1UL, argc > 1 ? std::stoul(argv[1]) : 8);
    core::Environment environment(load_platform("atlas-a2", {"chip.cores=1"}).spec);
    const core::Monitors monitors({});
    chip::Chip chip("npu", environment, [&](const core::UnitSlot& slot) -> std::unique_ptr<core::Unit> {
        return slot.pipe == Pipe::V ? std::make_unique<NarrowVectorUnit>(slot.name, slot, lanes)
                                    : core::make_model_unit(slot);
    });
    memory::Hbm hbm("hbm", environment.spec, environment.clock);
    core::wire(chip.gm(), hbm.in);

    SystemcHost host(environment, chip);
    write_inputs(hbm.storage().data());
    sc_core::sc_spawn([&] {
        add_rows(2, host.buffer(0, kMatrixBytes), host.buffer(kMatrixBytes, kMatrixBytes),
                 host.buffer(2 * std::uint64_t{kMatrixBytes}, kMatrixBytes));
    });
    sc_core::sc_start();

    const bool right = host.finish() == 0 && result_is_right(hbm.storage().data());
    std::cout << environment.clock.now() << " cycles\n" << (right ? "PASS" : "FAIL") << '\n';
    return right ? 0 : 1;
}
