// A plain description of one chip. keys.cpp gives each field its key, unit, range and meaning.
// A field's initial value is what a platform file gets when it leaves the key out.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "models/spec/names.h"

namespace ascsim {

enum class Feature : std::uint8_t {
    None,
    CopyPad,
    Hf32,
    UnitFlag,
    Sparse,
    CrossCoreFlags,
    CrossCorePairs,
    AtomicMinMax,
    ScalarAtomics,
    Reg,
    Mutex,
    NdDma,
    Mx,
    Count,
};

// What one repeat of a vector instruction costs. 16 and 32 are the element's width in bits.
enum class VectorClass : std::uint8_t {
    Simple,
    Fused,
    Cast,
    Transcendental16,
    Transcendental32,
    Divide16,
    Divide32,
    Reduce16,
    Reduce32,
    BlockReduce16,
    BlockReduce32,
    Compress,
    Gather16,
    Gather32,
    GatherBlocks,
    Sort,
    Count,
};

enum class CubeClass : std::uint8_t { Float16, Float32, Hf32, Int8, Int4, Float8, Float4, Count };

struct MemorySpec {
    std::uint64_t size_bytes = 0;  // 0: the product lacks this memory
    std::uint64_t reserved_bytes = 0;
    std::uint64_t alignment_bytes = 32;
    std::uint64_t bank_groups = 16;
    std::uint64_t banks_per_group = 1;
    std::uint64_t bank_interleave_bytes = 65536;
    std::uint64_t row_bytes = 32;
    std::uint64_t read_ports = 1;
    std::uint64_t group_ports = 2;
    std::uint64_t write_lag_repeats = 1;
    std::uint64_t write_slack_repeats = 0;
};

struct PathSpec {
    Pipe pipe = Pipe::None;  // None: the product lacks this path
    double bytes_per_cycle = 32;
    double startup_cycles = 1;
    double segment_cycles = 0;

    std::uint64_t latency_cycles = 20;
};

struct ChipSpec {
    std::string name;

    struct Chip {
        std::string soc;
        std::uint64_t arch = 0;
        std::uint64_t cores = 0;
        std::uint64_t vector_cores_per_core = 0;  // 0: coupled
        double clock_mhz = 0;
        double system_clock_mhz = 50;
        bool saturating_floats = false;
        std::uint64_t workspace_bytes = 16U << 20U;
        std::uint64_t standalone_vector_cores = 0;
    } chip;

    struct Launch {
        std::uint64_t startup_cycles = 900;
        std::uint64_t block_interval_cycles = 20;
        std::uint64_t wave_cycles = 1500;
        std::uint64_t mixed_cycles = 0;
    } launch;

    struct Host {
        double bandwidth_gb_per_s = 25;
    } host;

    struct Scalar {
        std::uint64_t start_cycles = 0;
        double cycles_per_operation = 1;
        double branch_cycles = 0;
        double float_cycles = 0;
        double divide_cycles = 0;
        std::uint64_t code_fetch_bytes = 2048;
        std::uint64_t code_miss_cycles = 0;
        double issue_cycles = 4;
        double sync_cycles = 1;
        double queue_call_cycles = 10;
        std::uint64_t load_cycles = 14;
        std::uint64_t store_cycles = 2;
        std::uint64_t cache_size_bytes = 32768;
        std::uint64_t cube_cache_size_bytes = 16384;
        std::uint64_t cache_line_bytes = 64;
        std::uint64_t cache_hit_cycles = 6;
        std::uint64_t cache_miss_cycles = 150;
    } scalar;

    std::array<std::uint64_t, kPipes> queue_depth{1, 32, 32, 32, 32, 32, 32};

    struct Sync {
        std::uint64_t event_ids = 8;
        std::uint64_t flag_cycles = 4;
        std::uint64_t cross_core_ids = 16;
        std::uint64_t cross_core_limit = 15;
        std::uint64_t cross_core_cycles = 200;
        bool cross_core_wait_stops_issue = true;
        std::uint64_t mutexes = 32;
    } sync;

    struct Vector {
        bool ordered = false;
        std::uint64_t bytes_per_cycle = 256;
        bool fuses_calls = false;
        double loop_cycles_per_repeat = 1;
        std::uint64_t startup_cycles = 3;
        std::uint64_t latency_cycles = 20;
        std::array<double, index_of(VectorClass::Count)> cycles_per_repeat{1, 2, 1, 4, 2,  4,  4,   7,
                                                                           7, 7, 1, 2, 24, 12, 2.1, 16};
    } vector;

    // The out-of-order engine that runs vector functions, where features.reg is on.
    struct VectorFunction {
        std::uint64_t startup_cycles = 23;
        std::uint64_t drain_cycles = 12;
        std::uint64_t window = 64;
        std::uint64_t dispatch_width = 5;
        std::uint64_t load_ports = 2;
        std::uint64_t store_ports = 1;
        std::uint64_t execute_ports = 2;
        double scalar_cycles_per_operation = 0.25;
        std::uint64_t load_latency_cycles = 9;
        std::uint64_t store_latency_cycles = 9;
        std::uint64_t simple_latency_cycles = 7;
        std::uint64_t multiply_latency_cycles = 8;
        std::uint64_t transcendental_latency_cycles = 16;
        std::uint64_t reduce_latency_cycles = 22;
        std::uint64_t forwarding_cycles = 3;
        std::uint64_t barrier_cycles = 4;
        std::uint64_t register_write_ports = 2;
        std::uint64_t loop_start_cycles = 4;
        std::uint64_t divide32_instructions = 28;
        std::uint64_t divide64_instructions = 112;
    } vector_function;

    // The warps that run SIMT functions, where features.reg is on.
    struct Simt {
        std::uint64_t startup_cycles = 40;
        double warp_start_cycles = 4;
        std::uint64_t schedulers = 4;
        std::uint64_t register_bytes = 128U << 10U;
        std::uint64_t stack_bytes = 1152;
        double operation_cycles = 1;
        double operation_latency_cycles = 4;
        double divide_operations = 26;
        double special_operations = 4;
        double library_operations = 60;
        std::uint64_t library_registers = 24;
        double spill_cycles = 2;
        double barrier_cycles = 20;
        double nop_cycles = 15;
        double bank_cycles = 1;
        double ub_latency_cycles = 6;
        double ub_atomic_cycles = 1.15;
        double ub_fetch_atomic_cycles = 1.55;
        std::uint64_t cache_line_bytes = 128;
        std::uint64_t cache_least_bytes = 32U << 10U;
        std::uint64_t cache_most_bytes = 128U << 10U;
        double cache_line_cycles = 1;
        double cache_latency_cycles = 30;
        double narrow_cycles = 4;
        double fill_line_cycles = 2.8;
        double store_line_cycles = 3.4;
        double wide_store_factor = 1.7;
        double gm_latency_cycles = 280;
        double gm_atomic_cycles = 295;
        double gm_reduce_cycles = 70;
        double gm_reduce_interval_cycles = 130;
    } simt;

    struct Cube {
        std::uint64_t m = 16;
        std::uint64_t k = 16;
        std::uint64_t n = 16;
        bool left_is_nz = false;
        std::uint64_t startup_cycles = 10;
        std::uint64_t latency_cycles = 52;
        std::uint64_t ordered_fractals = 10;
        std::array<double, index_of(CubeClass::Count)> cycles_per_fractal{1, 2, 1, 1, 1, 1, 1};
    } cube;

    struct Dma {
        std::uint64_t burst_bytes = 8192;
        std::uint64_t requests_in_flight = 64;
        std::uint64_t unaligned_segment_bytes = 128;
        std::uint64_t segment_bytes = 512;
    } dma;

    struct L2 {
        std::uint64_t size_bytes = 0;
        double clock_mhz = 0;  // 0: the core clock
        std::uint64_t ways = 16;
        std::uint64_t line_bytes = 512;
        double bandwidth_gb_per_s = 0;
        std::uint64_t latency_cycles = 100;
        double line_cycles = 1;
        double uncached_line_cycles = 0;
    } l2;

    struct Tlb {
        std::uint64_t page_bytes = 2U << 20U;
        std::uint64_t miss_cycles = 0;
    } tlb;

    struct Hbm {
        std::uint64_t size_bytes = 0;
        double bandwidth_gb_per_s = 0;
        std::uint64_t latency_cycles = 250;
        std::uint64_t page_miss_cycles = 0;
        double write_cost = 1.5;
        std::uint64_t least_request_bytes = 128;
        std::uint64_t channels = 1;
        std::uint64_t interleave_bytes = 512;
    } hbm;

    struct Energy {
        double cube_pj_per_operation = 0.5;
        double vector_pj_per_byte = 1.8;
        double scalar_pj_per_cycle = 20;
        double sram_pj_per_byte = 1.5;
        double l2_pj_per_byte = 10;
        double hbm_pj_per_byte = 32;
        double leakage_w_per_mm2 = 0.1;
    } energy;

    struct Area {
        double cube_mm2 = 2.6;
        double vector_mm2 = 0.7;
        double core_mm2 = 1;
        double sram_mm2_per_mib = 1;
        double bank_mm2 = 0.002;
        double l2_mm2_per_tb_per_s = 8;
        double hbm_mm2_per_tb_per_s = 40;
        double other_mm2 = 157;
    } area;

    std::array<bool, index_of(Feature::Count)> features{};
    std::array<MemorySpec, kSpaces> memories{};
    std::array<std::array<PathSpec, kSpaces>, kSpaces> paths{};
    std::array<Space, kPositions> positions{};

    ChipSpec();

    bool has(Feature feature) const { return feature == Feature::None || features[index_of(feature)]; }
    bool has(Space space) const { return size_of(space) != 0; }
    bool has_cube() const { return has(Space::L0C); }
    bool is_split() const { return chip.vector_cores_per_core != 0; }
    const MemorySpec& memory(Space space) const { return memories[index_of(memory_of(space))]; }
    const PathSpec& path(Space from, Space to) const {
        return paths[index_of(memory_of(from))][index_of(memory_of(to))];
    }
    std::uint64_t size_of(Space space) const {
        return space == Space::GM ? hbm.size_bytes : space == Space::None ? 0 : memory(space).size_bytes;
    }

    // Cores are numbered group by group: a cube core, then its vector cores. Standalone vector cores come last.
    std::uint32_t cores_per_group() const { return static_cast<std::uint32_t>(1 + chip.vector_cores_per_core); }
    std::uint32_t standalone_cores() const {
        return is_split() ? 0 : static_cast<std::uint32_t>(chip.standalone_vector_cores);
    }
    std::uint32_t core_count() const {
        return static_cast<std::uint32_t>(chip.cores) * cores_per_group() + standalone_cores();
    }
    bool is_standalone(std::uint32_t core) const { return core >= chip.cores * cores_per_group(); }
    CoreKind kind_of(std::uint32_t core) const;
    std::string core_name(std::uint32_t core) const;  // "core3", or "core3.cube" and "core3.vector1"

    // Whether a core of this kind has the pipe, and whether it runs transfers on the path.
    bool has_pipe(CoreKind kind, Pipe pipe) const;
    bool runs_path(CoreKind kind, Space from, Space to) const;
    // The core whose memory `core` reaches as `space`, or -1.
    int owner_of(std::uint32_t core, Space space) const;

    double bytes_per_cycle(double gb_per_s) const { return gb_per_s * 1000.0 / chip.clock_mhz; }
    // One repeat of this class on a vector unit of this width.
    double repeat_cycles(VectorClass kind) const {
        return vector.cycles_per_repeat[index_of(kind)] * 256 / static_cast<double>(vector.bytes_per_cycle);
    }
    // L2, the TLB and HBM count their cycles in a clock of their own, so a faster core does not shorten them.
    double memory_cycle() const { return l2.clock_mhz != 0 ? chip.clock_mhz / l2.clock_mhz : 1; }
    Cycle from_memory_clock(Cycle cycles) const {
        return static_cast<Cycle>(__builtin_round(static_cast<double>(cycles) * memory_cycle()));
    }
    double microseconds(Cycle cycles) const { return static_cast<double>(cycles) / chip.clock_mhz; }
};

const char* key_of(Feature feature);

}  // namespace ascsim
