// Runs the body of a vector function: each micro-operation is timed, executed and logged as the body emits it.
// The function reads UB as it was at its start and writes it at its end, through its unit's socket.
#pragma once

#include "models/core/operand_port.h"
#include "models/core/vector/micro_log.h"
#include "models/core/vector/micro_memory.h"
#include "models/execute/micro_machine.h"
#include "models/isa/function_run.h"

namespace ascsim::core {

class FunctionEngine final : public isa::FunctionRun {
public:
    FunctionEngine(Environment& environment, std::uint32_t on_core, OperandPort& port);

    // Runs in the unit's thread, and returns once the last micro-operation has finished.
    void run(Command& command);

    void emit(isa::MicroRecord& record) override;
    void report(isa::Rule rule, std::string message, std::string fix, bool fatal) override;
    Cycle cycle() override { return pipeline_.front(); }

private:
    void run_body(const isa::FunctionBody& body);
    void access(isa::MicroRecord& record, isa::AccessClass kind);
    void refuse_address(const isa::MicroRecord& record);
    void move(const isa::Access& access, std::uint8_t* data);
    Cycle serve(const isa::Access& access);
    void publish();
    void catch_up();
    template <typename Call>
    void outside_body(Call call);

    Environment& environment_;
    OperandPort& port_;
    isa::Ticket* ticket_ = nullptr;
    execute::MicroMachine machine_;
    execute::MicroTransfer transfer_;
    MicroPipeline pipeline_;
    MicroMemory memory_;
    MicroLog log_;
    std::vector<isa::Stream> streams_{1};
    bool stores_unaligned_ = false;
};

}  // namespace ascsim::core
