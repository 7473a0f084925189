// Builds the variant of an operator's kernel that one combination of types and one tiling key select.
#pragma once

#include <functional>

#include "kernels/acl/operators/signature.h"

namespace ascsim::operators {

// Stages the kernel with these arguments.
using Entry = void (*)(void* const* arguments);

struct Variant {
    std::string kernel;
    Entry entry = nullptr;
};

// Throws UsageError or BuildFailure. A variant stays loaded.
Variant load_variant(const Operator& op, const Combination& combination, std::uint64_t tiling_key);
// Throws UsageError if there is none.
std::filesystem::path kernel_source_of(const Operator& op);
// Whether the kernel has a parameter through which it returns the shapes of its outputs.
bool returns_shapes(const Operator& op);

// Does what `ascsim build` does with these words, and returns the path that it prints.
using Builder = std::function<std::filesystem::path(const std::vector<std::string>& words)>;
// It starts that command, unless the process has a compiler of its own to put here.
Builder& builder();
// The words that choose the platform of this process.
std::vector<std::string> platform_words();

}  // namespace ascsim::operators
