#include "models/analysis/area.h"

namespace ascsim::analysis {

Area area_of(const ChipSpec& spec) {
    constexpr double kMiB = 1 << 20;
    const ChipSpec::Area& price = spec.area;
    const auto real = [](std::uint64_t count) { return static_cast<double>(count); };
    Area area;
    for (std::uint32_t core = 0; core < spec.core_count(); ++core) {
        const CoreKind kind = spec.kind_of(core);
        area.control += price.core_mm2;
        // A unit that does a step in half the cycles has twice the hardware.
        if (spec.has_pipe(kind, Pipe::M)) {
            area.cube += price.cube_mm2 * real(spec.cube.m * spec.cube.k * spec.cube.n) / 4096 /
                         spec.cube.cycles_per_fractal[index_of(CubeClass::Float16)];
        }
        if (spec.has_pipe(kind, Pipe::V)) {
            area.vector += price.vector_mm2 * real(spec.vector.bytes_per_cycle) / 256 *
                           real(spec.has(Feature::Reg) ? spec.vector_function.execute_ports : 1) /
                           spec.vector.cycles_per_repeat[index_of(VectorClass::Simple)];
        }
        for (std::size_t index = 0; index < kSpaces; ++index) {
            const auto space = static_cast<Space>(index);
            const MemorySpec& memory = spec.memories[index];
            if (space != Space::GM && space != Space::SPR && spec.owner_of(core, space) == static_cast<int>(core)) {
                const double row_bytes = space <= Space::L0C ? real(banks_of(memory) * memory.row_bytes) : 0;
                area.local_memories += price.sram_mm2_per_mib * real(memory.size_bytes) / kMiB +
                                       price.bank_mm2 * row_bytes / 32 * real(memory.read_ports);
            }
        }
    }
    area.l2 = price.sram_mm2_per_mib * real(spec.l2.size_bytes) / kMiB +
              price.l2_mm2_per_tb_per_s * spec.l2.bandwidth_gb_per_s / 1000;
    area.hbm_interface = price.hbm_mm2_per_tb_per_s * spec.hbm.bandwidth_gb_per_s / 1000;
    area.other = price.other_mm2;
    return area;
}

}  // namespace ascsim::analysis
