// Rule `uninitialized`: never-written bytes of a local memory, or results of them, reach GM or the scalar unit.
// Bytes of UB's reserve that a call has overwritten count as such, and are reported under `capacity`.
#pragma once

#include <map>

#include "models/isa/byte_set.h"
#include "models/isa/observer.h"

namespace ascsim::check {

class Uninitialized : private isa::LaneSink {
public:
    Uninitialized(const ChipSpec& spec, isa::FaultLog& faults)
        : spec_(spec), faults_(faults), memories_(spec.core_count()) {}

    void block_began(std::uint32_t core);
    void finished(const isa::Ticket& ticket);
    // These bytes of the ticket's UB count as never written again.
    void forget(const isa::Ticket& ticket, isa::Interval bytes);
    // Reports wait for the end of the launch: a read that only ran too early is a race, and not this.
    void launch_ended(bool raced);

private:
    // The first computation that read never-written bytes, or the call that overwrote them; 0 while they have only
    // been moved.
    using OriginId = std::uint32_t;
    struct Origin {
        isa::Issuer issuer;
        std::string deed;
        bool overwrote = false;
    };
    struct Memory {
        isa::ByteSet unwritten;
        std::vector<OriginId> origins;  // per 32-byte block
        bool fresh = false;
    };
    struct Taint {
        Space space;
        isa::Interval bytes;
        OriginId origin;
    };

    Memory* memory_of_space(Space space);
    void feed(Space to, std::uint64_t to_address, unsigned to_bits, Space from, std::uint64_t from_address,
              unsigned from_bits, std::uint64_t count) override;
    OriginId add_origin(Space space, isa::Interval bytes, bool overwrote);
    void spoil(Memory& memory, const Taint& taint);
    void overwrite_scratch();
    void report_overwritten_sources();
    void follow_moves();
    void follow_whole_operands();
    OriginId origin_of(const Memory& memory, Space space, isa::Interval bytes);
    void escape(OriginId origin, const std::string& how);

    const ChipSpec& spec_;
    isa::FaultLog& faults_;
    std::vector<std::array<Memory, kSpaces>> memories_;
    const isa::Ticket* ticket_ = nullptr;  // the one being followed
    std::vector<Taint> taints_;
    std::vector<Origin> origins_{1};
    std::map<std::pair<isa::SourceId, bool>, OriginId> origin_ids_;
    std::vector<isa::Fault> pending_;
};

}  // namespace ascsim::check
