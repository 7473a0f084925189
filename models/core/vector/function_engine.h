// Runs the body of a vector function: each micro-operation is timed, executed and logged. They wait until the body ends
// or needs one of them, since a function whose shape is known only has to be executed.
// The function reads UB as it was at its start and writes it at its end: in an image that it moves through its unit's
// socket, or, if its shape is known, in UB itself as any other instruction does.
#pragma once

#include "models/core/operand_port.h"
#include "models/core/vector/function_shapes.h"
#include "models/core/vector/micro_log.h"
#include "models/core/vector/micro_memory.h"
#include "models/core/vector/micro_pipeline.h"
#include "models/core/vector/micro_unit.h"
#include "models/isa/function_run.h"

namespace ascsim::core {

class FunctionEngine final : public isa::FunctionRun {
public:
    FunctionEngine(Environment& environment, std::uint32_t on_core, OperandPort& port, DataPolicy* policy = nullptr);

    // Runs in the unit's thread, and returns once the last micro-operation has finished.
    void run(Command& command);

    void emit(isa::MicroRecord& record) override;
    void report(isa::Rule rule, std::string message, std::string fix, bool fatal) override;
    Cycle cycle() override;

private:
    void run_body(const isa::FunctionBody& body);
    void draft_at(std::size_t index);
    bool close_deferred();
    void stop_deferring();
    void perform(isa::MicroRecord& record);
    std::shared_ptr<const FunctionShape> learn_shape();
    bool begin_in_place(const std::shared_ptr<const FunctionShape>& shape);
    void repeat(const FunctionShape& shape, Cycle shift);
    void mark_unflushed();
    void move_address_register(isa::AccessKind kind);
    void conclude(const std::vector<isa::Access>& footprint, Cycle end, Cycle bank_stalls, bool has_image);
    void access(isa::MicroRecord& record, isa::AccessClass kind, bool shared);
    void hand_over(const execute::MicroTransfer* transfer, Cycle start);
    void refuse_address(const isa::MicroRecord& record);
    void move(const isa::Access& access, std::uint8_t* data);
    Cycle serve(const isa::Access& access);
    void complain(isa::Fault fault);
    void publish(const isa::MicroTrace& trace);
    void publish();
    void catch_up();
    template <typename Call>
    void outside_body(Call call);

    Environment& environment_;
    OperandPort& port_;
    DataPolicy* const policy_;
    const std::shared_ptr<FunctionShapes> shapes_;
    isa::Ticket* ticket_ = nullptr;
    Cycle start_ = 0;
    MicroUnit* other_ = nullptr;
    Cycle other_done_ = 0;
    execute::MicroMachine machine_;
    execute::MicroTransfer transfer_;
    MicroPipeline pipeline_;
    MicroMemory memory_;
    MicroLog log_;
    std::vector<isa::Stream> streams_{1};
    std::vector<isa::MicroRecord> deferred_;
    std::vector<Cycle> fronts_;
    execute::MicroCall call_;
    isa::Ticket in_place_;  // the function, with its footprint for a description
    bool deferring_ = false;
    bool whole_ = false;  // nothing of the function has been published yet
    bool stores_unaligned_ = false;
};

}  // namespace ascsim::core
