// Rule `race`: the verdict on two unordered accesses to the same bytes. The race finders bring them here.
#pragma once

#include <set>

#include "models/check/polls.h"
#include "models/check/suspect_reads.h"
#include "models/check/touch.h"

namespace ascsim::check {

struct Conflict {
    Stamp earlier;
    Stamp later;  // in simulated time
    Space space = Space::None;
    isa::Interval bytes;
    bool refills = false;     // the later one writes what its run has written before
    bool flag_sized = false;  // both are small, and in a memory that cores share
    // An access to the same bytes that lies between the two in the program, and races with the second of them too. The
    // missing flag belongs there, so a report names it.
    std::optional<Stamp> between;

    bool between_cores() const { return earlier.run != later.run; }
    // Null if both write.
    const Stamp* reader() const { return !earlier.writes() ? &earlier : !later.writes() ? &later : nullptr; }
    const Stamp& writer() const { return earlier.writes() ? earlier : later; }
};

class Conflicts {
public:
    // `unwritten_gm` labels the bytes whose value on silicon is not the simulated one.
    Conflicts(const ChipSpec& spec, isa::FaultLog& faults, SuspectReads& suspects, const Polls& polls,
              const ShadowMemory& unwritten_gm)
        : spec_(spec), faults_(faults), suspects_(suspects), polls_(polls), unwritten_gm_(unwritten_gm) {}

    // The order of the two matters. `written` holds the bytes of the write.
    void add(const Conflict& conflict, const isa::Region& written);
    // With these inputs it does not, since the write changes nothing.
    void add_harmless(const Conflict& conflict);
    // The later one is a write that is about to happen. Which of the two above it is shows at `write_finished`.
    void watch(const Conflict& conflict, const isa::Memories* memories);
    void write_finished();
    // Returns whether the launch had a race that may have changed a value.
    bool launch_ended(std::uint64_t launch);

    isa::Fault explain(const Conflict& conflict) const;

private:
    using Lines = std::tuple<std::uint64_t, isa::SourceId, isa::SourceId>;  // a launch, a reader and a writer

    // Races on a few bytes between cores wait for the end of the launch: the reader may turn out to be polling.
    struct FlagRace {
        Conflict conflict;
        std::uint64_t count = 0;
        bool harmless = true;
        Label label = kClean;  // if the reader is a copy
    };
    struct Watched {
        Conflict conflict;
        const std::uint8_t* memory;
        std::size_t saved;  // an index into `saved_`
        bool unwritten;
    };

    FlagRace* flag_race(const Conflict& conflict);
    Label follow(const Conflict& conflict, const isa::Region& written, bool is_flag_race);
    isa::Fault explain_harmless(const Conflict& conflict) const;
    bool judge(const FlagRace& race);

    const ChipSpec& spec_;
    isa::FaultLog& faults_;
    SuspectReads& suspects_;
    const Polls& polls_;
    const ShadowMemory& unwritten_gm_;
    std::map<Lines, FlagRace> flag_races_;
    std::set<isa::SourceId> saw_writes_;  // the lines that have read a flag after another core wrote it
    std::map<Lines, std::pair<isa::Fault, std::uint64_t>> harmless_;  // with the serial that was last counted
    const isa::Memories* memories_ = nullptr;                         // of the write that is watched
    std::vector<Watched> watched_;
    std::vector<std::uint8_t> saved_;
    std::set<std::uint64_t> raced_launches_;
};

}  // namespace ascsim::check
