// A small chip that runs lambdas as kernels, and records what its instructions did.
#pragma once

#include <deque>

#include "kernels/abi/port.h"
#include "models/chip/chip.h"
#include "models/memory/hbm.h"
#include "sc_tests/support/instructions.h"

namespace ascsim::testing {

class ChipBench : public isa::Observer {
public:
    explicit ChipBench(const ChipSpec& spec)
        : environment(spec), chip("chip", environment), hbm("hbm", environment.spec, environment.clock) {
        chip.gm().bind(hbm.in);
        environment.observers.attach(*this);
    }

    // Returns whether every block ended.
    bool run(std::uint32_t blocks, std::function<void()> body, isa::KernelShape shape = {0, 1, false}) {
        if (!sc_core::sc_start_of_simulation_invoked()) {
            sc_core::sc_start(sc_core::SC_ZERO_TIME);
        }
        tickets.clear();
        chip.launch({"test", shape, blocks, 0, std::move(body)});
        sc_core::sc_start();
        return !chip.scheduler().running();
    }

    // Issues as if from a line of a file.
    void issue(const isa::Instruction& instruction, std::uint32_t line = 1, const char* file = "test.asc") {
        ascsim_device.site = &sites_.emplace_back(AscsimSite{file, line, 0});
        port::issue(instruction);
    }

    void finished(const isa::Ticket& ticket) override { tickets[ticket.issuer.serial] = ticket; }
    void sync_passed(const isa::SyncRecord& sync, const isa::Passage& passage) override {
        isa::Ticket& ticket = tickets[sync.issuer.serial];
        ticket.instruction.opcode = sync.opcode;
        ticket.times = {sync.requested, sync.requested, passage.passed, passage.passed, passage.passed};
    }
    void sync_released(const isa::SyncRecord& signal, const isa::Release& release) override {
        tickets[signal.issuer.serial].times.finished = release.cycle;
    }
    void block_began(std::uint32_t core, const isa::Block& block, Cycle now) override {
        starts.push_back({core, block.index, now});
    }
    void block_ended(std::uint32_t /*core*/, Cycle now) override { ends.push_back(now); }

    // Of the launch's nth instruction.
    const isa::Times& times(std::size_t index) const {
        return std::next(tickets.begin(), static_cast<std::ptrdiff_t>(index))->second.times;
    }

    struct Start {
        std::uint32_t core;
        std::uint32_t block;
        Cycle cycle;
    };

    core::Environment environment;
    chip::Chip chip;
    memory::Hbm hbm;
    std::map<std::uint64_t, isa::Ticket> tickets;  // those of sync records have only an opcode and times
    std::vector<Start> starts;
    std::vector<Cycle> ends;

private:
    std::deque<AscsimSite> sites_;
};

}  // namespace ascsim::testing
