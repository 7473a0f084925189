// What host code may ask about the chip. The answers come from the simulated platform.
#pragma once

#include <cstdint>

namespace fe {
class PlatFormInfos;
}

enum class NpuArch : std::uint32_t {
    DAV_1001 = 1001,
    DAV_2002 = 2002,
    DAV_2201 = 2201,
    DAV_3002 = 3002,
    DAV_3510 = 3510,
    DAV_RESV = 0xffff
};

namespace platform_ascendc {

enum class CoreMemType : std::uint8_t { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize : std::uint8_t { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };
enum class SocVersion : std::uint8_t {
    ASCEND910,
    ASCEND910B,
    ASCEND310P,
    ASCEND310B,
    ASCEND950,
    ASCEND910_95 = ASCEND950,
    // Tiling functions name these too, but none is returned: an A3 answers as an A2.
    ASCEND910_55,
    AS31XM1,
    ASCEND031,
    ASCEND035,
    ASCEND310,
    ASCEND610,
    ASCEND610Lite,
    ASCEND910_93,
    BS9SX1A,
    BS9SX2A,
    HI3796CV300CS,
    HI3796CV300ES,
    MC61AM21A,
    MC62,
    SD3403,
    KIRINX90,
    KIRIN9030,
    MC32DM11A,
    ASCEND350,
    RESERVED_VERSION
};

class PlatformAscendC {
public:
    explicit PlatformAscendC(fe::PlatFormInfos* /*platform*/) {}

    std::uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
    std::uint32_t GetCoreNumAic() const;
    std::uint32_t GetCoreNumAiv() const;
    // Separate Vector Cores are a platform of their own, so none runs beside the AI Cores.
    std::uint32_t GetCoreNumVector() const;
    std::uint32_t CalcTschNumBlocks(std::uint32_t slices, std::uint32_t cubes, std::uint32_t vectors) const;
    std::uint32_t CalcTschBlockDim(std::uint32_t slices, std::uint32_t cubes, std::uint32_t vectors) const {
        return CalcTschNumBlocks(slices, cubes, vectors);
    }
    void GetCoreMemSize(const CoreMemType& memory, std::uint64_t& bytes) const;
    // One core's share, in bytes per cycle.
    void GetCoreMemBw(const CoreMemType& memory, std::uint64_t& bandwidth) const;
    void ReserveLocalMemory(ReservedSize size) { reserved_ = 8192U << static_cast<unsigned>(size); }
    std::uint32_t GetLibApiWorkSpaceSize() const;
    std::uint32_t GetResGroupBarrierWorkSpaceSize() const { return 1U << 20U; }
    std::uint32_t GetResCubeGroupWorkSpaceSize() const { return 1U << 20U; }
    SocVersion GetSocVersion() const;
    NpuArch GetCurNpuArch() const;
    std::uint32_t GetVecRegLen() const;

private:
    std::uint32_t reserved_ = 0;
};

class PlatformAscendCManager {
public:
    // A SoC name stands in for a missing device. Here there always is one, so tiling follows the platform.
    static PlatformAscendC* GetInstance(const char* soc = nullptr);
};

}  // namespace platform_ascendc
