// The numbers of data types and formats in a tiling key. They are those of ge::DataType and ge::Format.
#pragma once

#include <cstdint>

#include "tiling/type_lists.h"

#define ASCSIM_C_TYPE(name, number) C_DT_##name = (number),
#define ASCSIM_C_FORMAT(name, number) C_FORMAT_##name = (number),
enum C_DataType : std::uint8_t { ASCSIM_GRAPH_TYPES(ASCSIM_C_TYPE) };
enum C_Format : std::uint8_t { ASCSIM_GRAPH_FORMATS(ASCSIM_C_FORMAT) };
