// A chip with a unit or a memory of the user's own.
#define SC_INCLUDE_DYNAMIC_PROCESSES
#include <gtest/gtest.h>
#include <tlm_utils/simple_target_socket.h>

#include <cstring>
#include <set>

#include "models/isa/families/scalar.h"
#include "models/isa/families/vector_function.h"
#include "models/memory/base_protocol_adapter.h"
#include "sc_tests/support/bench.h"

namespace ascsim::testing {
namespace {

using Payload = tlm::tlm_generic_payload;

// Finishes each instruction after ten cycles, and moves no byte.
struct IdleUnit : core::Unit, core::CommandTarget, memory::Initiator {
    IdleUnit(const sc_core::sc_module_name& name, Takes taken, const memory::Clock& chip_clock, int& counter)
        : Unit(name, taken), clock(chip_clock), count(counter) {
        commands.bind(*this);
        memory.bind(*this);
    }
    tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& /*phase*/,
                                       sc_core::sc_time& /*delay*/) override {
        ++count;
        sc_core::sc_spawn([this, &payload] {
            wait(clock.duration(10));
            core::respond(commands, core::Command::of(payload), tlm::BEGIN_RESP);
        });
        return tlm::TLM_ACCEPTED;
    }

    const memory::Clock& clock;
    int& count;
};

// Knows only b_transport and debug transport.
struct Ram : sc_core::sc_module {
    explicit Ram(const sc_core::sc_module_name& name) : sc_module(name) {
        in.register_b_transport(this, &Ram::b_transport);
        in.register_transport_dbg(this, &Ram::move);
    }
    unsigned move(Payload& payload) {
        void* own = &words[payload.get_address() / 4];
        void* data = payload.get_data_ptr();
        std::memcpy(payload.is_write() ? own : data, payload.is_write() ? data : own, payload.get_data_length());
        return payload.get_data_length();
    }
    void b_transport(Payload& payload, sc_core::sc_time& /*delay*/) {
        for (std::uint64_t at = 0; at < payload.get_data_length(); at += 1024) {
            (payload.is_write() ? written : read).insert(payload.get_address() + at);
        }
        move(payload);
        payload.set_response_status(refuses ? tlm::TLM_GENERIC_ERROR_RESPONSE : tlm::TLM_OK_RESPONSE);
    }

    tlm_utils::simple_target_socket<Ram> in{"in"};
    std::vector<float> words = std::vector<float>(1 << 18);
    std::multiset<std::uint64_t> read, written;  // the lines that took time
    bool refuses = false;
};

struct OwnParts {
    explicit OwnParts(Pipe own = Pipe::None, core::Unit::Takes taken = core::Unit::Takes::PlainInstructions)
        : chip("chip", environment, [=](const core::UnitSlot& slot) -> std::unique_ptr<core::Unit> {
              return slot.pipe == own ? std::make_unique<IdleUnit>(slot.name, taken, environment.clock, own_count)
                                      : core::make_model_unit(slot);
          }) {
        chip.gm().bind(adapter.in);
        adapter.out.bind(ram.in);
    }

    // Returns whether the block ended.
    bool run(const std::function<void(core::Scalar&)>& body) {
        bool ended = false;
        sc_core::sc_start(sc_core::SC_ZERO_TIME);
        chip.cores()[1]->start_block(
            {0, 1, 0, 1, 1, 0, CoreKind::Vector}, 0, [&] { body(*core::Scalar::current()); }, [&] { ended = true; });
        sc_core::sc_start();
        return ended;
    }

    core::Environment environment{
        small_spec({"hbm.size_bytes=1MiB", "l2.size_bytes=4096", "l2.ways=4", "l2.line_bytes=1024"}, "atlas-350")};
    int own_count = 0;
    chip::Chip chip;
    memory::BaseProtocolAdapter<> adapter{"adapter", environment.spec};
    Ram ram{"ram"};
};

TEST(OwnUnit, AnAtomicCopyGoesToOurUnitAndKeepsItsPlace) {
    OwnParts parts(Pipe::MTE3);
    parts.ram.words[0] = 5;
    ASSERT_TRUE(parts.run([](core::Scalar& scalar) {
        scalar.issue(increment(0, 0, 64));
        scalar.issue(sync(isa::kBarrierAll, Pipe::S));
        for (const isa::AtomicOp op : {isa::AtomicOp::None, isa::AtomicOp::Add, isa::AtomicOp::None}) {
            scalar.mode() = {op, DataType::Float};
            scalar.issue(copy(floats(Space::GM, 0), floats(Space::UB, 0), 32));
        }
    }));
    EXPECT_EQ(parts.own_count, 2);
    EXPECT_EQ(parts.ram.words[0], 6);
}

bool runs_function(OwnParts& parts) {
    bool ran = false;
    parts.run([&](core::Scalar& scalar) {
        scalar.issue(isa::make_instruction(isa::kVectorFunction, isa::VectorFunctionParams{}),
                     [&](isa::FunctionRun& /*run*/) { ran = true; });
    });
    return ran;
}

TEST(OwnUnit, AVectorFunctionGoesToOurUnit) {
    OwnParts parts(Pipe::V);
    EXPECT_TRUE(runs_function(parts));
    EXPECT_FALSE(parts.environment.faults.has_errors());
}

TEST(OwnUnit, TakingAVectorFunctionWithoutRunningItIsAnError) {
    OwnParts parts(Pipe::V, core::Unit::Takes::AllInstructions);
    EXPECT_FALSE(runs_function(parts));
    EXPECT_TRUE(parts.environment.faults.has_errors());
}

TEST(OwnMemory, SeesFillsAndWriteBacksAtTheirTrueAddresses) {
    OwnParts parts;
    // Four lines fill L2, and four others push them out.
    const auto rows = [](const isa::Operand& to, const isa::Operand& from) {
        const std::int64_t gap = 4096 / 32 - 16;
        const bool out = to.space == Space::GM;
        return isa::make_instruction(isa::kCopyBlocks, isa::CopyParams{16, out ? 0 : gap, out ? gap : 0, 0, 4}, to,
                                     from);
    };
    ASSERT_TRUE(parts.run([&](core::Scalar& scalar) {
        scalar.issue(rows(floats(Space::GM, 0), floats(Space::UB, 0)));
        scalar.issue(sync(isa::kBarrierAll, Pipe::S));
        scalar.issue(rows(floats(Space::UB, 0), floats(Space::GM, 65536)));
    }));
    EXPECT_EQ(parts.ram.written, (std::multiset<std::uint64_t>{0, 4096, 8192, 12288}));
    EXPECT_EQ(parts.ram.read, (std::multiset<std::uint64_t>{65536, 69632, 73728, 77824}));
}

TEST(OwnMemory, AFillThatItRefusesIsAnError) {
    OwnParts parts;
    parts.ram.refuses = true;
    parts.run([](core::Scalar& scalar) { scalar.issue(copy(floats(Space::UB, 0), floats(Space::GM, 0), 32)); });
    EXPECT_TRUE(parts.environment.faults.has_errors());
}

void poll_first_word(core::Scalar& scalar) {
    for (float value = 0; value == 0; scalar.poll()) {
        scalar.access(isa::kUncachedLoad, floats(Space::GM, 0), &value, sizeof value);
    }
}

TEST(OwnMemory, APollEndsWhenAnotherInitiatorWritesTheWord) {
    OwnParts parts;
    sc_core::sc_spawn([&] {
        sc_core::wait(3, sc_core::SC_MS);
        parts.ram.words[0] = 1;
    });
    EXPECT_TRUE(parts.run(poll_first_word));
}

TEST(OwnMemory, HopelessPollingStillRunsTheSimulationDry) {
    OwnParts parts;
    EXPECT_FALSE(parts.run(poll_first_word));
}

}  // namespace
}  // namespace ascsim::testing
