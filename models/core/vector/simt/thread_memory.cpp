#include "models/core/vector/simt/thread_memory.h"

#include <cstring>

#include "models/execute/simt.h"

namespace ascsim::core {
namespace {

using isa::for_each_lane;
using isa::SimtCode;

constexpr std::uint64_t kPointerMask = (1ULL << isa::kPointerBits) - 1;
constexpr std::uint64_t kWindowBytes = 1ULL << 32U;  // of a local memory

template <typename Word>
void transfer(const isa::WarpEvent& access, std::uintptr_t base, std::uint64_t* results) {
    if (access.facts->operation.code == SimtCode::Load) {
        for_each_lane(access.lanes, [&](std::uint32_t lane) {
            Word word;
            std::memcpy(&word, reinterpret_cast<const void*>(base + access.addresses[lane]), sizeof word);
            results[lane] = word;
        });
    } else {
        for_each_lane(access.lanes, [&](std::uint32_t lane) {
            std::memcpy(reinterpret_cast<void*>(base + access.addresses[lane]), &access.values[lane], sizeof(Word));
        });
    }
}

}  // namespace

void ThreadMemory::begin(const isa::Ticket& ticket, const isa::SimtCall& call) {
    ticket_ = &ticket;
    call_ = &call;
    for (const Space space : {Space::GM, Space::UB}) {
        memory::Transaction request;
        request.prepare(false, space, {}, nullptr, core_);
        tlm::tlm_dmi dmi;
        const bool whole = socket_->get_direct_mem_ptr(request.payload, dmi) && dmi.is_read_write_allowed() &&
                           dmi.get_start_address() == 0 && dmi.get_end_address() >= spec_.size_of(space) - 1 &&
                           request.burst.response.leases != nullptr;
        Port& port = port_of(space) = {whole ? dmi.get_dmi_ptr() : nullptr, request.burst.response.leases};
        if (whole) {
            port_.send(ticket, {{}, space}, nullptr, memory::Watch{});
            port.writes = port_.response().writes;
        }
    }
}

void ThreadMemory::locate(const std::uint64_t* pointers, isa::LaneMask lanes, std::uint32_t bytes, Lanes& found) const {
    const std::uint64_t gm_window = call_->gm_window;
    const std::uint64_t ub_window = call_->ub_window;
    const std::uint64_t last_in_gm = spec_.size_of(Space::GM) - bytes;
    const std::uint64_t last_in_ub = spec_.size_of(Space::UB) - bytes;
    for_each_lane(lanes, [&](std::uint32_t lane) {
        const std::uint64_t pointer = pointers[lane];
        std::uint64_t& address = found.addresses[lane];
        if (address = (pointer & kPointerMask) - gm_window; address <= last_in_gm) {
            found.gm |= 1U << lane;
        } else if (address = pointer - ub_window; address <= last_in_ub) {
            found.ub |= 1U << lane;
        } else {
            // A tag, or the mark of a pointer from the host, lies in the high bits.
            const bool strays = address + kWindowBytes < 2 * kWindowBytes || pointer > kPointerMask || pointer < 65536;
            (strays ? found.stray : found.own) |= 1U << lane;
            address = pointer;
        }
    });
}

const std::uint8_t* ThreadMemory::bytes_of(Space space) {
    const Port& port = port_of(space);
    if (port.bytes != nullptr) {
        port.leases->settle();
    }
    return port.bytes;
}

void ThreadMemory::update(const isa::WarpEvent& access, std::uint32_t lane, std::uint64_t expected,
                          std::uint64_t& result) {
    const isa::SimtOperation operation = access.facts->operation;
    const isa::Region region(access.addresses[lane], operation.bytes);
    const auto send = [&](isa::AccessKind kind, std::uint64_t& word) {
        port_.send(*ticket_, {region, access.space, kind}, reinterpret_cast<std::uint8_t*>(&word), memory::Untimed{});
    };
    const Port& port = port_of(access.space);
    std::uint64_t old = 0;
    if (port.bytes != nullptr) {
        std::memcpy(&old, port.bytes + region.base(), operation.bytes);
    } else {
        send(isa::AccessKind::Read, old);
    }
    std::uint64_t word = operation.code == SimtCode::Load ? old
                         : operation.code == SimtCode::Store
                             ? access.values[lane]
                             : execute::apply_atomic(operation, old, access.values[lane], expected);
    result = old;
    // An atomic that changes nothing wakes no poller.
    if (word != old && port.bytes != nullptr) {
        port.leases->before_write(region);
        std::memcpy(port.bytes + region.base(), &word, operation.bytes);
    } else if (word != old) {
        send(isa::AccessKind::Write, word);
    }
}

void ThreadMemory::move(const isa::WarpEvent& access, const std::uint64_t* expected, std::uint64_t* results) {
    const isa::SimtOperation operation = access.facts->operation;
    const bool is_own = access.space == Space::None;
    const Port& port = port_of(access.space);
    // The thread may have waited since it last looked.
    if (!is_own && port.bytes != nullptr) {
        port.leases->settle();
    }
    if (!is_own && (operation.code == SimtCode::Atomic || port.bytes == nullptr)) {
        for_each_lane(access.lanes, [&](std::uint32_t lane) { update(access, lane, expected[lane], results[lane]); });
        return;
    }
    if (!is_own && operation.code == SimtCode::Store) {
        port.leases->before_write({access.hull.begin, access.hull.end - access.hull.begin});
    }
    const auto by_width = operation.bytes == 4   ? transfer<std::uint32_t>
                          : operation.bytes == 8 ? transfer<std::uint64_t>
                          : operation.bytes == 2 ? transfer<std::uint16_t>
                                                 : transfer<std::uint8_t>;
    by_width(access, is_own ? 0 : reinterpret_cast<std::uintptr_t>(port.bytes), results);
}

void ThreadMemory::sleep_until_written() {
    sc_core::wait(ports_[0].writes->begin_sleep() | ports_[1].writes->begin_sleep());
    for (const Port& port : ports_) {
        port.writes->end_sleep();
    }
}

}  // namespace ascsim::core
