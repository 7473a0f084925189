// Follows labelled bytes through the registers of one core's vector functions.
#pragma once

#include <array>

#include "models/check/flow_policy.h"
#include "models/isa/micro_trace.h"

namespace ascsim::check {

class RegisterFlow {
public:
    explicit RegisterFlow(FlowPolicy& policy) : policy_(policy), cautious_(policy.is_cautious()) {}

    bool is_in(const isa::Issuer& function) const { return function.serial == function_.serial; }
    void begin(const isa::Issuer& function, ShadowMemory& ub);
    void follow(const isa::MicroTrace& trace);

private:
    // A mask has a bit per byte of a register, so it takes the same form.
    using Labels = std::array<Label, isa::kRegisterBytes>;
    // As a load or a store lays them out in UB.
    using Moved = std::array<Label, 2 * isa::kRegisterBytes>;

    const Labels& at(isa::RegisterId id) const;
    bool has_labels(isa::RegisterId id) const { return id < labelled_.size() && labelled_[id] != 0; }
    bool reads_labels(const isa::MicroRecord& record) const;
    void set(isa::RegisterId id, const Labels& labels);
    void clear(isa::RegisterId id);
    Label computed(Label label);
    Label summary(isa::RegisterId id) const;

    void follow(const isa::MicroEvent& event);
    void load(const isa::MicroOp& operation);
    void store(const isa::MicroOp& operation);
    void store_unaligned(const isa::MicroOp& operation);
    Moved stored_labels(const isa::MicroRecord& record) const;
    Labels lanewise(const isa::MicroOp& operation);
    Labels reduced(const isa::MicroOp& operation);
    Labels rearranged(const isa::MicroOp& operation, unsigned result);

    FlowPolicy& policy_;
    const bool cautious_;
    isa::Issuer function_;
    ShadowMemory* ub_ = nullptr;
    const isa::MicroEvent* event_ = nullptr;  // the one being followed
    std::vector<Labels> registers_;
    std::vector<std::uint8_t> labelled_;  // per register; empty until one of this function has a label
    std::pair<Label, Label> last_computed_;
};

}  // namespace ascsim::check
