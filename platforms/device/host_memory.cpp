#include "platforms/device/host_memory.h"

#include <sys/mman.h>

#include <cstring>

#include "models/check/stream_order.h"

namespace ascsim {
namespace {

// The host uses GM directly, as a unit with DMI does, and has the same duties.
memory::Leases& leases_of(memory::Storage& gm) {
    memory::Transaction request;
    request.prepare(true, Space::GM, {}, nullptr, 0);
    tlm::tlm_dmi dmi;
    gm.grant(request.payload, dmi);
    return *request.burst.response.leases;
}

}  // namespace

HostMemory::HostMemory(core::Environment& environment, const Device& device, memory::Storage& gm,
                       chip::StreamScheduler& streams)
    : environment_(environment),
      device_(device),
      gm_(gm),
      leases_(leases_of(gm)),
      streams_(streams),
      allocator_(environment.spec.hbm.size_bytes),
      pinned_(environment.faults) {}

std::optional<std::uint64_t> HostMemory::gm_address(const void* pointer) const {
    const std::uint64_t address =
        reinterpret_cast<std::uintptr_t>(pointer) - reinterpret_cast<std::uintptr_t>(gm_.data());
    return address < gm_.size() ? std::optional(address) : std::nullopt;
}

void* HostMemory::allocate_gm(std::uint64_t bytes, std::uint64_t padding) {
    const std::optional<isa::Interval> range = allocator_.allocate(bytes, padding);
    if (!range) {
        return nullptr;
    }
    environment_.observers.publish<&isa::Observer::gm_allocated>(*range);
    return gm_.data() + range->begin;
}

void HostMemory::announce_free(isa::Interval bytes, bool in_gm, const char* call, isa::SourceId source) {
    const isa::HostAccess access{
        {source, 0, isa::kHost}, call, in_gm, true, true, {bytes.begin, bytes.end - bytes.begin}};
    environment_.observers.publish<&isa::Observer::host_accessed>(access);
}

bool HostMemory::free_gm(const void* pointer, const char* call, isa::SourceId source) {
    const std::optional<std::uint64_t> address = gm_address(pointer);
    const std::optional<isa::Interval> range = address ? allocator_.free(*address) : std::nullopt;
    if (!range) {
        return false;
    }
    announce_free(*range, true, call, source);
    streams_.after_queued([this, bytes = *range] {
        madvise(gm_.data() + bytes.begin, bytes.end - bytes.begin, MADV_DONTNEED);
        allocator_.release(bytes);
        environment_.observers.publish<&isa::Observer::gm_freed>(bytes);
    });
    return true;
}

bool HostMemory::free_pinned(const void* pointer, const char* call, isa::SourceId source) {
    const std::optional<isa::Interval> range = pinned_.free(pointer);
    if (!range) {
        return false;
    }
    announce_free(*range, false, call, source);
    streams_.after_queued([bytes = *range] { PinnedMemory::release(bytes); });
    return true;
}

HostMemory::End HostMemory::end_of(const void* pointer, std::uint64_t pitch, const Transfer& transfer) const {
    if (pointer == nullptr) {
        return {};
    }
    const std::optional<std::uint64_t> in_gm = gm_address(pointer);
    const std::uint64_t base = in_gm.value_or(reinterpret_cast<std::uintptr_t>(pointer));
    return {{base, transfer.width, {{transfer.height, pitch}}}, pitch, in_gm.has_value()};
}

void HostMemory::announce(const Transfer& transfer, const End& to, const End& from, const isa::Issuer& issuer) {
    const isa::Observers& observers = environment_.observers;
    for (std::uint64_t row = 0; row < transfer.height; ++row) {
        const auto row_of = [&](const End& end) {
            const std::uint64_t begin = end.region.base() + row * end.pitch;
            return isa::Interval{begin, begin + transfer.width};
        };
        if (to.in_gm && from.in_gm) {
            observers.publish<&isa::Observer::host_copied>(row_of(from), row_of(to));
        } else if (to.in_gm) {
            observers.publish<&isa::Observer::host_wrote>(row_of(to));
        } else if (from.in_gm && issuer.serial != 0) {
            observers.publish<&isa::Observer::host_read>(row_of(from), issuer);
        } else if (from.in_gm) {
            // If a queued task was to write these bytes, the fault is the race, and not that nobody had written them.
            streams_.after_queued([&observers, bytes = row_of(from), issuer] {
                observers.publish<&isa::Observer::host_read>(bytes, issuer);
            });
        }
    }
}

// Memory of the host that is not `pinned` cannot race: the call blocks, or has taken a copy.
void HostMemory::move(const Transfer& transfer, isa::TaskId task, bool pinned) {
    const End to = end_of(transfer.to, transfer.to_pitch, transfer);
    const End from = end_of(transfer.from, transfer.from_pitch, transfer);
    const isa::Issuer issuer{transfer.source, task, isa::kHost};
    for (const End* end : {&from, &to}) {
        if (end->in_gm || (pinned && !end->region.empty())) {
            environment_.observers.publish<&isa::Observer::host_accessed>(
                isa::HostAccess{issuer, transfer.call, end->in_gm, end == &to, false, end->region});
        }
    }
    if (to.in_gm || from.in_gm) {
        leases_.settle();
    }
    if (to.in_gm) {
        leases_.before_write(to.region);
        gm_.will_fill({to.region.base(), to.region.base() + to.region.run()});
    }
    const auto move_rows = [&] {
        for (std::uint64_t row = 0; row < transfer.height; ++row) {
            char* into = static_cast<char*>(transfer.to) + row * transfer.to_pitch;
            if (transfer.from == nullptr) {
                std::memset(into, transfer.value, transfer.width);
            } else {
                std::memmove(into, static_cast<const char*>(transfer.from) + row * transfer.from_pitch, transfer.width);
            }
        }
    };
    const auto on_host = [](const End& end) { return end.in_gm ? isa::Interval{} : end.region.hull(); };
    pinned_.use(on_host(from), false, [&] { pinned_.use(on_host(to), true, move_rows); });
    announce(transfer, to, from, issuer);
}

void HostMemory::transfer(const Transfer& transfer) {
    move(transfer, 0, pinned_.containing(transfer.to) || pinned_.containing(transfer.from));
}

isa::TaskId HostMemory::queue(const Transfer& transfer, isa::StreamId stream, std::shared_ptr<void> owner) {
    using Link = chip::StreamScheduler::Link;
    const End to = end_of(transfer.to, transfer.to_pitch, transfer);
    const End from = end_of(transfer.from, transfer.from_pitch, transfer);
    const Link link = !to.in_gm                                ? Link::ToHost
                      : from.in_gm || transfer.from == nullptr ? Link::WithinGm
                                                               : Link::ToDevice;
    const std::uint64_t bytes = transfer.width * transfer.height;
    const bool to_host = link == Link::ToHost;
    const bool pinned = pinned_.containing(to_host ? transfer.to : transfer.from).has_value();
    const isa::TaskId task = streams_.copy(
        stream, transfer.source,
        {transfer.call, link, bytes, to.in_gm && from.in_gm ? 2 * bytes : bytes,
         [this, transfer, pinned, owner = std::move(owner)](const isa::Task& own) { move(transfer, own.id, pinned); }});
    if (pinned && device_.stream_order() != nullptr) {
        pinned_.watch({transfer.call, transfer.source, stream, task, (to_host ? to : from).region, to_host});
    }
    return task;
}

void HostMemory::settle() {
    pinned_.settle([&](const PinnedMemory::Copy& copy) {
        return streams_.ended(copy.stream, copy.task) && device_.stream_order()->host_follows(copy.stream, copy.task);
    });
}

}  // namespace ascsim
