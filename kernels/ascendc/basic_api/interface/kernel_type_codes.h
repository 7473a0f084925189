// Data types and formats by number, as kernels name them. The numbers are those that the host's tiling functions use.
#pragma once

#include <cstdint>

#include "tiling/type_lists.h"

#pragma ascsim on_demand DT_* FORMAT_*

#ifdef ASCSIM_PRODUCT
namespace AscendC {

enum DataType : std::uint8_t { ASCSIM_GRAPH_TYPES(ASCSIM_GRAPH_TYPE) };
enum Format : std::uint8_t { ASCSIM_GRAPH_FORMATS(ASCSIM_GRAPH_FORMAT) };

}  // namespace AscendC
#endif
