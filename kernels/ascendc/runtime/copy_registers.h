// What the registers of DataCopyPad hold, for the other front ends that share them.
#pragma once

#include "kernel_operator_data_copy_forms_intf.h"

namespace ascsim::api {

std::uint64_t copy_pad_value();
// One turn of each loop, unless a loop mode is on.
AscendC::LoopModeParams loop_mode(AscendC::DataCopyMVType direction);

}  // namespace ascsim::api
