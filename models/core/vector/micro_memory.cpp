#include "models/core/vector/micro_memory.h"

#include <algorithm>
#include <cstring>

#include "models/execute/micro_machine.h"

namespace ascsim::core {

using execute::copy_run;
using isa::kRegisterBytes;

MicroMemory::MicroMemory(std::uint64_t size_bytes, Fetch fetch)
    : size_(static_cast<std::uint32_t>(size_bytes)),
      fetch_(std::move(fetch)),
      image_(new std::uint8_t[size_bytes]),
      fetched_(ceil_div(size_bytes, kChunkBytes)),
      busy_until_(ceil_div(size_bytes, kRegisterBytes)),
      flights_(8) {}

void MicroMemory::begin() {
    std::fill(fetched_.begin(), fetched_.end(), 0);
    oldest_ = next_;
    met_own_stores_ = false;
}

inline void MicroMemory::fetch(const isa::MicroRun& run) {
    for (const std::uint32_t chunk : {run.address / kChunkBytes, (run.address + run.bytes - 1) / kChunkBytes}) {
        if (fetched_[chunk] == 0) {
            const std::uint32_t address = chunk * kChunkBytes;
            fetch_(address, std::min(kChunkBytes, size_ - address), at(address));
            fetched_[chunk] = 1;
        }
    }
}

inline bool MicroMemory::in_flight(const isa::MicroRun& run, Cycle when) const {
    for (std::uint32_t page = run.address / kRegisterBytes; page * kRegisterBytes < run.address + run.bytes; ++page) {
        if (busy_until_[page] > when) {
            return true;
        }
    }
    return false;
}

Cycle MicroMemory::stored_from(isa::MovedRegisters registers, isa::MicroRuns runs, Cycle now) const {
    Cycle last = 0;
    for (const isa::MicroRun& run : runs) {
        for (std::size_t i = in_flight(run, now) ? oldest_ : next_; i != next_; ++i) {
            const Flight& store = flight(i);
            if (store.registers.shares(registers) && store.address < run.address + run.bytes &&
                run.address < store.address + store.bytes) {
                last = std::max(last, store.finished);
            }
        }
    }
    return last;
}

void MicroMemory::load(isa::MicroRuns runs, std::uint8_t* data, Cycle when) {
    for (const isa::MicroRun& run : runs) {
        fetch(run);
        copy_run(data + run.offset, at(run.address), run.bytes);
        // Stores that have not finished are undone, the youngest first.
        for (std::size_t i = in_flight(run, when) ? next_ : oldest_; i-- != oldest_;) {
            const Flight& store = flight(i);
            const std::uint32_t begin = std::max(store.address, run.address);
            const std::uint32_t end = std::min(store.address + store.bytes, run.address + run.bytes);
            if (store.finished > when && begin < end) {
                met_own_stores_ = true;
                std::memcpy(data + run.offset + (begin - run.address), store.before + (begin - store.address),
                            end - begin);
            }
        }
    }
}

void MicroMemory::move_in_order(isa::MicroRuns runs, std::uint8_t* data, bool stores) {
    for (const isa::MicroRun& run : runs) {
        fetch(run);
        stores ? copy_run(at(run.address), data + run.offset, run.bytes)
               : copy_run(data + run.offset, at(run.address), run.bytes);
    }
}

MicroMemory::Flight& MicroMemory::add_flight() {
    if (next_ - oldest_ == flights_.size()) {
        // Doubled, the ring has every entry at both of the places that its index can now mean.
        const std::vector<Flight> entries = flights_;
        flights_.insert(flights_.end(), entries.begin(), entries.end());
    }
    return flight(next_++);
}

void MicroMemory::store_piece(std::uint32_t address, std::uint32_t bytes, const std::uint8_t* data,
                              isa::MovedRegisters registers, Cycle finished) {
    const bool overtakes = in_flight({address, static_cast<std::uint16_t>(bytes)}, finished);
    Flight& added = add_flight();
    added.finished = finished;
    added.address = address;
    added.bytes = bytes;
    added.registers = registers;
    copy_run(added.before, at(address), bytes);
    copy_run(at(address), data, bytes);
    // An older store that finishes later has the last word.
    for (std::size_t i = overtakes ? oldest_ : next_; i != next_; ++i) {
        const Flight& older = flight(i);
        const std::uint32_t begin = std::max(older.address, address);
        const std::uint32_t end = std::min(older.address + older.bytes, address + bytes);
        if (older.finished > finished && begin < end) {
            met_own_stores_ = true;
            std::memcpy(at(begin), added.before + (begin - address), end - begin);
        }
    }
    for (const std::uint32_t page : {address / kRegisterBytes, (address + bytes - 1) / kRegisterBytes}) {
        busy_until_[page] = std::max(busy_until_[page], finished);
    }
}

void MicroMemory::store(isa::MicroRuns runs, const std::uint8_t* data, isa::MovedRegisters registers, Cycle finished,
                        Cycle now) {
    while (oldest_ != next_ && flight(oldest_).finished <= now) {
        ++oldest_;
    }
    for (const isa::MicroRun& run : runs) {
        fetch(run);
        for (std::uint32_t done = 0; done < run.bytes; done += kRegisterBytes) {
            store_piece(run.address + done, std::min(kRegisterBytes, run.bytes - done), data + run.offset + done,
                        registers, finished);
        }
    }
}

}  // namespace ascsim::core
