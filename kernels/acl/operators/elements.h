// The data types of tensors: their names, and their elements as numbers.
#pragma once

#include "kernels/acl/operators/operator.h"

namespace ascsim::operators {

using Bytes = std::vector<std::uint8_t>;
using Number = long double;  // holds every 64-bit integer

// As a kernel spells it, such as half.
std::string kernel_name_of(ge::DataType type);
std::vector<std::string> type_names();
bool is_integer(ge::DataType type);
// 2 for a complex type, whose parts count as elements in the next three calls. Otherwise 1.
std::uint64_t parts_of(ge::DataType type);

Number load(const void* array, ge::DataType type, std::uint64_t index);
// Rounds to the nearest. Returns false if an integer type cannot hold the value.
bool store(void* array, ge::DataType type, std::uint64_t index, Number value);
// Throws UsageError, which starts with `place`.
Bytes convert(const void* array, ge::DataType from, ge::DataType to, const Dimensions& shape, const std::string& place);

// Throws UsageError for a negative size, or a tensor that no memory holds.
std::uint64_t elements_of(const Dimensions& shape);
// As the command line has it: 33x100.
std::string text_of(const Dimensions& shape);

}  // namespace ascsim::operators
