// When a warp's access is done. Warps share one load/store path, and take it in the order in which they ask.
//
// UB       lanes queue on a sub-bank, unless they share its word; atomics go one lane at a time
// GM       lanes merge by line; a load that misses the data cache, and every store, crosses a link to L2
// Atomics  in GM hold their line in L2, once for each lane, or for each turn if nothing reads their result
#pragma once

#include "models/core/operand_port.h"
#include "models/core/vector/simt/data_cache.h"
#include "models/isa/simt_run.h"

namespace ascsim::core {

class AccessTiming final : public isa::CachedLines {
public:
    AccessTiming(const ChipSpec& spec, OperandPort& port);

    struct Times {
        double accepted = 0;  // the warp may go on
        double done = 0;
    };

    void begin(const isa::Ticket& ticket, std::uint64_t cache_bytes);
    // Fills in the event's turns and lost cycles.
    Times time(isa::WarpEvent& access, double issued);
    void drop_line(std::uint64_t address);
    void drop_lines() { cache_.clear(); }

    Cycle fetched_at(std::uint64_t address) override;
    double ub_cycles() const { return ub_cycles_; }

private:
    Times time_ub(isa::WarpEvent& access, double start);
    Times time_load(isa::WarpEvent& access, double start);
    Times time_store(isa::WarpEvent& access, double start);
    Times time_atomic(isa::WarpEvent& access, double start);
    std::uint32_t count_bank_turns(const isa::WarpEvent& access) const;
    void find_lines(const isa::WarpEvent& access);
    void weigh_lines(isa::WarpEvent& access, double cycles) const;
    void request(std::uint64_t line);
    double send_requests(isa::AccessKind kind, double when, Cycle hold = 0);

    const ChipSpec::Simt spec_;
    const std::uint64_t sub_banks_;
    const unsigned line_shift_;
    const std::uint64_t gm_bytes_;
    OperandPort& port_;
    const isa::Ticket* ticket_ = nullptr;
    DataCache cache_;
    std::vector<std::uint64_t> lines_;  // of the access
    std::vector<isa::Interval> requests_;
    std::vector<DataCache::Line*> filling_;
    double path_free_ = 0;
    double fill_free_ = 0;
    double store_free_ = 0;
    double ub_cycles_ = 0;
    // The line of the last atomic without a result, and when the core may send the next there.
    std::uint64_t reduced_line_ = 0;
    double reduce_free_ = 0;
};

}  // namespace ascsim::core
