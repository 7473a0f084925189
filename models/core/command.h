// The protocol that carries instructions: scalar unit to pipe queue, and pipe queue to unit. It is non-blocking:
//   BEGIN_REQ   forward    here is an instruction
//   END_REQ     backward   ready for the next one, after the annotated delay; TLM_UPDATED may say so at once
//   BEGIN_RESP  backward   it has finished, now; the initiator answers TLM_COMPLETED
// A target finishes instructions in the order in which it got them.
#pragma once

#include <systemc>
#include <tlm>

#include "models/isa/function_run.h"
#include "models/isa/ticket.h"
#include "models/memory/carrier.h"

namespace ascsim::core {

struct CommandProtocol {
    using tlm_payload_type = tlm::tlm_generic_payload;
    using tlm_phase_type = tlm::tlm_phase;
};

using CommandInitiatorSocket = tlm::tlm_initiator_socket<32, CommandProtocol, 1, sc_core::SC_ZERO_OR_MORE_BOUND>;
using CommandTargetSocket = tlm::tlm_target_socket<32, CommandProtocol, 1, sc_core::SC_ZERO_OR_MORE_BOUND>;

// A payload and its mandatory extension in one pooled object.
class alignas(64) Command : public tlm::tlm_extension<Command> {
public:
    Command() = default;
    Command(const Command&) = delete;
    Command& operator=(const Command&) = delete;

    static Command& of(const tlm::tlm_generic_payload& payload) {
        return memory::Carrier<Command>::extension_of(payload);
    }

    tlm::tlm_extension_base* clone() const override;
    void copy_from(const tlm::tlm_extension_base& other) override {
        ticket = static_cast<const Command&>(other).ticket;
        body = static_cast<const Command&>(other).body;
    }

    isa::FunctionBody body;  // of a vector function; the unit that runs it takes it out
    memory::Carrier<Command> payload{*this};
    isa::Ticket ticket;
};

inline tlm::tlm_extension_base* Command::clone() const {
    auto* copy = new Command;
    copy->copy_from(*this);
    return copy;
}

// The parts of the TLM interfaces that this protocol does not use.
class CommandTarget : public tlm::tlm_fw_transport_if<CommandProtocol> {
public:
    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) override {
        payload.set_response_status(tlm::TLM_COMMAND_ERROR_RESPONSE);
    }
    bool get_direct_mem_ptr(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_dmi& /*dmi*/) override { return false; }
    unsigned transport_dbg(tlm::tlm_generic_payload& /*payload*/) override { return 0; }
};

class CommandInitiator : public tlm::tlm_bw_transport_if<CommandProtocol> {
public:
    void invalidate_direct_mem_ptr(sc_dt::uint64 /*begin*/, sc_dt::uint64 /*end*/) override {}
};

// Sends a phase back to a target socket's initiator.
inline void respond(CommandTargetSocket& socket, Command& command, tlm::tlm_phase phase,
                    sc_core::sc_time delay = sc_core::SC_ZERO_TIME) {
    socket->nb_transport_bw(command.payload, phase, delay);
}

}  // namespace ascsim::core
