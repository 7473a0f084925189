// The tiling of the SoftMax family. The calls split their work by the space that they get, and read only the shape.
#pragma once

#include "tiling/tiling_record.h"

#pragma ascsim on_demand SoftMaxTiling LogSoftMaxTiling

// clang-format off
#define ASCSIM_SOFTMAX_FIELDS(F) \
    F(uint32_t, srcM) F(uint32_t, srcK) F(uint32_t, srcSize) F(uint32_t, outMaxM) F(uint32_t, outMaxK) \
    F(uint32_t, outMaxSize) F(uint32_t, splitM) F(uint32_t, splitK) F(uint32_t, splitSize) F(uint32_t, reduceM) \
    F(uint32_t, reduceK) F(uint32_t, reduceSize) F(uint32_t, rangeM) F(uint32_t, tailM) F(uint32_t, tailSplitSize) \
    F(uint32_t, tailReduceSize)
// clang-format on

ASCSIM_KERNEL_RECORD(SoftMaxTiling, ASCSIM_SOFTMAX_FIELDS)

namespace AscendC::tiling {
struct LogSoftMaxTiling : SoftMaxTiling {};
}  // namespace AscendC::tiling
using AscendC::tiling::LogSoftMaxTiling;
