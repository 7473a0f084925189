// Reads that race with a write, or that leave their tensor. Hardware often reads more than a kernel needs, so such a
// read is an error only if its value reaches GM or the scalar unit, and else a warning.
#pragma once

#include <map>
#include <tuple>

#include "models/check/data_flow.h"

namespace ascsim::check {

class SuspectReads : private FlowPolicy {
public:
    struct Reach {
        bool gm = false;
        bool scalar = false;
    };

    SuspectReads(const ChipSpec& spec, isa::FaultLog& faults);

    // The label for reads that break a rule at one line, against one other line. explain() gives their fault. If
    // `judged_by_caller`, they are only followed.
    template <typename Explain>
    Label label_for(std::uint64_t launch, isa::Rule rule, isa::SourceId reader, isa::SourceId other,
                    bool judged_by_caller, Explain&& explain) {
        const auto [entry, added] = labels_.try_emplace({launch, rule, reader, other, judged_by_caller});
        if (added) {
            entry->second = add_suspect(explain(), judged_by_caller);
        }
        return entry->second;
    }
    // `reader` took suspect values from these bytes. It is the instruction that is finishing, or an earlier one.
    void add_read(Label label, const isa::Issuer& reader, Space space, const isa::Region& bytes);
    Reach reach_of(Label label) const { return suspects_[label].reach; }

    void block_began(std::uint32_t core) { flow_.block_began(core); }
    void micro_operations(const isa::Ticket& function, const isa::MicroTrace& trace) {
        if (!labels_.empty()) {
            flow_.micro_operations(function, trace);
        }
    }
    void finished(const isa::Ticket& ticket, const isa::Memories* memories);
    // Returns whether a racing value has got anywhere.
    bool launch_ended(std::uint64_t launch);

    // The end of a warning's message.
    static constexpr const char* kUnused = "; but the value reaches neither GM nor the scalar unit";

private:
    struct Suspect {
        isa::Fault fault;
        bool judged_by_caller = false;
        bool settled = false;  // reported or silenced, so that more reads need not be followed
        Reach reach;
        std::uint64_t last_reader = 0;
    };
    struct Read {
        Label label;
        isa::Issuer reader;
        Space space;
        isa::Region bytes;
    };
    // A finished instruction. A write may show only later that it has raced.
    struct Past {
        isa::Instruction instruction;
        const isa::Definition* definition = nullptr;
        isa::Issuer issuer;
        std::vector<isa::Access> accesses;  // only if execution has added some
    };
    using Reads = std::vector<Read>::const_iterator;

    bool is_cautious() const override { return true; }
    void loaded(const Use& /*use*/, Label label, bool /*whole*/) override { reached(label, {false, true}); }
    Label stored(const Use& /*use*/, Label label, bool /*padding*/) override {
        reached(label, {true, false});
        return kClean;
    }

    Label add_suspect(isa::Fault fault, bool judged_by_caller);
    void reached(Label label, Reach reach);
    void remember(const isa::Ticket& ticket);
    const isa::Ticket& recall(const Past& past);
    void follow_reader(const isa::Ticket& reader, const isa::Memories* memories, Reads first, Reads end);
    void replay(Reads first, Reads end);

    const ChipSpec& spec_;
    isa::FaultLog& faults_;
    DataFlow flow_;
    DataFlow replay_;                   // follows new reads alone, up to the present
    std::vector<Suspect> suspects_{1};  // by label
    std::vector<Label> spare_labels_;
    std::map<std::tuple<std::uint64_t, isa::Rule, isa::SourceId, isa::SourceId, bool>, Label> labels_;
    std::vector<Read> new_reads_;
    std::vector<Past> past_;  // a ring
    std::uint64_t remembered_ = 0;
    isa::Ticket recalled_;
};

}  // namespace ascsim::check
