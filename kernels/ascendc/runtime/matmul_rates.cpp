#include "kernels/ascendc/runtime/matmul_rates.h"

#include <algorithm>
#include <string>

#include "kernels/abi/port.h"

namespace ascsim::api::matmul {
namespace {

using namespace matmul_tiling;
using Type = matmul_tiling::DataType;

// What the library's code costs the scalar unit.
struct Code {
    double operations, branches, instructions, flags, divisions;
};
constexpr Code kStepCode{245, 25, 3, 4, 7};
constexpr Code kCopyCode{130, 15, 1, 4, 2};
constexpr Code kTileCode{650, 50, 1, 4, 6};

double number(const std::string& key) { return port::platform_number(key.c_str()); }
Size whole_number(const char* key) { return static_cast<Size>(number(key)); }

double cycles_of(const Code& code) {
    return code.operations * number("scalar.cycles_per_operation") + code.branches * number("scalar.branch_cycles") +
           code.instructions * number("scalar.issue_cycles") + code.flags * number("scalar.sync_cycles") +
           code.divisions * number("scalar.divide_cycles");
}

std::string cube_class(const Problem& problem) {
    switch (bits_in(problem.a.type)) {
        case 32:
            return problem.mad == MatrixMadType::HF32 ? "hf32" : "float32";
        case 8:
            return problem.a.type == Type::DT_INT8 || problem.a.type == Type::DT_UINT8 ? "int8" : "float8";
        case 4:
            return problem.a.type == Type::DT_INT4 ? "int4" : "float4";
        default:
            return "float16";
    }
}

}  // namespace

Size bits_in(Type type) {
    switch (type) {
        case Type::DT_FLOAT:
        case Type::DT_INT32:
            return 32;
        case Type::DT_FLOAT16:
        case Type::DT_BF16:
            return 16;
        case Type::DT_INT8:
        case Type::DT_UINT8:
        case Type::DT_HIFLOAT8:
        case Type::DT_FLOAT8_E4M3FN:
        case Type::DT_FLOAT8_E5M2:
            return 8;
        case Type::DT_INT4:
        case Type::DT_FLOAT4_E1M2:
        case Type::DT_FLOAT4_E2M1:
            return 4;
        default:
            return 0;
    }
}

Rates::Path::Path(const char* name) {
    const std::string path = std::string("paths.") + name;
    rate = std::max(number(path + ".bytes_per_cycle"), 0.01);
    startup = number(path + ".startup_cycles");
    per_request = number(path + ".segment_cycles");
    latency = number(path + ".latency_cycles");
}

Rates::Rates(const Problem& problem)
    : has_fixpipe(port::pipe_of(Space::L0C, Space::GM) != Pipe::None),
      to_gm(has_fixpipe ? "l0c_to_gm" : "ub_to_gm"),
      cube{whole_number("cube.m"), whole_number("cube.n"), whole_number("cube.k")} {
    const double mhz = number("chip.clock_mhz");
    const double memory_cycle = number("l2.clock_mhz") != 0 ? mhz / number("l2.clock_mhz") : 1;
    pass = number("cube.cycles_per_fractal." + cube_class(problem));
    cube_startup = number("cube.startup_cycles");
    cube_latency = number("cube.latency_cycles");
    flag = number("sync.flag_cycles");
    scalar_step = cycles_of(kStepCode);
    scalar_copy = cycles_of(kCopyCode);
    scalar_tile = cycles_of(kTileCode);
    block_interval = number("launch.block_interval_cycles");
    cubes = whole_number("chip.cores");
    l1_size = whole_number("l1.size_bytes");
    l1_bank_bytes = whole_number("l1.bank_interleave_bytes");
    l1_banks = whole_number("l1.banks_per_group");
    l1_rate = number("l1.bank_groups") * number("l1.row_bytes");
    segment = whole_number("dma.segment_bytes");
    unaligned_segment = std::min(segment, whole_number("dma.unaligned_segment_bytes"));
    window = number("dma.requests_in_flight");
    burst = number("dma.burst_bytes");
    l2_size = number("l2.size_bytes");
    l2_rate = number("l2.bandwidth_gb_per_s") * 1000 / mhz;
    l2_latency = number("l2.latency_cycles") * memory_cycle;
    line = number("l2.line_bytes");
    line_turn = number("l2.line_cycles") * memory_cycle;
    hbm_rate = number("hbm.bandwidth_gb_per_s") * 1000 / mhz;
    hbm_latency = number("hbm.latency_cycles") * memory_cycle;
    hbm_channels = number("hbm.channels");
    hbm_stripe = number("hbm.interleave_bytes");
    hbm_least = number("hbm.least_request_bytes");
    hbm_write_cost = number("hbm.write_cost");
    page = number("tlb.page_bytes");
    hbm_page_miss = number("hbm.page_miss_cycles") * memory_cycle;
    page_miss = number("tlb.miss_cycles") * memory_cycle;
}

}  // namespace ascsim::api::matmul
