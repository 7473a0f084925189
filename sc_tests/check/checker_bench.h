// Shows the checker instructions one at a time, with no simulation: only their synchronisation orders them.
#pragma once

#include <gtest/gtest.h>

#include <cstring>

#include "models/check/checker.h"
#include "models/execute/execute.h"
#include "models/isa/families/scalar.h"
#include "sc_tests/support/instructions.h"

namespace ascsim::testing {

using Findings = std::vector<std::string>;

// Cores of small_spec(): two vector cores of different groups, and a cube core.
constexpr std::uint32_t kFirst = 1, kSecond = 4, kCube = 0;

// The bytes of every memory of one core.
class Memories final : public isa::Memories {
public:
    static constexpr std::uint64_t kGmBytes = 1U << 17U;

    explicit Memories(const ChipSpec& spec) {
        for (std::size_t space = 0; space < kSpaces; ++space) {
            bytes_[space].resize(space == index_of(Space::GM) ? kGmBytes : spec.size_of(static_cast<Space>(space)));
            bases[space] = reinterpret_cast<std::uintptr_t>(bytes_[space].data());
        }
    }
    Memories(const Memories&) = delete;

    std::uint8_t* at(Space space, std::uint64_t address) const {
        return reinterpret_cast<std::uint8_t*>(bases[index_of(space)] + address);
    }

    std::uintptr_t look_at(Space space) const override { return bases[index_of(space)]; }

    execute::Bases bases{};

private:
    std::array<std::vector<std::uint8_t>, kSpaces> bytes_;
};

inline isa::Ticket ticket_of(const isa::Instruction& instruction, const ChipSpec& spec) {
    isa::Ticket ticket;
    ticket.instruction = instruction;
    ticket.definition = isa::find_definition(instruction.opcode);
    isa::describe(*ticket.definition, instruction, spec, ticket.description);
    return ticket;
}

inline isa::Instruction fill(std::uint64_t address, std::uint64_t count, std::uint32_t bits = 0x3f800000) {
    return isa::make_instruction(isa::kDuplicate, isa::VectorParams{{count, 0}, bits, {32}, {256}, 0, true},
                                 floats(Space::UB, address));
}

inline isa::Instruction scalar(isa::Opcode opcode, Space space, std::uint64_t address) {
    return isa::make_instruction(opcode, isa::ScalarParams{4}, floats(space, address));
}

inline isa::Instruction atomic(isa::Instruction instruction) {
    instruction.mode = {isa::AtomicOp::Add, DataType::Float};
    return instruction;
}

class CheckerBench {
public:
    // Two allocations of 4 KiB that the host has filled with zeros, and one that it has not.
    static constexpr std::uint64_t kIn = 0x1000, kOut = 0x3000, kFresh = 0x5000, kBytes = 0x1000;

    explicit CheckerBench(const char* product = "atlas-a2", bool has_data = true)
        : spec(spec_of(product)), checker(spec, log, has_data), gm_(spec) {
        log.keep_going = true;
        for (const std::uint64_t address : {kIn, kOut, kFresh}) {
            checker.gm_allocated({address, address + kBytes});
            checker.host_wrote({address, address + (address == kFresh ? 0 : kBytes)});
        }
        begin_launch();
    }

    // Runs an instruction as if from a line of a file.
    void run(std::uint32_t core, const isa::Instruction& instruction, std::uint32_t line = 0) {
        if (isa::is_sync(instruction.opcode)) {
            return synchronise(core, instruction, line);
        }
        isa::Ticket ticket = start(core, instruction, line);
        if (ticket.definition->engine != isa::Engine::Scalar) {
            Memories& local = memories_.try_emplace(core, spec).first->second;
            local.bases[index_of(Space::GM)] = gm_.bases[index_of(Space::GM)];
            checker.executing(ticket, local);
            execute::Context context(spec, local.bases, ticket.instruction, ticket.description);
            execute::run(context);
        }
        checker.finished(ticket);
    }
    // The same, after all that the core has done.
    void then(std::uint32_t core, const isa::Instruction& instruction, std::uint32_t line = 0) {
        run(core, sync(isa::kBarrierAll, Pipe::S));
        run(core, instruction, line);
    }
    isa::Ticket start(std::uint32_t core, const isa::Instruction& instruction, std::uint32_t line = 0) {
        isa::Ticket ticket = ticket_of(instruction, spec);
        EXPECT_FALSE(ticket.description.refused()) << ticket.description.findings.front().message;
        ticket.issuer = issuer(core, line);
        ticket.issuer.serial = ++serials_;
        ticket.site = site;
        checker.issued(ticket);
        checker.started(ticket);
        return ticket;
    }

    // A cross-core set after all that the core has done, and a wait for it.
    isa::SyncPoint signal(std::uint32_t core, std::uint32_t line = 0) {
        run(core, sync(isa::kBarrierAll, Pipe::S));
        synchronise(core, sync(isa::kCrossCoreSet, Pipe::MTE3), line, points_);
        return points_++;
    }
    void await(std::uint32_t core, isa::SyncPoint point) {
        synchronise(core, sync(isa::kCrossCoreWait, Pipe::S), 0, point);
    }

    isa::Issuer issuer(std::uint32_t core, std::uint32_t line) const {
        return {isa::intern_source("test.asc", line), 0, core, core / 3};
    }
    void host_read(std::uint64_t address, std::uint64_t bytes = kBytes) {
        checker.host_read({address, address + bytes}, {0, 0, isa::kHost});
    }

    void end_launch() {
        for (std::uint32_t core = 0; core < spec.core_count(); ++core) {
            checker.block_ended(core, 0);
        }
        checker.launch_ended(launch_);
    }
    const isa::Launch& launch() const { return launch_; }
    void begin_launch() {
        ++launch_.number;
        checker.launch_began(launch_);
        isa::Block block;
        block.launch = launch_.number;
        for (std::uint32_t core = 0; core < spec.core_count(); ++core) {
            checker.block_began(core, block, 0);
        }
    }

    // Such as "race error 12".
    Findings findings() const {
        Findings all;
        for (const isa::Fault& fault : log.faults()) {
            all.push_back(std::string(name_of(fault.rule)) +
                          (fault.severity == isa::Severity::Error ? " error " : " warning ") +
                          std::to_string(isa::source_line(fault.issuer.source).line));
        }
        return all;
    }
    Findings finish() {
        end_launch();
        return findings();
    }

    const ChipSpec& spec;
    isa::FaultLog log;
    check::Checker checker;
    const AscsimSite* site = nullptr;  // of the next instructions

    static const ChipSpec& spec_of(const char* product) {
        static std::map<std::string, ChipSpec> specs;
        return specs.count(product) != 0 ? specs.at(product) : specs[product] = small_spec({}, product);
    }

private:
    void synchronise(std::uint32_t core, const isa::Instruction& instruction, std::uint32_t line,
                     isa::SyncPoint point = isa::kNoPoint) {
        isa::SyncRecord record = record_of(instruction, issuer(core, line));
        record.issuer.serial = ++serials_;
        record.site = site;
        const bool signals = isa::is_signal(record.opcode);
        checker.sync_issued(record);
        checker.sync_passed(record, {0, 0, signals ? isa::kNoPoint : point});
        if (signals) {
            checker.sync_released(record, {0, point});
        }
    }

    Memories gm_;
    std::map<std::uint32_t, Memories> memories_;
    isa::Launch launch_;
    std::uint64_t serials_ = 0;
    isa::SyncPoint points_ = 0;
};

constexpr std::uint64_t kIn = CheckerBench::kIn, kOut = CheckerBench::kOut, kFresh = CheckerBench::kFresh;

inline isa::Instruction copy_in(std::uint64_t to, std::uint64_t from, std::uint64_t bytes) {
    return isa::make_instruction(isa::kCopyPad, isa::CopyParams{bytes}, floats(Space::UB, to), floats(Space::GM, from));
}

inline isa::Instruction copy_out(std::uint64_t to, std::uint64_t from, std::uint64_t bytes) {
    return isa::make_instruction(isa::kCopyPad, isa::CopyParams{bytes}, floats(Space::GM, to), floats(Space::UB, from));
}

}  // namespace ascsim::testing
