// Rule `uninitialized`: bytes that nobody wrote, or results of them, reach the scalar unit or the host.
// Bytes of UB's reserve that a call has overwritten count as such, and are reported under `capacity`.
//
// Reaching GM does no harm yet, since a workspace may have padding. The bytes keep their label there, for later
// launches and for the host's copies.
#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "models/check/data_flow.h"

namespace ascsim::check {

class Uninitialized : private FlowPolicy {
public:
    Uninitialized(const ChipSpec& spec, isa::FaultLog& faults);

    // `unwritten` includes what aclrtMalloc adds to the allocation.
    void allocated(isa::Interval bytes, isa::Interval unwritten);
    void freed(isa::Interval bytes);
    void host_wrote(isa::Interval bytes) { flow_.gm().assign(bytes, kClean); }
    void host_copied(isa::Interval from, isa::Interval to);
    void host_read(isa::Interval bytes, const isa::Issuer& issuer);

    void block_began(std::uint32_t core, const isa::Block& block);
    // The library call that is being issued overwrites the reserve on silicon.
    void scratch_claimed(const isa::Issuer& call) {
        cores_[call.core].claims.push_back(call);
        any_claims_ = true;
    }
    void issued(const isa::Ticket& ticket) {
        if (any_claims_) {
            number_claims(ticket);
        }
    }
    // These bytes of the core's UB count as never written again.
    void forget(std::uint32_t core, isa::Interval bytes);
    void micro_operations(const isa::Ticket& function, const isa::MicroTrace& trace) {
        flow_.micro_operations(function, trace);
    }
    void started(const isa::Ticket& ticket) {
        if (any_claims_) {
            apply_claims(ticket);
        }
    }
    void finished(const isa::Ticket& ticket, const isa::Memories* memories);
    // Reports wait for the end of the launch: a read that only ran too early is a race, and not this.
    void launch_ended(std::uint64_t launch, bool raced);
    // Judges the results that nobody has looked at.
    void run_ended();

    const ShadowMemory& gm() const { return flow_.gm(); }
    // For SIMT threads, whose bytes are followed lane by lane.
    DataFlow& flow() { return flow_; }
    FlowPolicy& policy() { return *this; }

private:
    // What a label stands for.
    struct Origin {
        enum class Kind : std::uint8_t {
            Unwritten,    // as the memory held them, or moved since
            Copied,       // the same, but a copy has put them into GM as if they were data
            Computed,     // results of such bytes
            Accumulated,  // the same, by an atomic write
            Overwritten,  // in the reserve
        };
        Kind kind = Kind::Unwritten;
        Space memory = Space::None;  // in which nobody wrote them
        Use use;
        Use store;  // the last that took them to GM
        std::uint64_t launch = 0;
        bool excused = false;  // its launch had a race
    };
    struct Allocation {
        enum class Labels : std::uint8_t { None, Unread, Read };

        std::uint64_t end = 0;
        std::uint64_t usable_end = 0;
        Labels labels = Labels::None;  // those that kernels have stored
    };
    struct CoreState {
        std::uint64_t launch = 0;
        std::vector<isa::Issuer> claims;  // each with the serial of its first vector instruction, once that is issued
    };

    bool is_cautious() const override { return false; }
    Label initial(Space space) const override;
    Label computed(const Use& use, Label label) override;
    void loaded(const Use& use, Label label, bool whole) override;
    Label stored(const Use& use, Label label, bool padding) override;

    Label label_of(Origin::Kind kind, Space memory, const Use& use);
    void number_claims(const isa::Ticket& ticket);
    void apply_claims(const isa::Ticket& ticket);
    void overwrite_scratch(const Use& call);
    std::map<std::uint64_t, Allocation>::iterator allocation_at(std::uint64_t address);
    void note_read(std::uint64_t address);
    void note_stored(std::uint64_t address, Label label);
    void collect_unread(std::uint64_t begin, const Allocation& allocation);
    isa::Fault explain(Label label, std::optional<isa::Fault::Note> end) const;
    void defer(std::uint64_t launch, isa::Fault fault);

    const ChipSpec& spec_;
    isa::FaultLog& faults_;
    DataFlow flow_;
    std::vector<CoreState> cores_;
    std::vector<Origin> origins_;  // by label
    std::map<std::tuple<isa::SourceId, Origin::Kind, Space>, Label> labels_;
    std::map<std::uint64_t, Allocation> allocations_;  // by beginning
    std::size_t unread_allocations_ = 0;
    std::vector<Label> unread_;  // in allocations that have been freed
    bool any_claims_ = false;
    bool sees_host_reads_ = false;
    std::vector<std::pair<std::uint64_t, isa::Fault>> pending_;  // with their launches
};

}  // namespace ascsim::check
