#include "models/cosim/bench.h"

#include "models/spec/text.h"

namespace ascsim::cosim {

void Bench::expect(const isa::Instruction& command, const isa::Description& description,
                   std::vector<capi::Segment> outputs) {
    scoreboard_.expect(command, description, std::move(outputs),
                       [&](Space space, std::uint64_t address) { return model.at(space, address, 0); });
}

std::vector<capi::Segment> Bench::results_of(const isa::Instruction& command,
                                             const std::vector<capi::Segment>& inputs) {
    model.write(inputs);
    std::vector<capi::Segment> outputs = model.read(capi::written_extents(model.execute(command)));
    model.write(inputs);
    return outputs;
}

void Bench::finish_oldest() {
    if (compares_) {
        scoreboard_.finish_oldest();
    }
}

void Bench::observe_write(const capi::Extent& place, const std::uint8_t* data) {
    if (compares_) {
        scoreboard_.observe_write(place, data);
    }
}

Cycle Bench::transfer(bool writes, const capi::Extent& place, std::uint8_t* data, Cycle cycle) {
    try {
        std::uint8_t* bytes = model.at(place.space, place.address, place.bytes);
        std::memcpy(writes ? bytes : data, writes ? data : bytes, place.bytes);
    } catch (const UsageError& error) {
        throw Violation(Violation::Kind::Footprint, std::string("leaves its memory: ") + error.what());
    }
    return cycle + (place.space == Space::GM ? gm_latency_ : 1);
}

}  // namespace ascsim::cosim
