// The host's classes for the tilings of the vector families.
#pragma once

#include "lib/activation/softmax_tiling.h"
#include "lib/normalization/norm_tiling.h"
#include "register/tilingdata_base.h"
#include "tiling/pad/pad_tilingdata.h"
#include "tiling/sort/sort_tilingdata.h"
#include "tiling/transpose/transpose_tilingdata.h"

#pragma ascsim on_demand optiling

ASCSIM_HOST_RECORD(SoftMaxTiling, ASCSIM_SOFTMAX_FIELDS)
ASCSIM_HOST_RECORD(LogSoftMaxTiling, ASCSIM_SOFTMAX_FIELDS)
ASCSIM_HOST_RECORD(RmsNormTiling, ASCSIM_RMS_NORM_FIELDS)
ASCSIM_HOST_RECORD(LayerNormTiling, ASCSIM_LAYER_NORM_FIELDS)
ASCSIM_HOST_RECORD(DeepNormTiling, ASCSIM_LAYER_NORM_FIELDS)
ASCSIM_HOST_RECORD(LayerNormSeparateTiling, ASCSIM_SEPARATE_NORM_FIELDS)
ASCSIM_HOST_RECORD(LayerNormGradTiling, ASCSIM_NORM_GRADIENT_FIELDS)
ASCSIM_HOST_RECORD(LayerNormGradBetaTiling, ASCSIM_WEIGHT_GRADIENT_FIELDS)
ASCSIM_HOST_RECORD(BatchNormTiling, ASCSIM_BATCH_NORM_FIELDS)
ASCSIM_HOST_RECORD(GroupNormTiling, ASCSIM_GROUP_NORM_FIELDS)
ASCSIM_HOST_RECORD(PadTiling, ASCSIM_PAD_FIELDS)
ASCSIM_HOST_RECORD(UnPadTiling, ASCSIM_UNPAD_FIELDS)
ASCSIM_HOST_RECORD(TopkTiling, ASCSIM_TOP_K_FIELDS)

// The reference names no field of this one.
#define ASCSIM_NO_FIELDS(F)
ASCSIM_HOST_RECORD(ConfusionTransposeTiling, ASCSIM_NO_FIELDS)
#undef ASCSIM_NO_FIELDS
