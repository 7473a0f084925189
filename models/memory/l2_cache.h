// The shared, coherent L2: write-back, least recently used. It keeps tags only; the bytes stay in the memory behind it.
#pragma once

#include <cstdlib>
#include <memory>

#include "models/isa/observers.h"
#include "models/memory/channel.h"
#include "models/memory/clock.h"
#include "models/memory/page_table.h"
#include "models/memory/protocol.h"

namespace ascsim::memory {

class L2Cache : public sc_core::sc_module, public Target, public Initiator {
public:
    TargetSocket in{"in"};
    InitiatorSocket out{"out"};

    L2Cache(const sc_core::sc_module_name& name, const ChipSpec& spec, const Clock& clock,
            const isa::Observers& observers);

    // Both take no time, and neither writes a dirty line back.
    void empty();
    // Brings lines in for as long as their sets have room.
    void preload(isa::Interval bytes);
    bool is_prompt() override { return out.size() != 0 && memory::is_prompt(out[0]); }

private:
    // The line's number / sets. Its type lets wmemchr search all ways of a set at once.
    using Tag = wchar_t;
    static_assert(sizeof(Tag) == 4);

    static constexpr std::uint32_t kNowhere = UINT32_MAX;

    struct Line {
        Cycle ready;        // when its fill arrives
        std::uint64_t use;  // twice the number of its last one, plus 1 if it is dirty
    };
    // Lines that lie `step` lines apart, with the same bytes in each.
    struct Range {
        isa::Interval first;  // within one line
        std::uint64_t count;
        std::uint64_t step;
    };
    struct Turn {
        std::uint64_t line = 0;
        double free_at = 0;
        double shared_at = 0;  // until then only `core` may use the line
        std::uint32_t core = 0;
        std::uint32_t place = kNowhere;  // in lines_; it spares the search of a line that is used again soon
    };
    struct Home {
        std::uint64_t set;
        Tag tag;
    };
    // As many lines as there are sets, which they take in turn.
    struct Round {
        std::uint64_t first_line = 0;
        std::uint64_t first_set = 0;
        Tag tag = 0;
    };
    struct Lookup {
        isa::GmTraffic traffic;
        Cycle last_turn = 0;
        std::vector<Line*> filling;
        std::vector<isa::Interval> reads, writes;  // of the memory behind
        Transaction access;
    };
    template <typename T>
    using Zeroed = std::unique_ptr<T[], decltype(&std::free)>;

    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;
    bool get_direct_mem_ptr(tlm::tlm_generic_payload& payload, tlm::tlm_dmi& dmi) override {
        return out->get_direct_mem_ptr(payload, dmi);
    }
    unsigned transport_dbg(tlm::tlm_generic_payload& payload) override { return out->transport_dbg(payload); }
    void invalidate_direct_mem_ptr(sc_dt::uint64 begin, sc_dt::uint64 end) override;

    std::uint32_t place_of(std::uint64_t set, std::uint64_t way) const;
    std::uint64_t way_of(Home home) const;
    Home locate(std::uint64_t line);
    void add_run(isa::Interval run);
    void cut_into_ranges(const Burst::Request& request, isa::GmTraffic& traffic);
    void prefetch_lines();
    std::uint64_t evict(std::uint64_t set, Lookup& lookup);
    std::uint32_t find_or_bring_in(isa::Interval bytes, bool bypass, Lookup& lookup);
    void look_up(bool bypass, Cycle hold, Lookup& lookup);
    Cycle reach_memory(bool writes, Lookup& lookup, tlm::tlm_generic_payload& cause);

    const ChipSpec::L2 spec_;  // in the cores' cycles
    PageTable pages_;
    const std::uint64_t memory_bytes_;
    const Clock& clock_;
    const isa::Observers& observers_;
    const std::uint64_t sets_;
    const unsigned line_shift_;
    Channel channel_;
    Round round_;                        // of the line that was located last
    std::vector<std::uint16_t> filled_;  // by set: how many ways, from the first
    Zeroed<Tag> tags_;
    Zeroed<Line> lines_;
    std::vector<Turn> turns_;    // of the lines used lately, direct-mapped
    std::vector<Range> ranges_;  // of the burst that is being looked up
    std::uint64_t uses_ = 0;
    std::vector<std::unique_ptr<Lookup>> pool_;  // a foreign memory may wait, so several can be under way
};

}  // namespace ascsim::memory
