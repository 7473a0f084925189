#include "models/memory/base_protocol_adapter.h"

#include <algorithm>
#include <cstring>

#include "models/spec/text.h"

namespace ascsim::memory {
namespace {

using sc_core::sc_time;
using sc_core::sc_time_stamp;

// Long enough for a sleeping core to go round its polling loop once.
constexpr double kPollTurnMicroseconds = 20;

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
    SC_THREAD(wake_pollers);
}

// Another initiator may write the target unseen, so sleeping cores look again for as long as anything else happens.
void BaseProtocolBridge::wake_pollers() {
    const sc_time turn(kPollTurnMicroseconds, sc_core::SC_US);
    for (;;) {
        wait(writes_.slept());
        for (bool others_ran = true; writes_.has_sleepers();) {
            wait(turn);
            const bool others_run = sc_core::sc_pending_activity();
            if (!others_run && !others_ran) {
                break;
            }
            others_ran = others_run;
            if (others_run) {
                wait(sc_core::sc_time_to_pending_activity());
            }
            writes_.wake();
        }
    }
}

isa::Interval BaseProtocolBridge::first_piece(isa::Interval run) const {
    return {run.begin, std::min(run.end, run.begin + config_.max_bytes - address_of(run) % config_.max_bytes)};
}

void BaseProtocolBridge::begin_write(isa::Interval bytes) {
    const auto overlaps = [&](const isa::Interval& other) { return other.overlaps(bytes); };
    while (std::any_of(writing_.begin(), writing_.end(), overlaps)) {
        wait(written_);
    }
    writing_.push_back(bytes);
}

void BaseProtocolBridge::end_write(isa::Interval bytes) {
    const auto overlaps = [&](const isa::Interval& other) { return other.overlaps(bytes); };
    writing_.erase(std::find_if(writing_.begin(), writing_.end(), overlaps));
    written_.notify(sc_core::SC_ZERO_TIME);
}

// An interconnect may change the address, so each attempt starts afresh.
void BaseProtocolBridge::fill(tlm::tlm_generic_payload& payload, bool writes, isa::Interval piece,
                              std::uint8_t* data) const {
    const auto length = static_cast<unsigned>(piece.end - piece.begin);
    payload.set_command(writes ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
    payload.set_address(address_of(piece));
    payload.set_data_ptr(data);
    payload.set_data_length(length);
    payload.set_streaming_width(length);
    payload.set_dmi_allowed(false);
    payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
}

std::uint8_t* BaseProtocolBridge::direct_bytes() {
    if (!direct_) {
        tlm::tlm_generic_payload request;
        fill(request, true, {}, nullptr);
        tlm::tlm_dmi grant;
        const bool whole = target().get_direct_mem_ptr(request, grant) && grant.is_read_write_allowed() &&
                           grant.get_start_address() <= config_.base &&
                           grant.get_end_address() >= config_.base + size_ - 1;
        direct_ = whole ? grant.get_dmi_ptr() + (config_.base - grant.get_start_address()) : nullptr;
    }
    return *direct_;
}

// Through DMI or debug transport, which take no time. False if the target offers neither.
bool BaseProtocolBridge::move_unseen(tlm::tlm_generic_payload& payload, bool writes, isa::Interval piece,
                                     std::uint8_t* data) {
    const std::uint64_t length = piece.end - piece.begin;
    if (std::uint8_t* bytes = direct_bytes()) {
        std::memcpy(writes ? bytes + piece.begin : data, writes ? data : bytes + piece.begin, length);
        return true;
    }
    fill(payload, writes, piece, data);
    return target().transport_dbg(payload) == length;
}

tlm::tlm_response_status BaseProtocolBridge::send(Walk& walk, bool writes, bool timed, isa::Interval piece,
                                                  std::uint8_t* data) {
    if (!timed && move_unseen(walk.payload, writes, piece, data)) {
        return tlm::TLM_OK_RESPONSE;
    }
    fill(walk.payload, writes, piece, data);
    sc_time delay = from_now(walk.arrival);
    target().b_transport(walk.payload, delay);
    walk.done = std::max(walk.done, sc_time_stamp() + delay);
    return walk.payload.get_response_status();
}

tlm::tlm_response_status BaseProtocolBridge::read(Walk& walk, const Burst::Request& request, isa::Interval piece,
                                                  std::uint8_t* data) {
    walk.scratch.resize(data == nullptr ? piece.end - piece.begin : 0);
    return send(walk, false, !request.is<Untimed>(), piece, data != nullptr ? data : walk.scratch.data());
}

tlm::tlm_response_status BaseProtocolBridge::write(Walk& walk, const Burst::Request& request, isa::Interval piece,
                                                   std::uint8_t* data) {
    begin_write(piece);
    const bool changes = data != nullptr;
    tlm::tlm_response_status status = tlm::TLM_OK_RESPONSE;
    // The base protocol has neither atomics nor transactions that only take time, so these read the old bytes first.
    if (!changes || request.mode.atomic != isa::AtomicOp::None) {
        walk.scratch.resize(piece.end - piece.begin);
        status = send(walk, false, false, piece, walk.scratch.data());
        if (changes) {
            isa::combine(request.mode, walk.scratch.data(), data, walk.scratch.size());
        }
        data = walk.scratch.data();
    }
    if (status == tlm::TLM_OK_RESPONSE) {
        status = send(walk, true, !request.is<Untimed>(), piece, data);
    }
    end_write(piece);
    if (changes) {
        writes_.announce();
    }
    return status;
}

void BaseProtocolBridge::b_transport(tlm::tlm_generic_payload& payload, sc_time& delay) {
    Burst& burst = burst_of(payload);
    const Burst::Request& request = burst.request;
    const isa::Region& region = request.region;
    const bool inside = region.base() <= size_ && region.span() <= size_ - region.base();
    std::uint8_t* image = payload.get_data_ptr();
    payload.set_response_status(inside ? tlm::TLM_OK_RESPONSE : tlm::TLM_ADDRESS_ERROR_RESPONSE);
    if (request.is<Watch>()) {
        burst.response.writes = &writes_;
        return;
    }
    if (!inside || (image == nullptr && request.is<Untimed>())) {
        return;
    }
    if (pool_.empty()) {
        pool_.push_back(std::make_unique<Walk>());
    }
    std::unique_ptr<Walk> walk = std::move(pool_.back());
    pool_.pop_back();
    walk->arrival = walk->done = sc_time_stamp() + delay;
    request.for_each_run([&](isa::Interval run) {
        run.end = std::min(run.end, size_);  // L2's last line may reach beyond GM
        for (isa::Interval piece = run; piece.begin < run.end && payload.is_response_ok(); piece.begin = piece.end) {
            piece = first_piece({piece.begin, run.end});
            std::uint8_t* data = image == nullptr ? nullptr : image + (piece.begin - region.base());
            payload.set_response_status(payload.is_write() ? write(*walk, request, piece, data)
                                                           : read(*walk, request, piece, data));
        }
    });
    delay = from_now(request.is<Untimed>() ? walk->arrival : walk->done);
    pool_.push_back(std::move(walk));
}

unsigned BaseProtocolBridge::transport_dbg(tlm::tlm_generic_payload& payload) {
    const isa::Interval piece{payload.get_address(), payload.get_address() + payload.get_data_length()};
    tlm::tlm_generic_payload own;
    const bool moved = payload.get_command() != tlm::TLM_IGNORE_COMMAND && !piece.empty() && piece.end <= size_ &&
                       move_unseen(own, payload.is_write(), piece, payload.get_data_ptr());
    if (moved && payload.is_write()) {
        writes_.announce();
    }
    return moved ? payload.get_data_length() : 0;
}

tlm::tlm_sync_enum BaseProtocolBridge::nb_transport_bw(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_phase& /*phase*/,
                                                       sc_time& /*delay*/) {
    SC_REPORT_ERROR(name(), "nb_transport_bw answers a request that was never made: this adapter only blocks");
    return tlm::TLM_COMPLETED;
}

void BaseProtocolBridge::invalidate_direct_mem_ptr(sc_dt::uint64 begin, sc_dt::uint64 end) {
    if (end >= config_.base && begin < config_.base + size_) {
        direct_.reset();
    }
}

}  // namespace ascsim::memory
