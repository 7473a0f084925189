// A private copy of the memories behind a unit's ports, with the scoreboard that watches them.
#pragma once

#include "models/capi/model.h"
#include "models/cosim/port.h"
#include "models/cosim/scoreboard.h"

namespace ascsim::cosim {

class Bench : public Memories {
public:
    // Local memories answer in the next cycle.
    Bench(const ChipSpec& spec, Cycle gm_latency, bool compares)
        : model(spec), gm_latency_(gm_latency), compares_(compares) {}

    // Tells the scoreboard what the command must write. Its inputs are in the model.
    void expect(const isa::Instruction& command, const isa::Description& description,
                std::vector<capi::Segment> outputs);
    // What the model's function writes. The memories then hold `inputs` again.
    std::vector<capi::Segment> results_of(const isa::Instruction& command, const std::vector<capi::Segment>& inputs);
    void finish_oldest();

    void observe_write(const capi::Extent& place, const std::uint8_t* data) override;
    Cycle transfer(bool writes, const capi::Extent& place, std::uint8_t* data, Cycle cycle) override;

    capi::Model model;

private:
    const Cycle gm_latency_;
    const bool compares_;
    Scoreboard scoreboard_;
};

}  // namespace ascsim::cosim
