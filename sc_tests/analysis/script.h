// Plays instructions with chosen times to an observer, with no chip behind them.
#pragma once

#include <gtest/gtest.h>

#include <deque>
#include <fstream>

#include "sc_tests/support/bench.h"

namespace ascsim::testing {

// A source file with these lines. Returns the id of the first; the others follow it.
inline isa::SourceId write_source(const std::vector<std::string>& lines) {
    const ::testing::TestInfo& test = *::testing::UnitTest::GetInstance()->current_test_info();
    const std::string path = ::testing::TempDir() + test.test_suite_name() + "." + test.name() + ".asc";
    std::ofstream file(path, std::ios::binary);
    for (std::uint32_t line = 1; line <= lines.size(); ++line) {
        file << lines[line - 1] << '\n';
        isa::intern_source(path, line);
    }
    return isa::intern_source(path, 1);
}

class Script {
public:
    const ChipSpec spec = small_spec({"scalar.start_cycles=10"});

    // `times` are those of issuing, starting and finishing.
    const isa::Ticket& ticket(const isa::Instruction& instruction, isa::SourceId source,
                              std::array<Cycle, 3> times = {}, std::uint32_t core = 1) {
        isa::Ticket& made = tickets_.emplace_back();
        made.instruction = instruction;
        made.definition = isa::find_definition(instruction.opcode);
        isa::describe(*made.definition, instruction, spec, made.description);
        made.issuer = {source, ++serials_, core};
        made.times = {times[0], times[0], times[1], times[2], times[2]};
        return made;
    }

    isa::SyncRecord record(const isa::Instruction& instruction, isa::SourceId source, Cycle requested = 0) {
        return record_of(instruction, {source, ++serials_, 1}, requested);
    }

    static isa::Block block_of(const isa::Launch& launch) {
        isa::Block block;
        block.launch = launch.number;
        return block;
    }

    // On core 1, from cycle 100 to 400: a load from 120 to 220, its flag, and a sum from 230 to 330 that waits for it.
    // Their lines are `first` and the three after it.
    void load_then_add(isa::Observer& observer, isa::SourceId first) {
        const isa::Ticket& load = ticket(copy(floats(Space::UB, 0), floats(Space::GM, 0), 256), first, {120, 120, 220});
        const isa::SyncRecord set = record(sync(isa::kSetFlag, Pipe::MTE2, Pipe::V), first + 1, 122);
        const isa::SyncRecord wait = record(sync(isa::kWaitFlag, Pipe::MTE2, Pipe::V), first + 2, 124);
        const isa::Ticket& add = ticket(increment(512, 0, 64), first + 3, {126, 230, 330});
        const isa::Launch launch{"Sum", {}, 1, 0, 400, 1};
        observer.launch_began(launch);
        observer.block_began(1, block_of(launch), 100);
        observer.issued(load);
        observer.sync_issued(set);
        observer.sync_issued(wait);
        observer.issued(add);
        observer.requested(load.issuer, Pipe::MTE2, 120);
        observer.requested(set.issuer, Pipe::MTE2, 122);
        observer.requested(wait.issuer, Pipe::V, 124);
        observer.requested(add.issuer, Pipe::V, 126);
        observer.started(load);
        observer.sync_passed(set, {122, 122});
        observer.sync_blocked(wait, 124);
        observer.finished(load);
        observer.sync_released(set, {220, 0});
        observer.sync_passed(wait, {124, 230, 0});
        observer.started(add);
        observer.finished(add);
        observer.block_ended(1, 330);
        observer.launch_ended(launch);
    }

private:
    std::deque<isa::Ticket> tickets_;
    std::uint64_t serials_ = 0;
};

}  // namespace ascsim::testing
