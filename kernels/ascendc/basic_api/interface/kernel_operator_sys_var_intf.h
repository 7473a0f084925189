// Which core a kernel runs on, and the state that it starts from.
#pragma once

#include "kernel_prelude.h"

namespace AscendC {

constexpr std::int32_t MIX = 0;
constexpr std::int32_t AIC = 1;
constexpr std::int32_t AIV = 2;
constexpr std::int32_t ONE_BLK_SIZE = 32;
constexpr std::int32_t ONE_REPEAT_BYTE_SIZE = 256;
constexpr std::int32_t BLOCK_CUBE = 16;
constexpr std::int32_t DEFAULT_C0_SIZE = 32;

inline std::int64_t GetBlockNum() { return ascsim::port::block().count; }
inline std::int64_t GetSubBlockIdx() { return ascsim::port::block().sub_index; }
inline std::int64_t GetSubBlockNum() { return ascsim::port::block().sub_count; }
inline std::int64_t GetTaskRatio() { return GetSubBlockNum(); }
inline std::int64_t GetBlockIdx() {
    const ascsim::port::Block& block = ascsim::port::block();
    return std::int64_t{block.index} * block.sub_count + block.sub_index;
}
constexpr std::uint32_t GetVecLen() { return ONE_REPEAT_BYTE_SIZE; }
std::int64_t GetSystemCycle();

void InitSocState();
std::uint8_t* GetSysWorkSpacePtr();

}  // namespace AscendC

// A coupled core is both.
#define ASCEND_IS_AIC (::ascsim::port::block().kind != ::ascsim::CoreKind::Vector)
#define ASCEND_IS_AIV (::ascsim::port::block().kind != ::ascsim::CoreKind::Cube)
