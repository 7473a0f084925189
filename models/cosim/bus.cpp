#include "models/cosim/bus.h"

#include <cstring>

#include "models/cosim/violation.h"
#include "models/spec/text.h"

namespace ascsim::cosim {
namespace {

bool overlap(const capi::Extent& a, const capi::Extent& b) {
    return a.space == b.space && a.address < b.end() && b.address < a.end();
}

}  // namespace

// Sends `transaction_` as prepared.
Cycle Bus::send(Cycle cycle) {
    const memory::Burst::Request& request = transaction_.burst.request;
    sc_core::sc_time delay = request.is<memory::Untimed>() ? sc_core::SC_ZERO_TIME : environment_.clock.delay_to(cycle);
    socket_->b_transport(transaction_.payload, delay);
    if (!transaction_.payload.is_response_ok()) {
        throw Violation(Violation::Kind::Footprint,
                        std::string(transaction_.payload.is_write() ? "writes " : "reads ") + name_of(request.space) +
                            " " + hex(request.region.base()) + ", and that memory answers " +
                            transaction_.payload.get_response_string());
    }
    return request.is<memory::Untimed>() ? cycle : environment_.clock.cycle_of(delay);
}

void Bus::move(bool writes, const capi::Extent& place, std::uint8_t* data) {
    transaction_.prepare(writes, place.space, {place.address, place.bytes}, data, core_, memory::Untimed{});
    send(0);
}

Cycle Bus::transfer_burst(bool writes, const capi::Extent& place, std::uint8_t* data, Cycle cycle,
                          const isa::Instruction& instruction) {
    const memory::Transfer transfer{(instruction.operands[writes ? 0 : 1].flags & isa::Operand::kBypassL2) != 0};
    auto& request = transaction_.prepare(writes, place.space, {place.address, place.bytes}, data, core_, transfer);
    request.mode = writes ? instruction.mode : isa::Mode{};
    return send(cycle);
}

Cycle Bus::transfer_word(bool writes, const capi::Extent& place, std::uint8_t* data, Cycle cycle) {
    if (writes) {
        write(place, data);
    } else {
        read(place, data);
    }
    Traffic& traffic = traffic_[2 * index_of(place.space) + (writes ? 1 : 0)];
    if (traffic.bytes == 0) {
        traffic.address = place.address;
        traffic.since = cycle;
    }
    traffic.bytes += place.bytes;
    return std::max(cycle + 1, traffic.held_until);
}

void Bus::read(const capi::Extent& place, std::uint8_t* data) {
    const auto line = std::find_if(fetched_.begin(), fetched_.end(), [&](const Line& candidate) {
        return candidate.place.address == place.address && candidate.place.space == place.space;
    });
    if (line == fetched_.end() || line->place.bytes < place.bytes) {
        // Only a word that follows an earlier one is worth fetching ahead from.
        const bool streams = line != fetched_.end() && place.bytes <= kLineBytes &&
                             place.address / kLineBytes + 1 < environment_.spec.size_of(place.space) / kLineBytes;
        const capi::Extent wanted{place.space, place.address, streams ? kLineBytes : place.bytes};
        if (overlap(wanted, written_.place)) {
            send_written();
        }
        if (!streams) {
            move(false, place, data);
            fetched_[oldest_line_++ % fetched_.size()].place = {place.space, place.end(), 0};
            return;
        }
        move(false, wanted, line->bytes.data());
        line->place = wanted;
        line->offset = 0;
    }
    std::memcpy(data, &line->bytes[line->offset], place.bytes);
    line->offset += place.bytes;
    line->place = {place.space, place.end(), line->place.bytes - place.bytes};
}

void Bus::write(const capi::Extent& place, std::uint8_t* data) {
    for (Line& line : fetched_) {
        line.place.bytes = overlap(line.place, place) ? 0 : line.place.bytes;
    }
    capi::Extent& pending = written_.place;
    if (pending.space == place.space && pending.end() == place.address && pending.bytes + place.bytes <= kLineBytes &&
        place.end() <= environment_.spec.size_of(place.space)) {
        std::memcpy(&written_.bytes[pending.bytes], data, place.bytes);
        pending.bytes += place.bytes;
        return;
    }
    send_written();
    move(true, place, data);
    pending = {place.space, place.end(), 0};
}

void Bus::send_written() {
    if (written_.place.bytes != 0) {
        move(true, written_.place, written_.bytes.data());
        written_.place = {written_.place.space, written_.place.end(), 0};
    }
}

void Bus::settle(Cycle cycle) {
    send_written();
    for (Line& line : fetched_) {
        line.place.bytes = 0;
    }
    for (std::size_t i = 0; i < traffic_.size(); ++i) {
        Traffic& traffic = traffic_[i];
        if (traffic.bytes != 0) {
            const auto space = static_cast<Space>(i / 2);
            const std::uint64_t size = environment_.spec.size_of(space);
            const std::uint64_t bytes = std::min(traffic.bytes, size);
            transaction_.prepare(i % 2 != 0, space, {std::min(traffic.address, size - bytes), bytes}, nullptr, core_);
            const Cycle served = send(traffic.since);
            traffic = {0, 0, 0, std::max(served, cycle + transaction_.burst.response.stall)};
        }
    }
}

}  // namespace ascsim::cosim
