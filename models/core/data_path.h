// Moves the bytes of a unit's instructions through DMI, each at its end, as if it had read at its start.
#pragma once

#include "models/core/data_policy.h"
#include "models/core/shadow.h"
#include "models/isa/observer.h"
#include "models/memory/protocol.h"
#include "models/spec/fifo.h"

namespace ascsim::core {

class DataPath final : public isa::Memories, private memory::Leases::Holder {
public:
    // `policy` may be null.
    DataPath(const ChipSpec& spec, memory::InitiatorSocket& socket, std::uint32_t core, DataPolicy* policy)
        : spec_(spec), socket_(socket), core_(core), policy_(policy) {}

    // Whether every memory that the instruction touches grants DMI.
    bool reaches(const isa::Description& description);
    void forget_grants();

    // `call` is the body of a vector function. Both have to last until the end.
    void begin(isa::Ticket& ticket, const execute::MicroCall* call = nullptr);
    // Whether `ticket` is the oldest instruction, and has yet to be executed.
    bool is_next(const isa::Ticket& ticket) const { return !jobs_.empty() && jobs_.front().ticket == &ticket; }
    std::uintptr_t look_at(Space space) const override;
    bool is_put_off() const override;
    void compare_later(bool& idle) const override { jobs_.front().extras.idle = &idle; }
    // Executes the oldest instruction, if `ticket` is it.
    void end(const isa::Ticket& ticket);
    void end_all();

private:
    struct Job {
        isa::Ticket* ticket = nullptr;
        mutable execute::Batch::Extras extras;
        std::unique_ptr<Shadow> snapshot;  // its sources, once someone else has overwritten them
    };

    static std::uint32_t bit_of(Space space) { return 1U << index_of(space); }
    bool reaches(Space space) { return (granted_ & bit_of(space)) != 0 || ask_for(space); }
    [[gnu::cold]] bool ask_for(Space space);
    void bytes_will_change(const memory::Leases& leases, const isa::Region& region, std::uint64_t serial) override;
    void settle_memories(const isa::Description& description) const;
    void take_snapshot(Job& job);
    void execute(Job& job);

    const ChipSpec& spec_;
    memory::InitiatorSocket& socket_;
    const std::uint32_t core_;
    DataPolicy* const policy_;
    Fifo<Job> jobs_;
    // A bit for each space.
    std::uint32_t asked_ = 0;
    std::uint32_t granted_ = 0;
    std::uint32_t leased_ = 0;
    std::array<std::uint32_t, kSpaces> slots_{};  // among the holders of its leases
    DataPolicy::LeasesBySpace leases_{};
    execute::Bases bases_{};
};

}  // namespace ascsim::core
