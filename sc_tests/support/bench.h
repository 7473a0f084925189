// A small chip that runs lambdas as kernels, and records what its instructions did.
#pragma once

#include <deque>

#include "kernels/abi/port.h"
#include "models/chip/chip.h"
#include "models/isa/families/copy.h"
#include "models/isa/families/elementwise.h"
#include "models/isa/families/sync.h"
#include "models/memory/hbm.h"
#include "platforms/loader/platform.h"

namespace ascsim::testing {

inline ChipSpec small_spec(std::vector<std::string> settings = {}, const char* product = "atlas-a2") {
    settings.insert(settings.begin(), {"chip.cores=2", "hbm.size_bytes=64MiB", "l2.size_bytes=1MiB"});
    return load_platform(product, settings).spec;
}

inline isa::Operand floats(Space space, std::uint64_t address) { return {address, 0, 0, space, DataType::Float}; }

inline isa::Instruction copy(const isa::Operand& to, const isa::Operand& from, std::uint64_t bytes) {
    return isa::make_instruction(isa::kCopyCount, isa::CopyParams{bytes}, to, from);
}

// to = from + 1, over `count` floats in UB.
inline isa::Instruction increment(std::uint64_t to, std::uint64_t from, std::uint64_t count) {
    const isa::VectorParams params{{count, 0}, 0x3f800000, {32, 32}, {256, 256}, 0, true};
    return isa::make_instruction(isa::kAdds, params, floats(Space::UB, to), floats(Space::UB, from));
}

inline isa::Instruction sync(isa::Opcode opcode, Pipe pipe, Pipe to = Pipe::S, std::int32_t id = 0,
                             std::uint8_t mode = 0) {
    return isa::make_instruction(opcode, isa::SyncParams{id, pipe, to, mode});
}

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
    std::map<std::uint64_t, isa::Ticket> tickets;
    std::vector<Start> starts;
    std::vector<Cycle> ends;

private:
    std::deque<AscsimSite> sites_;
};

}  // namespace ascsim::testing
