// What the host tells Pad and UnPad.
#pragma once

#include "tiling/tiling_record.h"

#pragma ascsim on_demand PadTiling UnPadTiling

// clang-format off
#define ASCSIM_PAD_FIELDS(F) \
    F(uint32_t, srcHeight) F(uint32_t, srcWidth) F(uint32_t, srcOriWidth) F(uint32_t, reserved)
#define ASCSIM_UNPAD_FIELDS(F) \
    F(uint32_t, srcHeight) F(uint32_t, srcWidth)
// clang-format on

ASCSIM_KERNEL_RECORD(PadTiling, ASCSIM_PAD_FIELDS)
ASCSIM_KERNEL_RECORD(UnPadTiling, ASCSIM_UNPAD_FIELDS)
