// The memories that one core sees, and the function of every unit over them. There is no time here.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "models/capi/extents.h"
#include "models/execute/execute.h"
#include "models/execute/micro_machine.h"

namespace ascsim::capi {

// The first rule that the command breaks by itself. A run reports it, also where the command could be executed.
std::optional<isa::Finding> broken_rule(const isa::Instruction& instruction, const isa::Description& description,
                                        const ChipSpec& spec);

// All calls throw UsageError.
class Model {
public:
    explicit Model(ChipSpec spec) : spec_(std::move(spec)) {}
    ~Model();
    Model(const Model&) = delete;
    Model& operator=(const Model&) = delete;

    const ChipSpec& spec() const { return spec_; }
    // Memories start as zeros.
    std::uint8_t* at(Space space, std::uint64_t address, std::uint64_t bytes);
    std::vector<Segment> read(const std::vector<Extent>& extents);
    void write(const std::vector<Segment>& segments);
    // Refuses what the checker of a run would.
    void check(const isa::Instruction& instruction);
    // A micro-operation's footprint follows from the registers as they are now.
    isa::Description describe(const isa::Instruction& instruction);
    // Returns the whole footprint, with the accesses whose addresses came from data.
    isa::Description execute(const isa::Instruction& instruction);
    // `go_on` sees the footprint while no memory has changed, and decides whether it does.
    using Inspector = std::function<bool(const isa::Description&)>;
    isa::Description execute_micro(const isa::Instruction& command, const Inspector& go_on);

private:
    void* in_machine(const isa::Access& access);
    void plan(const isa::MicroRecord& record, execute::MicroTransfer& transfer, std::vector<isa::Access>& accesses);
    void move(const isa::MicroRecord& record, const execute::MicroTransfer& transfer);

    const ChipSpec spec_;
    execute::Bases bases_{};
    std::vector<std::uint8_t> registers_;
    std::unique_ptr<execute::MicroMachine> machine_;
    std::uint64_t loaded_ = 0;
};

}  // namespace ascsim::capi
