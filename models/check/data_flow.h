// Follows labelled bytes from memory to memory, lane by lane, as instructions finish.
#pragma once

#include <memory>

#include "models/check/flow_policy.h"
#include "models/check/register_flow.h"
#include "models/isa/observer.h"

namespace ascsim::check {

class DataFlow : private isa::LaneSink {
public:
    DataFlow(const ChipSpec& spec, FlowPolicy& policy);

    // Null for a memory that the core cannot reach.
    ShadowMemory* memory(std::uint32_t core, Space space);
    ShadowMemory& gm() { return gm_; }
    const ShadowMemory& gm() const { return gm_; }

    void block_began(std::uint32_t core);
    void micro_operations(const isa::Ticket& function, const isa::MicroTrace& trace);
    // `memories` has the instruction's data, or is null.
    void follow(const isa::Ticket& ticket, const isa::Memories* memories) {
        read_sources(ticket, memories);
        write_results();
    }
    // The two halves of `follow`.
    void read_sources(const isa::Ticket& ticket, const isa::Memories* memories);
    void write_results();

    // Adds all labels of the local memories to the other's, and forgets them.
    void move_into(DataFlow& other);

private:
    struct Local {
        ShadowMemory shadow;
        bool ready = false;  // it is reset when a block first uses it
    };
    struct Source {
        const isa::Access* access;
        bool mapped;  // the definition has said where it goes
    };
    struct Result {
        Space space;
        isa::Interval bytes;
        Label label;
        bool padding;
    };

    void feed(Space to, std::uint64_t to_address, unsigned to_bits, Space from, std::uint64_t from_address,
              unsigned from_bits, std::uint64_t count) override;
    void copy(Space to, std::uint64_t to_address, Space from, std::uint64_t from_address, std::uint64_t bytes) override;
    bool follows(Space space, isa::Interval bytes) override;
    const std::uint8_t* data(Space space, isa::Interval bytes) override;

    Use use_of(Space space, isa::Interval bytes) const;
    const ShadowMemory* mapped_source(Space space, isa::Interval bytes);
    void add_result(const Result& result);
    void follow_load();
    void follow_moves();
    void follow_unmapped(const isa::Access& source);
    void follow_into_registers();

    const ChipSpec& spec_;
    FlowPolicy& policy_;
    const bool cautious_;
    ShadowMemory gm_;
    std::vector<std::array<int, kSpaces>> owners_;
    std::vector<std::array<Local, kSpaces>> local_;
    std::vector<std::unique_ptr<RegisterFlow>> registers_;

    // Of the instruction that is being followed.
    const isa::Ticket* ticket_ = nullptr;
    const isa::Memories* memories_ = nullptr;
    bool followed_inside_ = false;  // a vector function, by its micro-operations
    std::vector<Source> sources_;   // those that have labels
    std::vector<Result> results_;
};

}  // namespace ascsim::check
