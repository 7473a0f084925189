#include "models/spec/keys.h"

#include <sstream>
#include <utility>

namespace ascsim {
namespace {

constexpr double kMaxCycles = 1e6;
constexpr double kMaxLocalBytes = 64.0 * 1024 * 1024;
constexpr double kGiB = 1024.0 * 1024 * 1024;

class Table {
public:
    // Later keys go under `prefix`.
    void group(const std::string& prefix, bool present = true) {
        prefix_ = prefix + ".";
        present_ = present;
    }
    void value(const std::string& name, Key::Field field, const char* unit, double min, double max,
               std::string meaning) {
        keys_.push_back({prefix_ + name, field, unit, std::move(meaning), min, max, false, present_});
    }
    void choice(const std::string& name, Key::Field field, std::string meaning) {
        value(name, field, "", 0, 0, std::move(meaning));
    }
    void rate(const std::string& name, Key::Field field, const char* unit, double min, double max,
              std::string meaning) {
        value(name, field, unit, min, max, std::move(meaning));
        keys_.back().timing = true;
    }
    void cycles(const std::string& name, Key::Field field, std::string meaning, double min = 0) {
        rate(name, field, "cycles", min, kMaxCycles, std::move(meaning));
    }
    std::vector<Key> take() { return std::move(keys_); }

private:
    std::vector<Key> keys_;
    std::string prefix_;
    bool present_ = true;
};

void add_chip(Table& t, ChipSpec& s) {
    t.group("chip");
    t.choice("soc", &s.chip.soc, "SoC name that the host's platform queries report");
    t.value("arch", &s.chip.arch, "", 1001, 3510, "instruction set, as `__NPU_ARCH__`: 1001, 2002, 2201, 3002 or 3510");
    t.value("cores", &s.chip.cores, "cores", 1, 256, "AI Cores; on a split chip, cube cores");
    t.value("vector_cores_per_core", &s.chip.vector_cores_per_core, "cores", 0, 4,
            "vector cores beside each cube core; 0 couples both units in one core");
    t.value("standalone_vector_cores", &s.chip.standalone_vector_cores, "cores", 0, 256,
            "Vector Cores beside coupled AI Cores, for kernels of type `KERNEL_TYPE_MIX_VECTOR_CORE`");
    t.value("clock_mhz", &s.chip.clock_mhz, "MHz", 1, 20000, "core clock");
    t.value("system_clock_mhz", &s.chip.system_clock_mhz, "MHz", 1, 20000, "rate of GetSystemCycle");
    t.choice("saturating_floats", &s.chip.saturating_floats,
             "16-bit float results saturate instead of becoming Inf or NaN, except on standalone vector cores");
    t.value("workspace_bytes", &s.chip.workspace_bytes, "bytes", 0, kGiB, "system part of a kernel's workspace");
    t.group("launch");
    t.cycles("startup_cycles", &s.launch.startup_cycles, "dispatch and completion of a task");
    t.cycles("block_interval_cycles", &s.launch.block_interval_cycles, "between the starts of two blocks");
    t.cycles("wave_cycles", &s.launch.wave_cycles, "from a block's end to the next block on the same core");
    t.cycles("mixed_cycles", &s.launch.mixed_cycles, "what dispatch adds for a kernel with both kinds of core");
    t.group("host");
    t.rate("bandwidth_gb_per_s", &s.host.bandwidth_gb_per_s, "GB/s", 0.1, 1e6,
           "of asynchronous copies to and from the host, each way");
    t.group("features");
    static constexpr const char* kMeanings[] = {"",
                                                "DataCopyPad",
                                                "HF32 mode of the cube",
                                                "unit flags between Mmad and Fixpipe",
                                                "2:4 sparse Mmad",
                                                "cross-core flags, modes 0 to 2, and hardware SyncAll",
                                                "cross-core flags, mode 4",
                                                "atomic maximum and minimum in copies",
                                                "scalar atomics",
                                                "vector functions and the Reg API",
                                                "Mutex::Lock and Unlock",
                                                "multi-dimensional copies",
                                                "MX-scaled Mmad"};
    for (std::size_t i = 1; i < s.features.size(); ++i) {
        t.choice(key_of(static_cast<Feature>(i)), &s.features[i], kMeanings[i]);
    }
}

void add_issue(Table& t, ChipSpec& s) {
    t.group("scalar");
    t.cycles("start_cycles", &s.scalar.start_cycles, "fetching the kernel's code and arguments, once per block");
    t.cycles("cycles_per_operation", &s.scalar.cycles_per_operation, "one operation of the kernel's own scalar code",
             0.01);
    t.cycles("branch_cycles", &s.scalar.branch_cycles, "what a conditional branch adds to that");
    t.cycles("float_cycles", &s.scalar.float_cycles, "what arithmetic on a float, or its conversion, adds");
    t.cycles("divide_cycles", &s.scalar.divide_cycles, "what a division by a variable, or a square root, adds");
    t.rate("code_fetch_bytes", &s.scalar.code_fetch_bytes, "bytes", 64, 1 << 20,
           "the instruction cache is filled this much at a time");
    t.cycles("code_miss_cycles", &s.scalar.code_miss_cycles, "the scalar unit waits this long for each such fill");
    t.cycles("issue_cycles", &s.scalar.issue_cycles, "preparing and issuing one data instruction");
    t.cycles("sync_cycles", &s.scalar.sync_cycles, "issuing one flag, barrier or register write");
    t.cycles("queue_call_cycles", &s.scalar.queue_call_cycles, "bookkeeping of one TPipe or TQue call");
    t.cycles("load_cycles", &s.scalar.load_cycles, "a scalar load from local memory", 1);
    t.cycles("store_cycles", &s.scalar.store_cycles, "a scalar store to local memory", 1);
    t.value("cache_size_bytes", &s.scalar.cache_size_bytes, "bytes", 64, kMaxLocalBytes,
            "data cache of a vector or coupled core");
    t.value("cube_cache_size_bytes", &s.scalar.cube_cache_size_bytes, "bytes", 64, kMaxLocalBytes,
            "data cache of a cube core");
    t.value("cache_line_bytes", &s.scalar.cache_line_bytes, "bytes", 8, 512, "data cache line");
    t.cycles("cache_hit_cycles", &s.scalar.cache_hit_cycles, "a scalar GM access that hits the data cache", 1);
    t.cycles("cache_miss_cycles", &s.scalar.cache_miss_cycles, "a scalar's round trip to L2, without L2's own latency");
    t.group("queues");
    static constexpr const char* kQueues[] = {"", "v", "m", "mte1", "mte2", "mte3", "fix"};
    for (std::size_t i = 1; i < kPipes; ++i) {
        t.rate(std::string(kQueues[i]) + "_depth", &s.queue_depth[i], "instructions", 1, 4096,
               std::string("issue queue of pipe ") + name_of(static_cast<Pipe>(i)));
    }
    t.group("sync");
    t.value("event_ids", &s.sync.event_ids, "flags", 1, 32, "flags per pair of pipes");
    t.cycles("flag_cycles", &s.sync.flag_cycles, "from a set or an unlock to the waiting pipe", 1);
    t.value("cross_core_ids", &s.sync.cross_core_ids, "flags", 1, 16, "cross-core flags");
    t.value("cross_core_limit", &s.sync.cross_core_limit, "counts", 1, 255, "highest value of a cross-core counter");
    t.cycles("cross_core_cycles", &s.sync.cross_core_cycles, "from a cross-core set to the waiting core", 1);
    t.choice("cross_core_wait_stops_issue", &s.sync.cross_core_wait_stops_issue,
             "a cross-core wait stops the scalar unit, whatever pipe it names");
    t.value("mutexes", &s.sync.mutexes, "mutexes", 1, 64, "mutex IDs per core, where features.mutex is on");
}

void add_simt(Table& t, ChipSpec& s) {
    ChipSpec::Simt& w = s.simt;
    t.group("simt", s.has(Feature::Reg));
    t.cycles("startup_cycles", &w.startup_cycles, "from a SIMT function's start to its first warp's");
    t.cycles("warp_start_cycles", &w.warp_start_cycles, "between the starts of two warps");
    t.rate("schedulers", &w.schedulers, "schedulers", 1, 64, "each issues for its share of the warps");
    t.value("register_bytes", &w.register_bytes, "bytes", 1024, kMaxLocalBytes, "shared by the threads of a block");
    t.value("stack_bytes", &w.stack_bytes, "bytes", 0, kMaxLocalBytes, "of each thread, in GM");
    t.cycles("operation_cycles", &w.operation_cycles, "a scheduler is busy with one operation of a warp", 0.01);
    t.cycles("operation_latency_cycles", &w.operation_latency_cycles, "from one operation of a warp to its next");
    t.rate("divide_operations", &w.divide_operations, "operations", 1, 4096, "a 32-bit integer division");
    t.rate("special_operations", &w.special_operations, "operations", 1, 4096, "exp, log, sqrt or a float division");
    t.rate("library_operations", &w.library_operations, "operations", 1, 65536, "any other function of mathematics");
    t.rate("library_registers", &w.library_registers, "registers", 0, 1024, "what such a function needs");
    t.cycles("spill_cycles", &w.spill_cycles, "added to an operation on a value that has no register");
    t.cycles("barrier_cycles", &w.barrier_cycles, "from the last thread's arrival until all go on");
    t.cycles("nop_cycles", &w.nop_cycles, "`asc_nop`");
    t.cycles("bank_cycles", &w.bank_cycles, "one turn of a warp's lanes in UB's sub-banks");
    t.cycles("ub_latency_cycles", &w.ub_latency_cycles, "from the last turn, or from a shuffle, to the result");
    t.cycles("ub_atomic_cycles", &w.ub_atomic_cycles, "one lane's atomic in UB");
    t.cycles("ub_fetch_atomic_cycles", &w.ub_fetch_atomic_cycles, "the same, if its result is used");
    t.value("cache_line_bytes", &w.cache_line_bytes, "bytes", 32, 4096, "a warp's accesses to GM merge by this");
    t.value("cache_least_bytes", &w.cache_least_bytes, "bytes", 0, kMaxLocalBytes,
            "what a kernel must leave of UB for the data cache");
    t.value("cache_most_bytes", &w.cache_most_bytes, "bytes", 0, kMaxLocalBytes, "the most that the data cache takes");
    t.cycles("cache_line_cycles", &w.cache_line_cycles, "the data cache looks one line up");
    t.cycles("cache_latency_cycles", &w.cache_latency_cycles, "from there to the result of a hit");
    t.cycles("narrow_cycles", &w.narrow_cycles, "the least for an access to GM of under 4 bytes a lane");
    t.cycles("fill_line_cycles", &w.fill_line_cycles, "one line on the link from L2");
    t.cycles("store_line_cycles", &w.store_line_cycles, "one line on the link to L2");
    t.rate("wide_store_factor", &w.wide_store_factor, "", 0.1, 16, "times as long, if lanes store 8 bytes each");
    t.cycles("gm_latency_cycles", &w.gm_latency_cycles, "to L2 and back, beyond L2's own latency");
    t.cycles("gm_atomic_cycles", &w.gm_atomic_cycles, "one lane's atomic holds its line in L2");
    t.cycles("gm_reduce_cycles", &w.gm_reduce_cycles,
             "the same for all lanes that go to different words, with 32 bits at most and an unused result");
    t.cycles("gm_reduce_interval_cycles", &w.gm_reduce_interval_cycles, "between two such of one core to one line");
}

void add_vector_function(Table& t, ChipSpec& s) {
    ChipSpec::VectorFunction& f = s.vector_function;
    t.group("vector_function", s.has(Feature::Reg));
    t.cycles("startup_cycles", &f.startup_cycles, "from a vector function's start to its first micro-operation");
    t.cycles("drain_cycles", &f.drain_cycles, "from its last micro-operation to its end");
    t.rate("window", &f.window, "micro-operations", 1, 1024, "how many may wait for their operands or a port");
    t.rate("dispatch_width", &f.dispatch_width, "micro-operations", 1, 16, "enter the window in one cycle");
    t.rate("load_ports", &f.load_ports, "ports", 1, 4, "loads in one cycle");
    t.rate("store_ports", &f.store_ports, "ports", 1, 4, "stores in one cycle");
    t.rate("execute_ports", &f.execute_ports, "ports", 1, 4, "arithmetic micro-operations in one cycle");
    t.rate("register_write_ports", &f.register_write_ports, "ports", 1, 8,
           "vector registers that loads and arithmetic write in one cycle");
    t.cycles("loop_start_cycles", &f.loop_start_cycles, "dispatch pauses this long whenever a loop is entered");
    t.rate("divide32_instructions", &f.divide32_instructions, "instructions", 1, 4096,
           "the sequence that emulates Div on integers of up to 32 bits");
    t.rate("divide64_instructions", &f.divide64_instructions, "instructions", 1, 4096,
           "the sequence that emulates Div on 64-bit integers");
    t.cycles("scalar_cycles_per_operation", &f.scalar_cycles_per_operation,
             "one operation of a vector function's own scalar code");
    t.cycles("load_latency_cycles", &f.load_latency_cycles, "from UB to a register", 1);
    t.cycles("store_latency_cycles", &f.store_latency_cycles, "from a register to UB", 1);
    t.cycles("simple_latency_cycles", &f.simple_latency_cycles, "add, compare, logic, cast and mask operations", 1);
    t.cycles("multiply_latency_cycles", &f.multiply_latency_cycles, "multiply and multiply-add", 1);
    t.cycles("transcendental_latency_cycles", &f.transcendental_latency_cycles,
             "Exp, Ln, Sqrt, Div, and the maximum or minimum of a register", 1);
    t.cycles("reduce_latency_cycles", &f.reduce_latency_cycles, "the sum of a register", 1);
    t.cycles("forwarding_cycles", &f.forwarding_cycles, "a result can be used this long before its latency ends");
    t.cycles("barrier_cycles", &f.barrier_cycles, "from the last access before a LocalMemBar to the first after it");
}

void add_compute(Table& t, ChipSpec& s) {
    t.group("vector");
    t.choice("ordered", &s.vector.ordered, "hardware orders dependent vector instructions without a barrier");
    t.rate("bytes_per_cycle", &s.vector.bytes_per_cycle, "bytes/cycle", 32, 4096,
           "width of the unit; vector.cycles_per_repeat is for a width of 256");
    t.choice("fuses_calls", &s.vector.fuses_calls,
             "where features.reg is on, neighbouring lane-wise calls of one length share a loop");
    t.cycles("loop_cycles_per_repeat", &s.vector.loop_cycles_per_repeat,
             "where features.reg is on, the least time of one turn of a call's loop");
    t.cycles("startup_cycles", &s.vector.startup_cycles,
             "the unit is held this long per instruction, besides its repeats");
    t.cycles("latency_cycles", &s.vector.latency_cycles, "from the last repeat to completion");
    t.group("vector.cycles_per_repeat");
    static constexpr const char* kVector[][2] = {{"simple", "add, multiply, logic, compare, fill"},
                                                 {"fused", "multiply-add"},
                                                 {"cast", "conversion"},
                                                 {"transcendental16", "Exp, Ln, Sqrt of 16-bit floats"},
                                                 {"transcendental32", "Exp, Ln, Sqrt of floats"},
                                                 {"divide16", "16-bit division"},
                                                 {"divide32", "32-bit division"},
                                                 {"reduce16", "16-bit reduction of a repeat"},
                                                 {"reduce32", "32-bit reduction of a repeat"},
                                                 {"block_reduce16", "16-bit reduction per block"},
                                                 {"block_reduce32", "32-bit reduction per block"},
                                                 {"compress", "GatherMask"},
                                                 {"gather16", "16-bit gather or scatter"},
                                                 {"gather32", "32-bit gather or scatter"},
                                                 {"gather_blocks", "gather of blocks"},
                                                 {"sort", "sorting or merging 32 elements"}};
    for (std::size_t i = 0; i < s.vector.cycles_per_repeat.size(); ++i) {
        t.cycles(kVector[i][0], &s.vector.cycles_per_repeat[i], kVector[i][1], 0.01);
    }
    t.group("cube", s.has_cube());
    t.rate("m", &s.cube.m, "elements", 1, 256, "rows of A that one pass of the array takes");
    t.rate("k", &s.cube.k, "elements", 1, 256, "depth of one pass, in 16-bit elements");
    t.rate("n", &s.cube.n, "elements", 1, 256, "columns of B that one pass takes");
    t.choice("left_is_nz", &s.cube.left_is_nz, "L0A holds Nz fractals instead of Zz");
    t.cycles("startup_cycles", &s.cube.startup_cycles, "the unit is held this long per Mmad, besides its fractals");
    t.cycles("latency_cycles", &s.cube.latency_cycles, "from the last fractal to completion");
    t.value("ordered_fractals", &s.cube.ordered_fractals, "fractals", 1, 65536,
            "an Mmad with at least this many result fractals needs no barrier before the next");
    t.group("cube.cycles_per_fractal", s.has_cube());
    static constexpr const char* kCube[] = {"float16", "float32", "hf32", "int8", "int4", "float8", "float4"};
    for (std::size_t i = 0; i < s.cube.cycles_per_fractal.size(); ++i) {
        t.cycles(kCube[i], &s.cube.cycles_per_fractal[i], std::string("one pass over ") + kCube[i] + " inputs", 0.01);
    }
}

void add_memories(Table& t, ChipSpec& s) {
    for (const Space space : {Space::UB, Space::L1, Space::L0A, Space::L0B, Space::L0C, Space::BT, Space::FB,
                              Space::L0AScale, Space::L0BScale, Space::SSBuffer}) {
        MemorySpec& m = s.memories[index_of(space)];
        t.group(key_of(space), s.has(space));
        t.value("size_bytes", &m.size_bytes, "bytes", 0, kMaxLocalBytes,
                std::string("size of ") + name_of(space) + "; 0 removes it");
        // Only scalars reach the SSBuffer, so it has no banks and no tensors to align.
        if (space != Space::SSBuffer) {
            t.value("alignment_bytes", &m.alignment_bytes, "bytes", 1, 4096, "an operand starts at a multiple of this");
        }
        if (space == Space::UB || space == Space::L1) {
            t.value("reserved_bytes", &m.reserved_bytes, "bytes", 0, kMaxLocalBytes,
                    "the top part, kept for the API; some calls overwrite it");
        }
        if (index_of(space) > index_of(Space::L0C)) {
            continue;
        }
        t.rate("bank_groups", &m.bank_groups, "groups", 1, 256, "consecutive rows go to consecutive groups");
        t.rate("row_bytes", &m.row_bytes, "bytes", 8, 4096, "what one bank delivers per cycle");
        t.rate("read_ports", &m.read_ports, "ports", 1, 16, "reads per group and cycle");
        if (space == Space::UB) {
            t.rate("group_ports", &m.group_ports, "ports", 1, 32, "reads and writes together per group and cycle");
            t.rate("write_lag_repeats", &m.write_lag_repeats, "repeats", 0, 16,
                   "a vector instruction writes this far behind its reads");
            t.rate("write_slack_repeats", &m.write_slack_repeats, "repeats", 0, 16,
                   "its writes may fall this much further behind, to avoid the banks of its reads");
        }
        if (space == Space::UB || space == Space::L1) {
            t.rate("banks_per_group", &m.banks_per_group, "banks", 1, 16, "a bank does one access per cycle");
            t.rate("bank_interleave_bytes", &m.bank_interleave_bytes, "bytes", 32, kMaxLocalBytes,
                   "addresses this far apart go to the next bank of a group");
        }
    }
    t.group("dma");
    t.rate("burst_bytes", &s.dma.burst_bytes, "bytes", 128, 1 << 20,
           "GM transfers split at this size, so that cores share bandwidth");
    t.rate("requests_in_flight", &s.dma.requests_in_flight, "requests", 1, 4096,
           "GM requests that one unit may have outstanding");
    t.rate("segment_bytes", &s.dma.segment_bytes, "bytes", 32, 4096, "a GM request does not cross a multiple of this");
    t.rate("unaligned_segment_bytes", &s.dma.unaligned_segment_bytes, "bytes", 32, 4096,
           "a row that starts off a multiple of this is requested in pieces of this size");
    t.group("l2");
    t.value("size_bytes", &s.l2.size_bytes, "bytes", 4096, 4 * kGiB, "shared write-back cache");
    t.value("clock_mhz", &s.l2.clock_mhz, "MHz", 1, 20000,
            "the clock in which the keys of l2, tlb and hbm count cycles; by default, the file's own core clock");
    t.rate("ways", &s.l2.ways, "ways", 1, 64, "associativity");
    t.rate("line_bytes", &s.l2.line_bytes, "bytes", 64, 4096, "line size");
    t.rate("bandwidth_gb_per_s", &s.l2.bandwidth_gb_per_s, "GB/s", 0.1, 1e6, "all cores together");
    t.cycles("latency_cycles", &s.l2.latency_cycles, "a hit");
    t.cycles("line_cycles", &s.l2.line_cycles, "between two requests to one line");
    t.cycles("uncached_line_cycles", &s.l2.uncached_line_cycles,
             "a request that bypasses L2 keeps other cores from its line this long");
    t.group("tlb");
    t.rate("page_bytes", &s.tlb.page_bytes, "bytes", 4096, 4 * kGiB, "GM is translated in pages of this size");
    t.cycles("miss_cycles", &s.tlb.miss_cycles, "what the first access to a page adds");
    t.group("hbm");
    t.value("size_bytes", &s.hbm.size_bytes, "bytes", 1 << 20, 256 * kGiB, "global memory");
    t.rate("bandwidth_gb_per_s", &s.hbm.bandwidth_gb_per_s, "GB/s", 0.1, 1e6,
           "sustained rate, reads and writes together");
    t.rate("channels", &s.hbm.channels, "channels", 1, 1024, "each has its own queue and an equal share of the rate");
    t.rate("interleave_bytes", &s.hbm.interleave_bytes, "bytes", 64, 1 << 20,
           "addresses this far apart go to the next channel");
    t.cycles("page_miss_cycles", &s.hbm.page_miss_cycles,
             "added to the latency of a read whose runs are no longer than a stripe, and so open their own DRAM pages");
    t.rate("least_request_bytes", &s.hbm.least_request_bytes, "bytes", 1, 4096,
           "a visit to a channel takes at least the time of this many bytes");
    t.rate("write_cost", &s.hbm.write_cost, "", 0.1, 100, "the time of a written byte, in read bytes");
    t.cycles("latency_cycles", &s.hbm.latency_cycles, "what an L2 miss adds");
}

void add_paths(Table& t, ChipSpec& s) {
    using S = Space;
    static constexpr Space kPaths[][2] = {{S::GM, S::UB},  {S::UB, S::GM},       {S::UB, S::UB},      {S::GM, S::L1},
                                          {S::GM, S::L0A}, {S::GM, S::L0B},      {S::L1, S::L0A},     {S::L1, S::L0B},
                                          {S::L1, S::BT},  {S::L1, S::FB},       {S::L1, S::GM},      {S::L1, S::UB},
                                          {S::UB, S::L1},  {S::L0C, S::UB},      {S::UB, S::L0C},     {S::L0C, S::GM},
                                          {S::L0C, S::L1}, {S::L1, S::L0AScale}, {S::L1, S::L0BScale}};
    for (const auto& [from, to] : kPaths) {
        PathSpec& p = s.paths[index_of(from)][index_of(to)];
        t.group(std::string("paths.") + key_of(from) + "_to_" + key_of(to), p.pipe != Pipe::None);
        t.choice(
            "pipe", &p.pipe,
            std::string("the pipe that moves ") + name_of(from) + " to " + name_of(to) + "; none removes the path");
        t.rate("bytes_per_cycle", &p.bytes_per_cycle, "bytes/cycle", 0.01, 65536, "width, counted at the destination");
        t.cycles("startup_cycles", &p.startup_cycles, "the unit is held this long per instruction, besides its bytes");
        t.cycles("latency_cycles", &p.latency_cycles, "from the last byte to completion, without L2 and HBM");
        if (from == Space::GM || to == Space::GM) {
            t.cycles("segment_cycles", &p.segment_cycles, "least time per GM request");
        }
    }
    for (std::size_t i = 0; i < kPositions; ++i) {
        t.group("positions", s.positions[i] != Space::None);
        t.choice(name_of(static_cast<Position>(i)), &s.positions[i],
                 "the memory behind this TPosition; none removes it");
    }
}

void add_prices(Table& t, ChipSpec& s) {
    constexpr double kMost = 1e6;
    ChipSpec::Energy& e = s.energy;
    t.group("energy");
    t.rate("cube_pj_per_operation", &e.cube_pj_per_operation, "pJ", 0, kMost,
           "a 16-bit multiplication or addition in the cube");
    t.rate("vector_pj_per_byte", &e.vector_pj_per_byte, "pJ", 0, kMost,
           "a byte of a repeat, for each of the repeat's cycles");
    t.rate("scalar_pj_per_cycle", &e.scalar_pj_per_cycle, "pJ", 0, kMost, "a cycle in which a scalar unit works");
    t.rate("sram_pj_per_byte", &e.sram_pj_per_byte, "pJ", 0, kMost,
           "a byte of a local memory whose banks have 16 KiB; it grows with the root of a bank's size");
    t.rate("l2_pj_per_byte", &e.l2_pj_per_byte, "pJ", 0, kMost,
           "a byte between a core and an L2 of 32 MiB; it grows with the root of the size");
    t.rate("hbm_pj_per_byte", &e.hbm_pj_per_byte, "pJ", 0, kMost, "a byte between L2 and HBM");
    t.rate("leakage_w_per_mm2", &e.leakage_w_per_mm2, "W/mm²", 0, kMost,
           "leakage and clocks, for as long as a launch runs");
    ChipSpec::Area& a = s.area;
    t.group("area");
    t.rate("cube_mm2", &a.cube_mm2, "mm²", 0, kMost, "a cube of 16 x 16 x 16 that makes a pass each cycle");
    t.rate("vector_mm2", &a.vector_mm2, "mm²", 0, kMost, "a vector unit, or an execute port, of 256 bytes a cycle");
    t.rate("core_mm2", &a.core_mm2, "mm²", 0, kMost, "a core's scalar unit, transfer engines and network stop");
    t.rate("sram_mm2_per_mib", &a.sram_mm2_per_mib, "mm²", 0, kMost, "local memories and L2");
    t.rate("bank_mm2", &a.bank_mm2, "mm²", 0, kMost, "each read port of a bank with rows of 32 bytes");
    t.rate("l2_mm2_per_tb_per_s", &a.l2_mm2_per_tb_per_s, "mm²", 0, kMost, "L2's ports and the network to them");
    t.rate("hbm_mm2_per_tb_per_s", &a.hbm_mm2_per_tb_per_s, "mm²", 0, kMost, "HBM's controllers and interfaces");
    t.rate("other_mm2", &a.other_mm2, "mm²", 0, kMost, "the rest of the die: CPUs, media engines and links");
}

struct Printer {
    std::string operator()(const std::uint64_t* value) const { return std::to_string(*value); }
    std::string operator()(const double* value) const {
        std::ostringstream text;
        text.precision(10);
        text << *value;
        return text.str();
    }
    std::string operator()(const bool* value) const { return *value ? "true" : "false"; }
    std::string operator()(const std::string* value) const { return *value; }
    std::string operator()(const Space* value) const { return key_of(*value); }
    std::string operator()(const Pipe* value) const { return name_of(*value); }
};

}  // namespace

std::string Key::text() const { return std::visit(Printer{}, field); }

std::optional<double> Key::number() const {
    if (const auto* whole = std::get_if<std::uint64_t*>(&field)) {
        return static_cast<double>(**whole);
    }
    if (const auto* real = std::get_if<double*>(&field)) {
        return **real;
    }
    if (const auto* flag = std::get_if<bool*>(&field)) {
        return **flag ? 1 : 0;
    }
    return std::nullopt;
}

std::vector<Key> keys_of(ChipSpec& spec) {
    Table table;
    add_chip(table, spec);
    add_issue(table, spec);
    add_compute(table, spec);
    add_vector_function(table, spec);
    add_simt(table, spec);
    add_memories(table, spec);
    add_paths(table, spec);
    add_prices(table, spec);
    return table.take();
}

}  // namespace ascsim
