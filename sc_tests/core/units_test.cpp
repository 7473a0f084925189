// Each unit alone, between its two sockets. Delays come from the platform's values, and are probed to the cycle.
#include <gtest/gtest.h>

#include <numeric>

#include "models/isa/families/fixpipe.h"
#include "models/isa/families/mmad.h"
#include "models/isa/families/vector_function.h"
#include "models/numerics/lanewise.h"
#include "sc_tests/support/bench.h"

namespace ascsim::testing {
namespace {

// One memory with ample banks stands for every local space. GM answers each burst after a fixed time.
struct UnitBench : sc_core::sc_module, core::CommandInitiator, memory::Target {
    core::Environment environment;
    core::CommandInitiatorSocket out{"out"};
    memory::TargetSocket in{"in"};
    memory::BankedMemory memory;
    std::unique_ptr<core::Unit> unit;
    core::Command command;
    Cycle gm_cycles = 0;
    std::vector<isa::Region> bursts;
    Cycle ready = 0;
    std::optional<Cycle> done;

    UnitBench(const sc_core::sc_module_name& name, Pipe pipe, const std::vector<std::string>& settings,
              const char* product = "atlas-a2")
        : sc_module(name),
          environment(small_spec(settings, product)),
          memory("memory", {1U << 20U, 0, 32, 256, 1, 65536, 4096, 16, 32}, Space::L1, 0, environment.clock,
                 environment.observers),
          unit(core::make_model_unit({"unit", environment, 0, pipe})) {
        out.bind(*this);
        out.bind(unit->commands);
        in.bind(*this);
        unit->memory.bind(in);
    }
    tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override {
        if (phase == tlm::END_REQ) {
            ready = environment.clock.cycle_of(delay);
            return tlm::TLM_ACCEPTED;
        }
        done = environment.clock.now();
        return tlm::TLM_COMPLETED;
    }
    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override {
        if (!is_for_gm(payload)) {
            local().b_transport(payload, delay);
            return;
        }
        bursts.push_back(memory::burst_of(payload).request.region);
        delay += environment.clock.duration(gm_cycles);
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
    }

    bool get_direct_mem_ptr(tlm::tlm_generic_payload& payload, tlm::tlm_dmi& dmi) override {
        return !is_for_gm(payload) && local().get_direct_mem_ptr(payload, dmi);
    }
    static bool is_for_gm(const tlm::tlm_generic_payload& payload) {
        return memory::burst_of(payload).request.space == Space::GM;
    }
    memory::Target& local() { return memory; }

    float* floats_at(std::uint64_t address) { return reinterpret_cast<float*>(memory.storage().data() + address); }

    void offer(const isa::Instruction& instruction) {
        if (!sc_core::sc_start_of_simulation_invoked()) {
            sc_core::sc_start(sc_core::SC_ZERO_TIME);
        }
        done.reset();
        command.ticket.instruction = instruction;
        command.ticket.definition = isa::find_definition(instruction.opcode);
        isa::describe(*command.ticket.definition, instruction, environment.spec, command.ticket.description);
        ASSERT_FALSE(command.ticket.description.refused());
        tlm::tlm_phase phase = tlm::BEGIN_REQ;
        sc_core::sc_time delay(1, sc_core::SC_PS);
        out->nb_transport_fw(command.payload, phase, delay);
    }
    // Returns the cycles that it takes.
    Cycle run(const isa::Instruction& instruction) {
        const Cycle start = environment.clock.now();
        offer(instruction);
        sc_core::sc_start();
        return done.value_or(start) - start;
    }
    // The first float of the destination changes from -1 to `result` in cycle `finish`, and not a cycle before.
    void expect(const isa::Instruction& instruction, Cycle release, Cycle finish, float result) {
        float* first = floats_at(instruction.operands[0].address);
        *first = -1;
        offer(instruction);
        sc_core::sc_start(environment.clock.duration(finish));
        EXPECT_FALSE(done);
        EXPECT_EQ(*first, -1);
        sc_core::sc_start(environment.clock.duration(1));
        EXPECT_TRUE(done);
        EXPECT_EQ(*first, result);
        EXPECT_EQ(ready, release);
    }
    // As the other unit of the pair would, with flags that show `latency` cycles from now.
    void flip_unit_flags(bool full, const isa::Region& region, Cycle latency) {
        memory::Transaction access;
        access.prepare(full, Space::L0C, region, nullptr, 0,
                       memory::UnitFlags{memory::UnitFlags::Action::Flip, 0, latency - 1});
        sc_core::sc_time delay;
        unit->memory->b_transport(access.payload, delay);
    }
};

TEST(Mte, MovesAtThePathsWidth) {
    UnitBench bench("bench", Pipe::MTE1,
                    {"paths.l1_to_l0a.bytes_per_cycle=64", "paths.l1_to_l0a.startup_cycles=5",
                     "paths.l1_to_l0a.latency_cycles=30"});
    bench.expect(copy(floats(Space::L0A, 8192), floats(Space::L1, 0), 4096), 5 + 64, 5 + 64 + 30, 0);
}

std::vector<std::string> gm_path(const char* requests_in_flight) {
    return {"paths.ub_to_gm.bytes_per_cycle=64",
            "paths.ub_to_gm.startup_cycles=5",
            "paths.ub_to_gm.latency_cycles=10",
            "paths.ub_to_gm.segment_cycles=16",
            "dma.burst_bytes=2048",
            "dma.segment_bytes=512",
            "dma.unaligned_segment_bytes=128",
            requests_in_flight};
}

TEST(Mte, BurstsCoverTheBytesOfGmOnceAndInOrder) {
    UnitBench bench("bench", Pipe::MTE3, gm_path("dma.requests_in_flight=64"));
    bench.run(copy(floats(Space::GM, 4096), floats(Space::UB, 0), 9984));
    std::uint64_t next = 4096;
    for (const isa::Region& burst : bench.bursts) {
        EXPECT_EQ(burst.base(), next);
        EXPECT_LE(burst.bytes(), 2048U);
        next += burst.bytes();
    }
    EXPECT_EQ(next, 4096U + 9984);
}

TEST(Mte, AMisalignedRunIsCutIntoSmallerRequests) {
    UnitBench bench("bench", Pipe::MTE3, gm_path("dma.requests_in_flight=64"));
    EXPECT_EQ(bench.run(copy(floats(Space::GM, 0), floats(Space::UB, 0), 1024)), 5U + 2 * 16 + 10);
    EXPECT_EQ(bench.run(copy(floats(Space::GM, 32), floats(Space::UB, 0), 1024)), 5U + 9 * 16 + 10);
}

TEST(Mte, ASlowMemoryBoundsTheRateThroughTheRequestsInFlight) {
    UnitBench bench("bench", Pipe::MTE3, gm_path("dma.requests_in_flight=4"));
    bench.gm_cycles = 990;
    // 32 requests go in 8 rounds of 4, and each round takes the memory's time and the path's latency.
    EXPECT_NEAR(bench.run(copy(floats(Space::GM, 0), floats(Space::UB, 0), 16384)), 8 * 1000, 100);
}

TEST(Vector, TakesItsCyclesPerRepeat) {
    UnitBench bench("bench", Pipe::V,
                    {"vector.cycles_per_repeat.simple=3", "vector.startup_cycles=4", "vector.latency_cycles=17"});
    bench.expect(increment(8192, 0, 64 * 9 + 1), 4 + 30, 4 + 30 + 17, 1);
}

TEST(Vector, ARegisterBasedUnitSharesRepeatsAmongItsPortsAndRunsOneCallAtATime) {
    UnitBench bench("bench", Pipe::V,
                    {"vector.cycles_per_repeat.simple=6", "vector_function.execute_ports=2", "vector.startup_cycles=4",
                     "vector.latency_cycles=17"},
                    "atlas-350");
    bench.expect(increment(8192, 0, 640), 4 + 30 + 17, 4 + 30 + 17, 1);
}

isa::Instruction mmad(std::uint8_t unit_flag = 0) {
    isa::MmadParams params{32, 48, 16};
    params.unit_flag = unit_flag;
    return isa::make_instruction(isa::kMmad, params, floats(Space::L0C, 16384), floats(Space::L0A, 0),
                                 floats(Space::L0B, 0));
}

const std::vector<std::string> kCube{"cube.cycles_per_fractal.float32=2", "cube.startup_cycles=7",
                                     "cube.latency_cycles=40"};

TEST(Cube, TakesItsCyclesPerFractalPair) {
    UnitBench bench("bench", Pipe::M, kCube);
    bench.expect(mmad(), 7 + 2 * 3 * 2 * 2, 7 + 24 + 40, 0);
}

TEST(Cube, WaitsUntilItsLastResultHasBeenTakenOut) {
    UnitBench bench("bench", Pipe::M, kCube);
    EXPECT_EQ(bench.run(mmad(3)), 7U + 24 + 40);
    bench.offer(mmad(3));
    sc_core::sc_start();
    EXPECT_FALSE(bench.done);
    const Cycle taken = bench.environment.clock.now() + 500;
    bench.flip_unit_flags(false, {16384, 32 * 48 * 4}, 500);
    sc_core::sc_start();
    EXPECT_EQ(bench.done, taken + 7 + 24 + 40);
}

isa::Instruction fixpipe(std::uint8_t unit_flag = 0) {
    isa::FixpipeParams params{0, 0, 512, 16, 16, 16};
    params.layout = isa::FixpipeLayout::Nz;
    params.unit_flag = unit_flag;
    isa::Instruction instruction =
        isa::make_instruction(isa::kFixpipe, params, floats(Space::L1, 8192), floats(Space::L0C, 0));
    instruction.operands[0].type = DataType::Half;
    return instruction;
}

const std::vector<std::string> kFixPipe{"paths.l0c_to_l1.bytes_per_cycle=32", "paths.l0c_to_l1.startup_cycles=2",
                                        "paths.l0c_to_l1.latency_cycles=11"};

TEST(FixPipe, MovesAtThePathsWidth) {
    UnitBench bench("bench", Pipe::FIX, kFixPipe);
    bench.expect(fixpipe(), 2 + 16, 2 + 16 + 11, 0);
}

TEST(FixPipe, StartsWhenTheCubeHasFilledItsFirstBlock) {
    UnitBench bench("bench", Pipe::FIX, kFixPipe);
    bench.offer(fixpipe(3));
    sc_core::sc_start();
    EXPECT_FALSE(bench.done);
    bench.flip_unit_flags(true, {0, 1024}, 300);
    sc_core::sc_start();
    EXPECT_EQ(bench.done, 300U + 2 + 16 + 11);
    EXPECT_EQ(bench.command.ticket.stalls.unit_flag, 300U);
}

// Runs a function that loads a register from UB, multiplies it `count` times, and stores the last product.
// Each multiplication takes either the product before it, or the loaded value.
struct FunctionBench : UnitBench {
    explicit FunctionBench(const sc_core::sc_module_name& name)
        : UnitBench(name, Pipe::V,
                    {"vector_function.multiply_latency_cycles=11", "vector_function.forwarding_cycles=3",
                     "vector_function.execute_ports=2"},
                    "atlas-350") {}

    Cycle square(unsigned count, bool chained, std::int64_t to = 4096) {
        command.body = [=](isa::FunctionRun& function) {
            const auto emit = [&](isa::MicroCode code, std::uint8_t variant, isa::RegisterId result,
                                  isa::RegisterId source, std::int64_t address) {
                isa::MicroRecord record{{code, DataType::Float, variant}, {result}, {source}};
                record.sources[1] = code == isa::MicroCode::Lanewise ? source : 0;
                record.registers = 2;
                record.address = address;
                function.emit(record);
            };
            emit(isa::MicroCode::Load, 0, 1, 0, 0);
            for (unsigned i = 0; i < count; ++i) {
                emit(isa::MicroCode::Lanewise, static_cast<std::uint8_t>(numerics::LaneOp::Mul), 2,
                     chained && i != 0 ? 2 : 1, 0);
            }
            emit(isa::MicroCode::Store, 0, 0, 2, to);
        };
        return run(isa::make_instruction(isa::kVectorFunction, isa::VectorFunctionParams{}));
    }
};

TEST(FunctionEngine, ComputesEveryLane) {
    FunctionBench bench("bench");
    std::iota(bench.floats_at(0), bench.floats_at(256), 0.0F);
    bench.square(2, true);
    for (int lane = 0; lane < 64; ++lane) {
        EXPECT_EQ(bench.floats_at(4096)[lane], lane * lane * lane * lane);
    }
}

TEST(FunctionEngine, AChainPaysTheForwardedLatency) {
    FunctionBench bench("bench");
    const Cycle few = bench.square(10, true);
    EXPECT_EQ(bench.square(30, true) - few, 20U * (11 - 3));
}

TEST(FunctionEngine, IndependentOperationsShareThePorts) {
    FunctionBench bench("bench");
    const Cycle few = bench.square(10, false);
    EXPECT_EQ(bench.square(30, false) - few, 20U / 2);
}

TEST(FunctionEngine, AStoreBeyondUbIsRefused) {
    FunctionBench bench("bench");
    bench.square(1, true, static_cast<std::int64_t>(bench.environment.spec.size_of(Space::UB)));
    ASSERT_EQ(bench.environment.faults.faults().size(), 1U);
    EXPECT_EQ(bench.environment.faults.faults()[0].rule, isa::Rule::Bounds);
}

}  // namespace
}  // namespace ascsim::testing
