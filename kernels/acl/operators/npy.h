// numpy's .npy files. A type that numpy lacks is stored in the next wider one, which holds all its values.
#pragma once

#include "kernels/acl/operators/elements.h"

namespace ascsim::operators {

struct Array {
    ge::DataType type;
    Dimensions shape;
    Bytes bytes;
};

// With `type` the values are converted to it, and untyped elements of its size are taken as its bits.
// Both throw UsageError.
Array read_npy(const std::filesystem::path& file, std::optional<ge::DataType> type);
void write_npy(const std::filesystem::path& file, const Array& array);

// Whether write_npy wrote it.
bool is_our_npy(const std::filesystem::path& file);

}  // namespace ascsim::operators
