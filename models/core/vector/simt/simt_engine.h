// Runs a SIMT function: one block of threads, in warps of 32, as one job of the vector pipe.
//
// Start     simt.startup_cycles, and then a warp every simt.warp_start_cycles
// Issue     warp w belongs to scheduler w mod simt.schedulers, which its operations keep busy; the warp that is ready
//           first goes next
// Results   a warp runs on after a load, until a step needs what one returns
// Branches  lanes that part are paths of their own. The path at the lowest step runs, so they meet again where their
//           code does
#pragma once

#include <queue>

#include "models/core/vector/simt/access_timing.h"
#include "models/core/vector/simt/footprint.h"
#include "models/core/vector/simt/thread_memory.h"

namespace ascsim::core {

class SimtEngine final : public isa::SimtRun {
public:
    SimtEngine(Environment& environment, std::uint32_t on_core, memory::InitiatorSocket& socket, OperandPort& port);

    // Runs in the unit's thread. Returns the cycle in which the last warp and its stores are done.
    Cycle run(isa::Ticket& ticket, const isa::SimtCall& call);

    void emit(isa::MicroRecord& record) override;
    void report(isa::Rule rule, std::string message, std::string fix, bool fatal) override;
    Cycle cycle() override { return event_.started; }
    std::uint32_t read(isa::SimtRegister name) override;
    std::uint64_t operate(isa::SimtOperation operation, std::uint64_t a, std::uint64_t b, std::uint64_t c) override;

private:
    struct Path {
        std::uint32_t step = 0;
        isa::LaneMask lanes = 0;
    };
    struct Waiter {
        Path path;                // at its barrier
        std::uint32_t first = 0;  // the ranks of the threads that meet there
        std::uint32_t count = 0;
    };
    struct Warp {
        isa::WarpFrame* frame = nullptr;
        std::vector<Path> paths;  // the lowest step last
        std::vector<Waiter> waiters;
        isa::LaneMask unfinished = 0;
        double ready = 0;
        double results = 0;  // when all that it has asked for is there
        double stores = 0;
        Path polled;  // its last turn of a polling loop, and memory's version then
        std::uint64_t version = 0;
        std::uint32_t vain_turns = 0;
    };
    struct Meeting {
        std::uint32_t first = 0;
        std::uint32_t count = 0;
        std::uint32_t arrived = 0;
        double last = 0;
    };
    struct Operands {
        const std::uint64_t (&rows)[3][isa::kWarpSize];
        std::uint64_t* results;
    };
    struct alignas(64) Storage {
        std::uint8_t bytes[64];
    };

    void begin(isa::Ticket& ticket, const isa::SimtCall& call);
    void enqueue(std::uint32_t index);
    void advance(std::uint32_t index, double start);
    double issue_cycles(const isa::SimtStepFacts& facts) const;
    void compute(const isa::SimtStep& step, Warp& warp, isa::LaneMask lanes);
    void perform(Warp& warp, const Operands& operands);
    void access(Warp& warp, const Operands& operands);
    void access_in(Space space, isa::LaneMask lanes, Warp& warp, const Operands& operands);
    void exchange(Warp& warp, const Operands& operands);
    void arrive(Warp& warp);
    void release(const Meeting& meeting);
    std::uint64_t meeting_result(const Meeting& meeting, isa::SimtFunction function, std::uint64_t rank) const;
    void branch(Warp& warp, isa::LaneMask lanes);
    static void go_to(Warp& warp, Path path);
    bool polls_in_vain(Warp& warp, Path path);
    void wake_pollers();
    void await_write();
    void check_barriers();
    void publish();
    std::uint64_t* results_of(const Warp& warp, const isa::SimtStepFacts& facts);
    isa::Fault fault_at(isa::Rule rule, std::uint32_t step, std::string message, std::string fix) const;
    void raise(isa::Fault fault, bool fatal);
    void stop_if_faulted();
    std::string name_of_thread(std::uint32_t warp, isa::LaneMask lanes) const;
    template <typename Call>
    void outside_thread(Call call);

    Environment& environment_;
    const ChipSpec::Simt spec_;
    OperandPort& port_;
    ThreadMemory memory_;
    AccessTiming timing_;
    Footprint footprint_;

    isa::Ticket* ticket_ = nullptr;
    const isa::SimtCall* call_ = nullptr;
    const isa::SimtStep* steps_ = nullptr;
    std::vector<std::uint64_t> arrays_;
    isa::SimtUniforms uniforms_;
    std::vector<Storage> frames_;
    std::vector<Warp> warps_;
    std::vector<double> scheduler_free_;
    std::vector<Meeting> meetings_;
    using Turn = std::pair<double, std::uint32_t>;  // when a warp can start its next step
    std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns_;
    std::vector<std::uint32_t> pollers_;  // warps that sleep until memory changes
    std::uint64_t pollers_version_ = 0;
    double spill_factor_ = 1;
    double issue_total_ = 0;
    bool reaches_gm_ = false;
    isa::WarpEvent event_;  // of the step that is running
    std::uint64_t unused_results_[isa::kWarpSize] = {};
};

}  // namespace ascsim::core
