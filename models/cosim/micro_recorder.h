// Records the micro-operations of vector functions. Each runs again, in program order, on a private copy of UB and
// the registers, which gives its inputs and outputs.
#pragma once

#include "models/capi/model.h"
#include "models/capi/recording.h"
#include "models/core/environment.h"
#include "models/memory/protocol.h"

namespace ascsim::cosim {

class MicroRecorder : public isa::Observer {
public:
    MicroRecorder(const core::Environment& environment, capi::RecordingWriter& writer, std::uint64_t& left_out)
        : spec_(environment.spec), writer_(writer), left_out_(left_out), cores_(spec_.core_count()) {}

    // `memory` is the socket of that core's vector unit.
    void watch(std::uint32_t core, memory::InitiatorSocket& memory) { cores_[core].memory = &memory; }

    void micro_operations(const isa::Ticket& function, const isa::MicroTrace& trace) override;

private:
    struct Core {
        memory::InitiatorSocket* memory = nullptr;
        std::unique_ptr<capi::Model> copy;
        std::optional<std::uint64_t> function;  // its serial
        isa::RegisterId registers = 0;          // that it has named
    };

    void add_micro_operation(const isa::Ticket& function, const isa::MicroEvent& event);
    void begin(Core& core, const isa::Issuer& function) const;

    const ChipSpec& spec_;
    capi::RecordingWriter& writer_;
    std::uint64_t& left_out_;
    std::vector<Core> cores_;
};

}  // namespace ascsim::cosim
