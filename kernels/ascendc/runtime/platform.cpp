// The host's platform queries.
#include <algorithm>

#include "kernels/abi/port.h"
#include "tiling/platform/platform_ascendc.h"

namespace platform_ascendc {
namespace {

using ascsim::port::arch;
using ascsim::port::platform_number;

std::uint64_t number(const char* key) { return static_cast<std::uint64_t>(platform_number(key)); }

}  // namespace

std::uint32_t PlatformAscendC::GetCoreNumAic() const { return static_cast<std::uint32_t>(number("chip.cores")); }

std::uint32_t PlatformAscendC::GetCoreNumAiv() const {
    return GetCoreNumAic() * std::max(1U, static_cast<std::uint32_t>(number("chip.vector_cores_per_core")));
}

std::uint32_t PlatformAscendC::GetCoreNumVector() const {
    const bool is_split = number("chip.vector_cores_per_core") != 0;
    return is_split ? 0 : static_cast<std::uint32_t>(number("chip.standalone_vector_cores"));
}

std::uint32_t PlatformAscendC::CalcTschNumBlocks(std::uint32_t slices, std::uint32_t cubes,
                                                 std::uint32_t vectors) const {
    return cubes == 0 || vectors < cubes ? slices
                                         : static_cast<std::uint32_t>(ascsim::ceil_div(slices, vectors / cubes));
}

void PlatformAscendC::GetCoreMemSize(const CoreMemType& memory, std::uint64_t& bytes) const {
    static constexpr const char* kKeys[] = {"l0a.size_bytes", "l0b.size_bytes", "l0c.size_bytes",
                                            "l1.size_bytes",  "l2.size_bytes",  "ub.size_bytes",
                                            "hbm.size_bytes", "fb.size_bytes",  "bt.size_bytes"};
    bytes = memory < CoreMemType::RESERVED ? number(kKeys[ascsim::index_of(memory)]) : 0;
    // The same figures as ASC_UB_SIZE and ASC_L1_SIZE.
    std::uint64_t kept =
        memory == CoreMemType::UB || memory == CoreMemType::L1 ? ascsim::port::instruction_set().kept_bytes : 0;
    if (memory == CoreMemType::UB) {
        kept += reserved_ + (ascsim::port::instruction_set().has_function_stack ? number("ub.reserved_bytes") : 0);
    }
    bytes -= std::min(bytes, kept);
}

void PlatformAscendC::GetCoreMemBw(const CoreMemType& memory, std::uint64_t& bandwidth) const {
    const double gb_per_s = memory == CoreMemType::L2    ? platform_number("l2.bandwidth_gb_per_s")
                            : memory == CoreMemType::HBM ? platform_number("hbm.bandwidth_gb_per_s")
                                                         : 0;
    bandwidth = static_cast<std::uint64_t>(gb_per_s * 1000 / platform_number("chip.clock_mhz") / GetCoreNumAic());
}

std::uint32_t PlatformAscendC::GetLibApiWorkSpaceSize() const {
    return static_cast<std::uint32_t>(number("chip.workspace_bytes"));
}

SocVersion PlatformAscendC::GetSocVersion() const {
    switch (GetCurNpuArch()) {
        case NpuArch::DAV_1001:
            return SocVersion::ASCEND910;
        case NpuArch::DAV_2002:
            return SocVersion::ASCEND310P;
        case NpuArch::DAV_3002:
            return SocVersion::ASCEND310B;
        case NpuArch::DAV_2201:
            return SocVersion::ASCEND910B;
        default:
            return SocVersion::ASCEND950;
    }
}

NpuArch PlatformAscendC::GetCurNpuArch() const { return static_cast<NpuArch>(arch()); }

std::uint32_t PlatformAscendC::GetVecRegLen() const { return number("features.reg") != 0 ? 256 : 0; }

PlatformAscendC* PlatformAscendCManager::GetInstance(const char* /*soc*/) {
    static PlatformAscendC instance(nullptr);
    return &instance;
}

}  // namespace platform_ascendc
