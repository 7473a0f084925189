// --profile: counters per block, and time per source line, as CSV files.
#pragma once

#include "models/analysis/pipe_states.h"
#include "models/output/profile_folder.h"

namespace ascsim::output {

// Follows one launch at a time.
class Profile final : public analysis::PipeStates<Profile> {
public:
    Profile(const ChipSpec& spec, ProfileFolder& folder) : PipeStates(spec), folder_(folder) {}

    void launch_began(const isa::Launch& launch) override;
    void launch_ended(const isa::Launch& launch) override;
    void block_began(std::uint32_t core, const isa::Block& block, Cycle now) override;
    void block_ended(std::uint32_t core, Cycle now) override;
    void requested(const isa::Issuer& issuer, Pipe pipe, Cycle cycle) override;
    void finished(const isa::Ticket& ticket) override;
    void sync_passed(const isa::SyncRecord& sync, const isa::Passage& passage) override;
    void sync_released(const isa::SyncRecord& signal, const isa::Release& release) override;
    void gm_traffic(const isa::GmTraffic& traffic) override;
    void marked(const isa::Issuer& issuer, const isa::Mark& mark, Cycle now) override;

private:
    friend PipeStates;

    // Calls that may overlap: their number, their total time, and the time in which any of them runs.
    class Calls {
    public:
        void add(isa::Interval time, bool counts);
        std::string cells(const ChipSpec& spec) const;
        Cycle cycles() const { return cycles_; }

    private:
        std::uint64_t count_ = 0;
        Cycle cycles_ = 0;
        Cycle covered_ = 0;
        Cycle settled_until_ = 0;
        std::vector<isa::Interval> recent_;  // disjoint, in order
    };
    using Lines = std::map<isa::SourceId, Calls>;
    struct CoreState {
        BlockCounters counters;
        // The times that the counters cover, in order: the whole block, unless the kernel marks parts of it.
        std::vector<isa::Interval> windows;
        bool marked = false;
        Pipe last_issued = Pipe::S;
        Lines lines;
        std::map<std::tuple<isa::SourceId, Pipe, std::string_view>, Calls> instructions;

        Cycle counted(isa::Interval time) const;
        bool counts(Cycle moment) const { return counted({std::max<Cycle>(moment, 1) - 1, moment}) != 0; }
    };

    void span(const analysis::Span& span);
    void add_call(const isa::SyncRecord& sync, Cycle begin, Cycle end);
    void add_call(const analysis::Span& span, const char* name, bool counts);
    void close_block(std::uint32_t core, Cycle now);
    std::string line_table(const Lines& lines) const;
    void add_core_tables(std::uint32_t core, Tables& tables) const;

    ProfileFolder& folder_;
    std::vector<CoreState> cores_;
    std::vector<BlockCounters> blocks_;
    Lines lines_;
};

}  // namespace ascsim::output
