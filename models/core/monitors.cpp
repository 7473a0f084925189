#include "models/core/monitors.h"

#include <algorithm>
#include <deque>
#include <tuple>

#include "models/spec/text.h"

namespace ascsim::core {

using sc_core::sc_time;
using Payload = tlm::tlm_generic_payload;

class Monitor : public sc_core::sc_module {
public:
    static inline Monitors* active = nullptr;

    template <typename Kind, typename From, typename To>
    static void insert(From& from, To& to) {
        if (active == nullptr) {
            from.bind(to);
            return;
        }
        auto monitor = std::make_unique<Kind>(sc_core::sc_gen_unique_name("monitor"), from.name());
        from.bind(monitor->in);
        monitor->out.bind(to);
        active->monitors_.push_back(std::move(monitor));
    }

protected:
    Monitor(const sc_core::sc_module_name& name, const char* socket)
        : sc_module(name), all_(*active), socket_(socket) {}

    bool require(bool holds, const char* rule) const {
        if (!holds && all_.config_.on_violation) {
            all_.config_.on_violation(socket_ + ": " + rule);
        } else if (!holds) {
            SC_REPORT_ERROR("ascsim/protocol", (socket_ + ": " + rule).c_str());
        }
        return holds;
    }
    void count() const { ++all_.transactions_; }
    bool refuses_dmi() const { return all_.config_.refuse_dmi; }

private:
    Monitors& all_;
    const std::string socket_;
};

namespace {

class MemoryMonitor : public Monitor, public memory::Target, public memory::Initiator {
public:
    memory::TargetSocket in{"in"};
    memory::InitiatorSocket out{"out"};

    MemoryMonitor(const sc_core::sc_module_name& name, const char* socket) : Monitor(name, socket) {
        in.bind(*this);
        out.bind(*this);
    }

private:
    static auto attributes_of(const Payload& payload) {
        return std::tuple(payload.get_command(), payload.get_address(), payload.get_data_ptr(),
                          payload.get_data_length(), memory::burst_of(payload).request.region);
    }

    void check_request(const Payload& payload) const {
        const isa::Region& region = memory::burst_of(payload).request.region;
        require(payload.get_address() == region.base(), "the address is not the base of the burst's region");
        require(payload.get_data_length() == static_cast<unsigned>(region.span()) &&
                    payload.get_streaming_width() == payload.get_data_length(),
                "the data length and the streaming width are not the span of the burst's region");
        require(payload.get_byte_enable_ptr() == nullptr, "byte enables are not part of the protocol");
        require(payload.get_response_status() == tlm::TLM_INCOMPLETE_RESPONSE,
                "a request must start with TLM_INCOMPLETE_RESPONSE");
        require(std::count(under_way_.begin(), under_way_.end(), &payload) == 0,
                "the payload is used again while it is under way");
    }

    void b_transport(Payload& payload, sc_time& delay) override {
        count();
        if (!require(payload.get_extension<memory::Burst>() != nullptr, "the Burst extension is missing")) {
            payload.set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
            return;
        }
        check_request(payload);
        const auto attributes = attributes_of(payload);
        const bool untimed = memory::burst_of(payload).request.is<memory::Untimed>();
        // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the target may wait, and the reference moves on
        const sc_time called = sc_core::sc_time_stamp();
        const sc_time annotated = delay;
        under_way_.push_back(&payload);
        out->b_transport(payload, delay);
        under_way_.erase(std::find(under_way_.begin(), under_way_.end(), &payload));
        require(payload.get_response_status() != tlm::TLM_INCOMPLETE_RESPONSE, "the target set no response status");
        require(attributes_of(payload) == attributes, "the target changed the command, address, data or region");
        // After a wait, delays count from another instant of the cycle, so they do not compare.
        if (sc_core::sc_time_stamp() == called) {
            require(delay >= annotated, "the transaction ends before it arrives");
            require(!untimed || delay == annotated, "an untimed transaction takes time");
        }
    }

    bool get_direct_mem_ptr(Payload& payload, tlm::tlm_dmi& dmi) override {
        const sc_dt::uint64 address = payload.get_address();
        return require(payload.get_extension<memory::Burst>() != nullptr, "the Burst extension is missing") &&
               !refuses_dmi() && out->get_direct_mem_ptr(payload, dmi) &&
               require(dmi.get_dmi_ptr() != nullptr && !dmi.is_none_allowed() && dmi.get_start_address() <= address &&
                           address <= dmi.get_end_address(),
                       "DMI is granted without a pointer, without access, or for other addresses");
    }

    tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase, sc_time& delay) override {
        require(false, "the memory protocol is blocking only");
        return Target::nb_transport_fw(payload, phase, delay);
    }
    unsigned transport_dbg(Payload& payload) override { return out->transport_dbg(payload); }
    void invalidate_direct_mem_ptr(sc_dt::uint64 begin, sc_dt::uint64 end) override {
        require(begin <= end, "an invalidated range ends before it starts");
        in->invalidate_direct_mem_ptr(begin, end);
    }

    std::vector<const Payload*> under_way_;
};

class CommandMonitor : public Monitor, public CommandTarget, public CommandInitiator {
public:
    CommandTargetSocket in{"in"};
    CommandInitiatorSocket out{"out"};

    CommandMonitor(const sc_core::sc_module_name& name, const char* socket) : Monitor(name, socket) {
        in.bind(*this);
        out.bind(*this);
    }

private:
    tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase, sc_time& delay) override {
        count();
        const auto* command = payload.get_extension<Command>();
        if (!require(command != nullptr && command->ticket.definition != nullptr,
                     "the Command extension or its definition is missing") ||
            !require(phase == tlm::BEGIN_REQ, "only BEGIN_REQ goes forward")) {
            return tlm::TLM_COMPLETED;
        }
        require(request_ == nullptr, "BEGIN_REQ comes before the END_REQ of the previous instruction");
        require(std::count(unfinished_.begin(), unfinished_.end(), &payload) == 0,
                "the payload is used again while it is under way");
        request_ = &payload;
        unfinished_.push_back(&payload);
        const tlm::tlm_sync_enum answer = out->nb_transport_fw(payload, phase, delay);
        require(
            answer == tlm::TLM_ACCEPTED ? phase == tlm::BEGIN_REQ : answer == tlm::TLM_UPDATED && phase == tlm::END_REQ,
            "the answer to BEGIN_REQ is TLM_ACCEPTED, or TLM_UPDATED with END_REQ");
        if (answer != tlm::TLM_ACCEPTED) {
            request_ = nullptr;
        }
        return answer;
    }

    bool check_response(const Payload& payload, const sc_time& delay) {
        const auto found = std::find(unfinished_.begin(), unfinished_.end(), &payload);
        if (!require(found != unfinished_.end(), "BEGIN_RESP names no unfinished instruction")) {
            return false;
        }
        require(found == unfinished_.begin(), "an instruction finishes before an earlier one");
        require(delay == sc_core::SC_ZERO_TIME, "BEGIN_RESP is sent when it is due, without a delay");
        unfinished_.erase(found);
        return true;
    }

    tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase, sc_time& delay) override {
        const bool finishes = phase == tlm::BEGIN_RESP;
        if (!require(finishes || phase == tlm::END_REQ, "only END_REQ and BEGIN_RESP go backward") ||
            !(finishes ? check_response(payload, delay)
                       : require(request_ == &payload, "END_REQ answers no open request"))) {
            return tlm::TLM_COMPLETED;
        }
        if (request_ == &payload) {
            request_ = nullptr;
        }
        const tlm::tlm_sync_enum answer = in->nb_transport_bw(payload, phase, delay);
        require(answer == (finishes ? tlm::TLM_COMPLETED : tlm::TLM_ACCEPTED),
                "the answer to END_REQ is TLM_ACCEPTED, and to BEGIN_RESP TLM_COMPLETED");
        return answer;
    }

    void b_transport(Payload& payload, sc_time& delay) override {
        require(false, "the command protocol is non-blocking only");
        CommandTarget::b_transport(payload, delay);
    }

    const Payload* request_ = nullptr;  // has had no END_REQ
    std::deque<const Payload*> unfinished_;
};

}  // namespace

Monitors::Monitors(Config config) : config_(std::move(config)) {
    if (Monitor::active != nullptr) {
        throw UsageError("there already is a Monitors object; one watches every socket");
    }
    Monitor::active = this;
}

Monitors::~Monitors() { Monitor::active = nullptr; }

void wire(memory::InitiatorSocket& from, memory::TargetSocket& to) { Monitor::insert<MemoryMonitor>(from, to); }
void wire(CommandInitiatorSocket& from, CommandTargetSocket& to) { Monitor::insert<CommandMonitor>(from, to); }

}  // namespace ascsim::core
