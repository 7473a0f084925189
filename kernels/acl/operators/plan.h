// What a call's tiling has decided.
#pragma once

#include "kernels/acl/operators/variant.h"

namespace ascsim::operators {

struct Call::Plan {
    Combination combination;
    Variant variant;
    std::uint64_t tiling_key = 0;
    std::uint32_t blocks = 0;  // 0 if there is nothing to launch
    std::uint32_t dynamic_ub_bytes = 0;
    std::uint64_t workspace_bytes = 0;
    Bytes tiling;
};

// The bytes of a complete tensor.
std::uint64_t bytes_of(const Tensor& tensor);
// A copy in GM that lasts as long as the process. Equal bytes share one. Throws UsageError.
void* constant_in_gm(const Bytes& bytes, std::uint64_t room = 0);
// Throws UsageError with the runtime's message unless the status is 0.
void require(int status);

// Adds a call to report.json.
void note_call(const Call& call, const std::string& kernel, std::uint64_t tiling_bytes);
// Starts the simulation if need be.
std::filesystem::path output_folder();

}  // namespace ascsim::operators
