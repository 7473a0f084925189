// Data for random commands, and the records that come of running them.
#pragma once

#include "models/capi/model.h"
#include "models/capi/recording.h"
#include "models/cosim/conventions.h"

namespace ascsim::cosim {

// The bits of one element: mostly ordinary numbers, and often a limit, a tie, a subnormal, an infinity or NaN.
std::uint64_t random_element(DataType type, Random& random);

class RandomData {
public:
    RandomData(const ChipSpec& spec, Block block, std::uint64_t seed);

    // Nothing if the data makes the command break a rule.
    std::optional<capi::Record> record(const isa::Instruction& command, const isa::Description& description);

private:
    void fill(const isa::Access& access, DataType type, bool holds_offsets);
    void turn_into_reads(capi::Record& record);

    const Block block_;
    capi::Model model_;
    Random random_;
    std::vector<capi::Extent> written_before_;
    std::vector<std::uint8_t> memory_;  // what a memory under test holds
};

}  // namespace ascsim::cosim
