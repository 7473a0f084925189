#include "models/memory/base_protocol_adapter.h"

#include "models/spec/text.h"

namespace ascsim::memory {
namespace {

using sc_core::sc_time;
using sc_core::sc_time_stamp;

sc_time from_now(const sc_time& time) { return time > sc_time_stamp() ? time - sc_time_stamp() : sc_time(); }

}  // namespace

BaseProtocolBridge::BaseProtocolBridge(const sc_core::sc_module_name& name, const ChipSpec& spec, const Config& config)
    : sc_module(name), config_(config), size_(spec.hbm.size_bytes) {
    if (config.max_bytes == 0 || config.max_bytes > 1U << 31U || (config.max_bytes | config.base) % 8 != 0) {
        throw UsageError(std::string(this->name()) + ": max_bytes is " + std::to_string(config.max_bytes) +
                         " and base is " + hex(config.base) +
                         "; give multiples of 8, so that no element is cut in two, and a max_bytes from 8 to 2 GiB");
    }
    in.bind(*this);
}

tlm::tlm_response_status BaseProtocolBridge::send(Walk& walk, bool writes, bool timed, isa::Interval piece,
                                                  std::uint8_t* data) {
    tlm::tlm_generic_payload& payload = walk.payload;
    const auto length = static_cast<unsigned>(piece.end - piece.begin);
    // An interconnect may change the address, so each attempt starts afresh.
    const auto fill = [&] {
        payload.set_command(writes ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
        payload.set_address(config_.base + piece.begin);
        payload.set_data_ptr(data);
        payload.set_data_length(length);
        payload.set_streaming_width(length);
        payload.set_dmi_allowed(false);
        payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
    };
    fill();
    if (!timed && target().transport_dbg(payload) == length) {
        return tlm::TLM_OK_RESPONSE;
    }
    fill();
    sc_time delay = from_now(walk.arrival);
    target().b_transport(payload, delay);
    walk.done = std::max(walk.done, sc_time_stamp() + delay);
    return payload.get_response_status();
}

tlm::tlm_response_status BaseProtocolBridge::move(Walk& walk, const Burst::Request& request, bool writes,
                                                  isa::Interval piece, std::uint8_t* data) {
    // The base protocol has neither atomics nor transactions that only take time, so these read the old bytes first.
    const bool combines = data != nullptr && request.mode.atomic != isa::AtomicOp::None;
    if (data != nullptr && !(writes && combines)) {
        return send(walk, writes, !request.untimed, piece, data);
    }
    walk.scratch.resize(piece.end - piece.begin);
    const tlm::tlm_response_status status = send(walk, false, !writes, piece, walk.scratch.data());
    if (!writes || status != tlm::TLM_OK_RESPONSE) {
        return status;
    }
    if (combines) {
        isa::combine(request.mode, walk.scratch.data(), data, walk.scratch.size());
    }
    return send(walk, true, !request.untimed, piece, walk.scratch.data());
}

void BaseProtocolBridge::b_transport(tlm::tlm_generic_payload& payload, sc_time& delay) {
    const Burst::Request& request = burst_of(payload).request;
    const isa::Region& region = request.region;
    const bool inside = region.base() <= size_ && region.span() <= size_ - region.base();
    std::uint8_t* image = payload.get_data_ptr();
    payload.set_response_status(inside ? tlm::TLM_OK_RESPONSE : tlm::TLM_ADDRESS_ERROR_RESPONSE);
    if (!inside || (image == nullptr && request.untimed)) {
        return;
    }
    if (pool_.empty()) {
        pool_.push_back(std::make_unique<Walk>());
    }
    std::unique_ptr<Walk> walk = std::move(pool_.back());
    pool_.pop_back();
    walk->arrival = walk->done = sc_time_stamp() + delay;

    const bool writes = payload.is_write();
    if (writes) {
        writing_.lock();
        if (image != nullptr) {
            leases_.before_write(region, nullptr);
        }
    }
    region.for_each_run([&](isa::Interval run) {
        for (isa::Interval piece = run; piece.begin < run.end && payload.is_response_ok(); piece.begin = piece.end) {
            const std::uint64_t room = config_.max_bytes - (config_.base + piece.begin) % config_.max_bytes;
            piece.end = std::min(run.end, piece.begin + room);
            payload.set_response_status(move(*walk, request, writes, piece,
                                             image == nullptr ? nullptr : image + (piece.begin - region.base())));
        }
    });
    if (writes) {
        writing_.unlock();
    }
    delay = from_now(request.untimed ? walk->arrival : walk->done);
    pool_.push_back(std::move(walk));
}

bool BaseProtocolBridge::get_direct_mem_ptr(tlm::tlm_generic_payload& payload, tlm::tlm_dmi& dmi) {
    tlm::tlm_generic_payload request;
    request.set_write();
    request.set_address(config_.base);
    tlm::tlm_dmi grant;
    const bool whole = target().get_direct_mem_ptr(request, grant) && grant.is_read_write_allowed() &&
                       grant.get_start_address() <= config_.base && grant.get_end_address() >= config_.base + size_ - 1;
    dmi.init();
    if (whole) {
        dmi.set_dmi_ptr(grant.get_dmi_ptr() + (config_.base - grant.get_start_address()));
        dmi.set_end_address(size_ - 1);
        dmi.allow_read_write();
        burst_of(payload).response.leases = &leases_;
    }
    return whole;
}

tlm::tlm_sync_enum BaseProtocolBridge::nb_transport_bw(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_phase& /*phase*/,
                                                       sc_time& /*delay*/) {
    SC_REPORT_ERROR(name(), "nb_transport_bw answers a request that was never made: this adapter only blocks");
    return tlm::TLM_COMPLETED;
}

void BaseProtocolBridge::invalidate_direct_mem_ptr(sc_dt::uint64 begin, sc_dt::uint64 end) {
    for (int i = 0; i < in.size() && end >= config_.base && begin < config_.base + size_; ++i) {
        in[i]->invalidate_direct_mem_ptr(0, size_ - 1);
    }
}

}  // namespace ascsim::memory
