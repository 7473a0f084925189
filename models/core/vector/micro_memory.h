// UB as one vector function sees it: an image, fetched on demand, in which a store shows only once it has finished.
// Plain C++.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "models/isa/micro_op_traits.h"
#include "models/spec/names.h"

namespace ascsim::core {

class MicroMemory {
public:
    // Fills the image's bytes [address, address + bytes), which start at `data`.
    using Fetch = std::function<void(std::uint32_t address, std::uint32_t bytes, std::uint8_t* data)>;

    MicroMemory(std::uint64_t size_bytes, Fetch fetch);

    void begin();
    std::uint8_t* at(std::uint64_t address) { return image_.get() + address; }

    // When the last store of these bytes from one of these registers finishes; no matter if that is before `now`.
    Cycle stored_from(isa::MovedRegisters registers, isa::MicroRuns runs, Cycle now) const;
    void load(isa::MicroRuns runs, std::uint8_t* data, Cycle when);
    // No access that comes later starts before `now`.
    void store(isa::MicroRuns runs, const std::uint8_t* data, isa::MovedRegisters registers, Cycle finished, Cycle now);
    // Whether, since `begin`, an access has come while a store to its bytes was in flight.
    bool met_own_stores() const { return met_own_stores_; }
    // For a function in which none does.
    void move_in_order(isa::MicroRuns runs, std::uint8_t* data, bool stores);

private:
    static constexpr std::uint32_t kChunkBytes = 2048;

    // A store in flight, with the bytes that it replaces.
    struct Flight {
        Cycle finished;
        std::uint32_t address;
        std::uint32_t bytes;
        isa::MovedRegisters registers;
        std::uint8_t before[isa::kRegisterBytes];
    };

    void fetch(const isa::MicroRun& run);
    bool in_flight(const isa::MicroRun& run, Cycle when) const;
    Flight& flight(std::size_t index) { return flights_[index & (flights_.size() - 1)]; }
    const Flight& flight(std::size_t index) const { return flights_[index & (flights_.size() - 1)]; }
    Flight& add_flight();
    void store_piece(std::uint32_t address, std::uint32_t bytes, const std::uint8_t* data,
                     isa::MovedRegisters registers, Cycle finished);

    const std::uint32_t size_;
    const Fetch fetch_;
    const std::unique_ptr<std::uint8_t[]> image_;
    std::vector<std::uint8_t> fetched_;  // per chunk
    std::vector<Cycle> busy_until_;      // per register-sized page
    std::vector<Flight> flights_;        // a ring, in program order
    std::size_t oldest_ = 0;
    std::size_t next_ = 0;
    bool met_own_stores_ = false;
};

}  // namespace ascsim::core
