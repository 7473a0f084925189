// Quicker ways to convert many elements. Each gives the bits of convert_bits.
#pragma once

#include <cstddef>

#include "models/numerics/data_type.h"

namespace ascsim::numerics {

// Converts as many leading elements as it has a quick way for, and returns their number.
std::size_t convert_in_bulk(void* destination, DataType to, const void* source, DataType from, std::size_t count,
                            Rounding rounding, bool saturate);

}  // namespace ascsim::numerics
