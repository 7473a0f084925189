// The memories that one core sees, and the function of every unit over them. There is no time here.
#pragma once

#include "models/execute/execute.h"

namespace ascsim::capi {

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
    isa::Description describe(const isa::Instruction& instruction) const;
    // Returns the whole footprint, with the accesses whose addresses came from data.
    isa::Description execute(const isa::Instruction& instruction);

private:
    const ChipSpec spec_;
    execute::Bases bases_{};
};

}  // namespace ascsim::capi
