// Definition::lanes for the instructions whose lanes cross: which source bytes feed which result bytes.
#pragma once

#include "models/isa/definition.h"

namespace ascsim::isa {

using LaneMap = void(const Instruction&, const ChipSpec&, LaneSink&);

// cube_lanes.cpp
LaneMap mmad_lanes, transposing_load_lanes, load3d_lanes, dn_to_nz_lanes, nd_dma_lanes;
// vector_lanes.cpp
LaneMap compare_family_lanes, gather_family_lanes, sort_family_lanes, interleave_lanes, transpose_lanes,
    block_list_lanes, dequant_lanes, bitwise_lanes;

}  // namespace ascsim::isa
