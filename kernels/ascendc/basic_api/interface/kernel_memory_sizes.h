// The sizes of the target's memories. A program that names none of them is built once for all sizes.
#pragma once

#include <cstdint>

#pragma ascsim on_demand ASC_UB_SIZE ASC_L1_SIZE ASC_L0A_SIZE ASC_L0B_SIZE ASC_L0C_SIZE ASC_BT_SIZE TOTAL_* TMP_UB_*
#pragma ascsim on_demand GetUBSizeInBytes GetRuntimeUBSize ASC_UB_RESERVE BISHENG_VF_STACK

#ifdef ASCSIM_PRODUCT
// What the two compiler flags free of a register-based core's reserve.
constexpr std::uint64_t ASC_UB_RESERVE = !ASCSIM_FREES_SCRATCH             ? 0
                                         : ASCSIM_UB_RESERVED_BYTES < 2048 ? ASCSIM_UB_RESERVED_BYTES
                                                                           : 2048;
constexpr std::uint64_t BISHENG_VF_STACK =
    ASCSIM_FREES_SPILL && ASCSIM_UB_RESERVED_BYTES > 2048 ? ASCSIM_UB_RESERVED_BYTES - 2048 : 0;
// A split core keeps 256 bytes of UB and L1 for messages; a register-based one keeps the rest of its reserve.
constexpr std::uint64_t ASC_UB_SIZE =
    ASCSIM_UB_BYTES - (ASCSIM_ARCH == 2201   ? 256
                       : ASCSIM_ARCH == 3510 ? ASCSIM_UB_RESERVED_BYTES - ASC_UB_RESERVE - BISHENG_VF_STACK
                                             : 0);
constexpr std::uint64_t ASC_L1_SIZE = ASCSIM_L1_BYTES - (ASCSIM_ARCH == 2201 ? 256 : 0);
constexpr std::uint64_t ASC_L0A_SIZE = ASCSIM_L0A_BYTES;
constexpr std::uint64_t ASC_L0B_SIZE = ASCSIM_L0B_BYTES;
constexpr std::uint64_t ASC_L0C_SIZE = ASCSIM_L0C_BYTES;
constexpr std::uint64_t ASC_BT_SIZE = ASCSIM_BT_BYTES;

namespace AscendC {

constexpr std::uint32_t TOTAL_UB_SIZE = ASC_UB_SIZE;
constexpr std::uint32_t TOTAL_VEC_LOCAL_SIZE = ASCSIM_UB_BYTES - ASCSIM_UB_RESERVED_BYTES;
constexpr std::uint32_t TMP_UB_SIZE = ASCSIM_UB_RESERVED_BYTES / 1024 * 1024;
constexpr std::uint32_t TMP_UB_OFFSET = TOTAL_VEC_LOCAL_SIZE;
constexpr std::uint32_t TOTAL_L1_SIZE = ASC_L1_SIZE;
constexpr std::uint32_t TOTAL_L0A_SIZE = ASC_L0A_SIZE;
constexpr std::uint32_t TOTAL_L0B_SIZE = ASC_L0B_SIZE;
constexpr std::uint32_t TOTAL_L0C_SIZE = ASC_L0C_SIZE;

constexpr std::uint32_t GetUBSizeInBytes() { return TOTAL_UB_SIZE; }
inline std::uint32_t GetRuntimeUBSize() { return TOTAL_UB_SIZE; }

}  // namespace AscendC
#endif
