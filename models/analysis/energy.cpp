#include "models/analysis/energy.h"

#include <cmath>

#include "models/analysis/area.h"
#include "models/isa/families/vector_function.h"

namespace ascsim::analysis {
namespace {

// The sizes at which the platform states an access's energy. Wires grow with the side of the array.
constexpr double kBankBytes = 16 << 10;
constexpr double kL2Bytes = 32 << 20;

EnergyPart part_of(Space space) {
    return space == Space::GM   ? EnergyPart::L2
           : space == Space::UB ? EnergyPart::UB
           : space == Space::L1 ? EnergyPart::L1
                                : EnergyPart::L0;
}

}  // namespace

const char* key_of(EnergyPart part) {
    static constexpr const char* kKeys[] = {"cube", "vector", "scalar", "ub", "l1", "l0", "l2", "hbm", "leakage"};
    return kKeys[index_of(part)];
}

EnergyMeter::EnergyMeter(const ChipSpec& spec) : spec_(spec) {
    for (std::size_t space = 0; space < kSpaces; ++space) {
        const MemorySpec& memory = spec.memory(static_cast<Space>(space));
        const double bank_bytes = static_cast<double>(memory.size_bytes) / static_cast<double>(banks_of(memory));
        per_byte_[space] = spec.energy.sram_pj_per_byte * std::sqrt(bank_bytes / kBankBytes);
    }
    per_byte_[index_of(Space::GM)] =
        spec.energy.l2_pj_per_byte * std::sqrt(static_cast<double>(spec.l2.size_bytes) / kL2Bytes);
}

double EnergyMeter::add(EnergyPart part, double picojoules) {
    parts_[index_of(part)] += picojoules;
    return picojoules;
}

double EnergyMeter::access(Space space, double bytes) {
    return add(part_of(space), bytes * per_byte_[index_of(space)]);
}

// Every pass switches the whole array, padding included, and reads its two operand tiles anew.
double EnergyMeter::product(const isa::Ticket& ticket) {
    const isa::Work& work = ticket.description.work;
    const ChipSpec::Cube& cube = spec_.cube;
    const auto passes = static_cast<double>(work.repeats);
    const double tile_bytes = passes * static_cast<double>(2 * cube.k);
    return add(EnergyPart::Cube, passes * cube.cycles_per_fractal[index_of(work.cube_class)] *
                                     static_cast<double>(2 * cube.m * cube.k * cube.n) *
                                     spec_.energy.cube_pj_per_operation) +
           access(Space::L0A, tile_bytes * static_cast<double>(cube.m)) +
           access(Space::L0B, tile_bytes * static_cast<double>(cube.n));
}

double EnergyMeter::instruction(const isa::Ticket& ticket) {
    const isa::Engine engine = ticket.definition->engine;
    const isa::Work& work = ticket.description.work;
    if (ticket.instruction.opcode == isa::kVectorFunction) {
        return 0;  // its micro-operations have paid
    }
    double total = engine == isa::Engine::Cube ? product(ticket) : 0;
    if (engine == isa::Engine::Vector) {
        // A unit that is wider than the work still switches all its lanes.
        const std::uint64_t bytes = round_up(work.repeats * isa::kRegisterBytes, spec_.vector.bytes_per_cycle);
        total += add(EnergyPart::Vector, static_cast<double>(bytes) * spec_.energy.vector_pj_per_byte *
                                             spec_.vector.cycles_per_repeat[index_of(work.vector_class)]);
    }
    for (const isa::Access& each : ticket.description.accesses) {
        const bool counted = engine == isa::Engine::Cube && (each.space == Space::L0A || each.space == Space::L0B);
        if (!counted && ((ticket.fusion.in_registers >> each.operand) & 1U) == 0) {
            total += access(each.space, static_cast<double>(each.region.bytes()));
        }
    }
    return total;
}

double EnergyMeter::micro_operations(const isa::MicroTrace& trace) {
    std::uint64_t bytes = 0;
    for (const isa::MicroRun& run : trace.runs) {
        bytes += run.bytes;
    }
    const auto computed = std::count_if(trace.records.begin(), trace.records.end(), [](const isa::MicroRecord& record) {
        return record.form.code >= isa::MicroCode::Lanewise && record.form.code < isa::MicroCode::MakeMask;
    });
    return access(Space::UB, static_cast<double>(bytes)) +
           add(EnergyPart::Vector,
               static_cast<double>(computed) * isa::kRegisterBytes * spec_.energy.vector_pj_per_byte);
}

double EnergyMeter::scalar_work(Cycle cycles) {
    return add(EnergyPart::Scalar, static_cast<double>(cycles) * spec_.energy.scalar_pj_per_cycle);
}

double EnergyMeter::hbm_traffic(std::uint64_t bytes) {
    return add(EnergyPart::Hbm, static_cast<double>(bytes) * spec_.energy.hbm_pj_per_byte);
}

double EnergyMeter::leakage(Cycle cycles) {
    constexpr double kPicojoulesPerWattMicrosecond = 1e6;
    return add(EnergyPart::Leakage, spec_.energy.leakage_w_per_mm2 * area_of(spec_).total() *
                                        spec_.microseconds(cycles) * kPicojoulesPerWattMicrosecond);
}

}  // namespace ascsim::analysis
