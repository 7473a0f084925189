// The scratch memory of one library call.
#pragma once

#include "kernel_basic_intf.h"
#include "tiling/vector_sizes.h"

#pragma ascsim on_demand vector_data

namespace ascsim::vector_data {

using AscendC::LocalTensor;
using AscendC::RoundMode;
using Bytes = LocalTensor<std::uint8_t>;

constexpr bool kRegisterBased = __NPU_ARCH__ == 3510;
template <typename T>
inline constexpr std::uint32_t kPerBlock = kBlock / sizeof(T);
template <typename T>
inline constexpr std::uint32_t kPerRepeat = kRepeat / sizeof(T);
template <typename T, typename... Types>
inline constexpr bool kIsOneOf = (std::is_same_v<T, Types> || ...);

// The unsigned integer as wide as T, for calls that only move bits.
template <typename T>
using BitsOf = std::conditional_t<sizeof(T) == 1, std::uint8_t,
                                  std::conditional_t<sizeof(T) == 2, std::uint16_t,
                                                     std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>>;

template <typename To, typename T>
LocalTensor<To> as(const LocalTensor<T>& tensor) {
    return tensor.template ReinterpretCast<To>();
}

// The library does not count on automatic synchronisation.
inline void barrier() { AscendC::PipeBarrier<PIPE_V>(); }

inline void require(bool holds, const char* call, const char* problem, const char* fix) {
    if (!holds) {
        port::fail(isa::Rule::Parameter, fix, "%s %s", call, problem);
    }
}

// What the TPipe has not handed out, for the forms without sharedTmpBuffer.
inline Bytes stack() {
    Bytes rest;
    AscendC::PopStackBuffer<std::uint8_t, AscendC::TPosition::LCM>(rest);
    return rest;
}

class Workspace {
public:
    Workspace(const char* call, const Bytes& memory, std::uint32_t least) : rest_(memory) {
        if (size() >= least) {
            return;
        }
        // Register-based products promise many calls without scratch memory; those use the reserve of UB.
        constexpr std::uint32_t kReserve = 8192;
        const auto reserve = static_cast<std::uint32_t>(port::usable_bytes(Space::UB));
        if (!kRegisterBased || least > kReserve || reserve + kReserve > ASCSIM_UB_BYTES) {
            port::fail(isa::Rule::Capacity,
                       "pass a sharedTmpBuffer of the size that the host's MaxMinTmpSize function gives, or leave that "
                       "much of UB free",
                       "%s needs %u bytes of temporary memory, but has %u", call, least, size());
        }
        rest_ = Bytes(AscendC::TPosition::VECCALC, reserve, kReserve);
    }

    std::uint32_t size() const { return rest_.GetLength() / kBlock * kBlock; }
    const Bytes& rest() const { return rest_; }
    // How many elements a slice can have, if each needs `bytes`.
    std::uint32_t slice(std::uint32_t bytes) const { return size() / bytes / kLeastSlice * kLeastSlice; }

    template <typename T>
    LocalTensor<T> take(std::uint32_t count) {
        const LocalTensor<T> part = as<T>(rest_);
        rest_ = rest_[whole_blocks(count * sizeof(T))];
        return part;
    }

private:
    Bytes rest_;
};

}  // namespace ascsim::vector_data
