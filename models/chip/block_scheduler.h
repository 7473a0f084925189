// Hands the blocks of a launch to free cores, in order.
#pragma once

#include "models/core/core.h"

namespace ascsim::chip {

struct Kernel {
    std::string name;
    isa::KernelShape shape;
    std::uint32_t blocks = 1;
    std::uint32_t dynamic_ub_bytes = 0;
    std::function<void()> body;  // every core runs its own copy
};

class BlockScheduler : public sc_core::sc_module {
public:
    BlockScheduler(const sc_core::sc_module_name& name, core::Environment& environment);

    // In the order of the cores' numbers.
    void add_core(core::Core& core) { cores_.push_back(&core); }

    // Returns the cores that the launch uses.
    std::vector<std::uint32_t> start(Kernel kernel);
    const isa::Launch& launch() const { return launch_; }
    bool running() const { return running_; }
    const sc_core::sc_event& finished() const { return finished_; }
    // Closes the launch, whether or not its blocks have ended.
    void end_launch();

private:
    // The cores that run one block together.
    struct Slot {
        std::vector<std::uint32_t> cores;
        std::size_t task = 0;
        std::size_t busy = 0;
    };
    // The blocks that are still to start, on the AI Cores or on the standalone vector cores.
    struct Task {
        std::uint32_t next = 0;
        std::uint32_t end = 0;
    };

    void make_tasks();
    void make_slots();
    void dispatch(std::size_t slot, Cycle earliest);
    void core_done(std::size_t slot);

    core::Environment& environment_;
    std::vector<core::Core*> cores_;
    std::vector<Slot> slots_;
    Kernel kernel_;
    isa::Launch launch_;
    std::array<Task, 2> tasks_;
    std::uint32_t unfinished_ = 0;
    Cycle next_dispatch_ = 0;
    bool running_ = false;
    sc_core::sc_event finished_;
};

}  // namespace ascsim::chip
