// The scalar unit's caches, and the accesses that go around them.
#pragma once

#include "kernel_tensor.h"

#pragma ascsim on_demand DataCacheCleanAndInvalid DataCachePreload CacheLine DcciDst DataSyncBarrier MemDsbT
#pragma ascsim on_demand ReadGmByPassDCache WriteGmByPassDCache ICachePreLoad GetICachePreloadStatus

namespace ascsim::api {

inline void control_cache(isa::Opcode opcode, isa::Operand place) {
    place.flags = 0;
    port::scalar_access(opcode, place, nullptr, 0);
}

}  // namespace ascsim::api

namespace AscendC {

enum class CacheLine : std::uint8_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : std::uint8_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum class MemDsbT : std::uint8_t { ALL, DDR, UB, SEQ };

template <typename T, CacheLine kLines, DcciDst kMemory = DcciDst::CACHELINE_ALL, template <typename> class Tensor>
void DataCacheCleanAndInvalid(const Tensor<T>& tensor) {
    if constexpr (kMemory == DcciDst::CACHELINE_ATOMIC) {
        ascsim::port::require("DataCacheCleanAndInvalid with CACHELINE_ATOMIC");
    }
    if constexpr (kMemory == DcciDst::CACHELINE_UB) {
        // Scalar accesses to UB are not cached, so there is nothing to write back.
        ascsim::port::spend(ascsim::port::Cost::RegisterWrite);
    } else {
        ascsim::api::control_cache(
            kLines == CacheLine::ENTIRE_DATA_CACHE ? ascsim::isa::kCacheFlushAll : ascsim::isa::kCacheFlushLine,
            tensor.operand());
    }
}

template <typename T>
void DataCachePreload(const GlobalTensor<std::uint64_t>& tensor, T byte_offset) {
    ascsim::isa::Operand place = tensor.operand();
    place.address += byte_offset;
    ascsim::api::control_cache(ascsim::isa::kCachePreload, place);
}

// The scalar unit finishes each of its accesses before it goes on, so the barrier has only its issue time.
template <MemDsbT kMemory>
void DataSyncBarrier() {
    ascsim::port::spend(ascsim::port::Cost::RegisterWrite);
}

// Instruction fetches always hit, so a preload is complete at once.
inline void ICachePreLoad(std::int64_t length) { ascsim::port::preload_code(length); }
inline std::int64_t GetICachePreloadStatus() { return 0; }

template <typename T>
std::remove_cv_t<T> ReadGmByPassDCache(T* address) {
    static_assert(std::is_integral_v<T>, "[unsupported] ReadGmByPassDCache takes integers; cast the pointer");
    std::remove_cv_t<T> value;
    ascsim::port::scalar_access(ascsim::isa::kUncachedLoad,
                                ascsim::port::operand_at(address, ascsim::api::type_of<T>()), &value, sizeof value);
    return value;
}

template <typename T>
void WriteGmByPassDCache(T* address, ascsim::api::ScalarOf<T> value) {
    static_assert(std::is_integral_v<T>, "[unsupported] WriteGmByPassDCache takes integers; cast the pointer");
    ascsim::port::scalar_access(ascsim::isa::kUncachedStore,
                                ascsim::port::operand_at(address, ascsim::api::type_of<T>()), &value, sizeof value);
}

}  // namespace AscendC
