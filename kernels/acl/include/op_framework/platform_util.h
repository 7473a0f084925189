// More ways in which tiling asks about the chip. The answers come from the simulated platform.
#pragma once

#include "op_framework/log.h"
#include "tiling/platform/platform_ascendc.h"

namespace fe {

enum class LocalMemType : std::uint8_t { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

class PlatFormInfos {
public:
    std::uint32_t GetCoreNum() const { return chip_.GetCoreNum(); }
    std::uint32_t GetCoreNumByType(const std::string& kind) const {
        return kind == "VectorCore" ? chip_.GetCoreNumAiv() : chip_.GetCoreNumAic();
    }
    void GetLocalMemSize(const LocalMemType& memory, std::uint64_t& bytes) const {
        chip_.GetCoreMemSize(same(memory), bytes);
    }
    void GetLocalMemBw(const LocalMemType& memory, std::uint64_t& bandwidth) const {
        chip_.GetCoreMemBw(same(memory), bandwidth);
    }
    // False for a key that is not known here.
    bool GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const;
    bool GetPlatformResWithLock(const std::string& section, const std::string& key, std::string& value) const {
        return GetPlatformRes(section, key, value);
    }

private:
    static platform_ascendc::CoreMemType same(LocalMemType memory) {
        using platform_ascendc::CoreMemType;
        return memory == LocalMemType::RESERVED ? CoreMemType::RESERVED : static_cast<CoreMemType>(memory);
    }

    platform_ascendc::PlatformAscendC chip_{nullptr};
};

}  // namespace fe

namespace Ops::Base {

// Each takes a context, which changes nothing: there is one chip.
template <typename Context>
std::uint32_t GetAivCoreNum(const Context*) {
    return platform_ascendc::PlatformAscendC(nullptr).GetCoreNumAiv();
}
template <typename Context>
std::uint32_t GetAicCoreNum(const Context*) {
    return platform_ascendc::PlatformAscendC(nullptr).GetCoreNumAic();
}
template <typename Context>
std::uint32_t GetUbSize(const Context*) {
    std::uint64_t bytes = 0;
    fe::PlatFormInfos().GetLocalMemSize(fe::LocalMemType::UB, bytes);
    return static_cast<std::uint32_t>(bytes);
}
template <typename Context>
std::uint32_t GetWorkspaceSize(const Context*) {
    return platform_ascendc::PlatformAscendC(nullptr).GetLibApiWorkSpaceSize();
}
inline bool IsRegbaseSocVersion(const void*) { return platform_ascendc::PlatformAscendC(nullptr).GetVecRegLen() != 0; }

// The vendor's are the same on every product.
template <typename Context>
std::uint32_t GetUbBlockSize(const Context*) {
    return 32;
}
template <typename Context>
std::uint32_t GetVRegSize(const Context*) {
    return 256;
}
template <typename Context>
std::uint32_t GetCacheLineSize(const Context*) {
    return 256;
}
template <typename Context>
std::uint32_t GetSectorCacheLineSize(const Context*) {
    return 128;
}
template <typename Context>
std::uint32_t GetNddmaDcacheSize(const Context*) {
    return 8192;
}
template <typename Context>
std::uint32_t GetSimtMaxThreadNum(const Context*) {
    return 2048;
}
template <typename Context>
std::uint32_t GetSimtMaxDCacheSize(const Context*) {
    return 128 * 1024;
}

}  // namespace Ops::Base
