// AscendCUtils: helpers of the vendor's own library, which kernels call too.
#pragma once

#include "kernel_operator_sys_var_intf.h"
#include "kernel_vector_issue.h"
#include "models/isa/families/special.h"

#pragma ascsim on_demand AscendCUtils

namespace AscendC {

struct AscendCUtils {
    template <typename T, bool kSetMask = true>
    static void SetMask(std::uint64_t high, std::uint64_t low) {
        if constexpr (kSetMask) {
            SetVectorMask<T>(high, low);
        }
    }
    template <typename T, bool kSetMask = true>
    static void SetMask(std::int32_t lanes) {
        if constexpr (kSetMask) {
            SetVectorMask<T>(lanes);
        }
    }
    template <typename T>
    static void SetMaskCount() {
        AscendC::SetMaskCount();
    }
    template <typename T>
    static void SetMaskNorm() {
        AscendC::SetMaskNorm();
    }
    static void ResetMask() { AscendC::ResetMask(); }
    // Writes CTRL[48]: with 0, float results saturate.
    static void SetOverflow(std::uint64_t keeps_infinities);
    // How many elements the last GatherMask kept.
    static std::int64_t GetRsvdCnt() {
        std::int64_t count = 0;
        ascsim::api::read_register(ascsim::isa::special_register(ascsim::isa::kSelectedCount), &count, sizeof count);
        return count;
    }

    static constexpr std::int32_t GetBitSize(std::int32_t bytes) { return 8 * bytes; }
    static constexpr std::int32_t GetC0Size() { return DEFAULT_C0_SIZE; }
    static constexpr std::int32_t GetC0Count(std::int32_t element_bytes) { return DEFAULT_C0_SIZE / element_bytes; }
};

}  // namespace AscendC
