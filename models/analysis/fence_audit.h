// Finds out which pairs of accesses each LocalMemBar has to order.
// Memory is judged by register-sized pages, so any doubt counts as a need.
#pragma once

#include <map>

#include "models/analysis/figures.h"
#include "models/isa/micro_trace.h"

namespace ascsim::analysis {

class FenceAudit {
public:
    explicit FenceAudit(const ChipSpec& spec);

    void launch_began();
    // The audit ends once a fair sample has shown no suspect.
    void micro_operations(const isa::Ticket& function, const isa::MicroTrace& trace) {
        if (active_) {
            trace.for_each([&](const isa::MicroEvent& event) { active_ ? visit(function, event) : void(); });
        }
    }
    std::vector<FenceVerdict> suspects() const;

private:
    using Position = std::uint64_t;
    template <typename T>
    using PerClass = std::array<T, isa::kAccessClasses>;

    struct Line {
        isa::SourceId function = 0;
        unsigned covers = 0;  // bit earlier * kAccessClasses + later
        unsigned needed = 0;
        bool exempt = false;
        Cycle held = 0;
        PerClass<Cycle> beyond{};   // how much longer it waits than it would for this class alone
        PerClass<Cycle> delayed{};  // how long it holds accesses of this class back
    };
    struct Fence {
        Position position = 0;
        Line* line = nullptr;
        Cycle opens = 0;
        Cycle held = 0;
    };
    // Of the last 64 micro-operations up to `newest`, the loads that a register's value comes from.
    struct Origins {
        Position newest = 0;
        std::uint64_t bits = 0;

        void include(const Origins& other);
        bool has(Position load) const;
    };
    struct Page {
        PerClass<Position> last{};
        bool loaded_twice = false;  // since the last store
    };
    // The function that a core is running. Positions before `begin` belong to earlier ones.
    struct Function {
        std::uint64_t serial = 0;
        Position begin = 0;
        Position position = 0;
        Cycle last_opening = 0;
        PerClass<Cycle> done{};
        PerClass<PerClass<Fence>> latest{};  // by earlier and later class
        PerClass<Fence> holding{};
        std::vector<Origins> registers;
        std::vector<Page> pages;
    };

    void visit(const isa::Ticket& ticket, const isa::MicroEvent& event);
    void visit_fence(Function& function, const isa::Ticket& ticket, const isa::MicroEvent& event);
    void visit_page(Function& function, Page& page, isa::AccessClass kind, const Origins& origins);

    const ChipSpec& spec_;
    std::vector<Function> functions_;
    std::map<isa::SourceId, Line> lines_;
    std::uint64_t seen_ = 0;
    bool active_ = false;
};

}  // namespace ascsim::analysis
