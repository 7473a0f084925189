// Runs the body of a vector function: each micro-operation is timed, executed and logged as the body emits it.
// The function reads UB as it was at its start and writes it at its end, through its unit's socket.
#pragma once

#include "models/core/environment.h"
#include "models/core/micro_log.h"
#include "models/core/micro_memory.h"
#include "models/execute/micro_machine.h"
#include "models/isa/function_run.h"

namespace ascsim::core {

// Keeps a body until a vector unit asks for it, and returns the number for VectorFunctionParams::body.
std::uint64_t deposit_body(isa::FunctionBody body);

class FunctionEngine final : public isa::FunctionRun {
public:
    // What the engine needs of its unit. Each call may wait.
    class Unit {
    public:
        virtual ~Unit() = default;
        // `data` is an image of the region's hull.
        virtual void move(const isa::Ticket& ticket, const isa::Access& access, std::uint8_t* data) = 0;
        // When a memory has served the access, if it starts now.
        virtual Cycle serve(const isa::Ticket& ticket, const isa::Access& access) = 0;
        virtual void wait_until(Cycle cycle) = 0;
    };

    FunctionEngine(Environment& environment, std::uint32_t on_core, Unit& unit);

    // Runs in the unit's thread, and returns once the last micro-operation has finished.
    void run(isa::Ticket& ticket);

    void emit(isa::MicroRecord& record) override;
    void report(isa::Rule rule, std::string message, std::string fix, bool fatal) override;
    Cycle cycle() override { return pipeline_.front(); }

private:
    void run_body(const isa::FunctionBody& body);
    void access(isa::MicroRecord& record, isa::AccessClass kind);
    void refuse_address(const isa::MicroRecord& record);
    void publish();
    void catch_up();
    template <typename Call>
    void outside_body(Call call);

    Environment& environment_;
    Unit& unit_;
    isa::Ticket* ticket_ = nullptr;
    execute::MicroMachine machine_;
    execute::MicroTransfer transfer_;
    MicroPipeline pipeline_;
    MicroMemory memory_;
    MicroLog log_;
    bool stores_unaligned_ = false;
};

}  // namespace ascsim::core
