// Comes before the source when one variant of an operator's kernel is built. The operator framework defines the macros.
#pragma once

#include "kernel_prelude.h"

// The translator adds the function that launches this kernel.
ascsim_operator(ASCSIM_OPERATOR_KERNEL, ASCSIM_OPERATOR_ARGUMENTS, TILING_KEY_VAR);

#ifdef ASCSIM_OPERATOR_TILING
#include "kernel_tiling/kernel_tiling.h"
#include "lib/activation/softmax_tiling.h"
#include "lib/normalization/norm_tiling.h"
ascsim_host_structures { ASCSIM_OPERATOR_TILING }
#endif

namespace ascsim::api {

struct AnyPointer {
    template <typename T>
    operator T*() const {
        return static_cast<T*>(address);
    }
    void* address;
};

// The workspace starts with the system's part, and the kernel gets the rest. That is never null, even if
// tiling has asked for none.
template <typename T>
void split_workspace(const T& workspace) {
    adopt_workspace(workspace);
    const auto system_bytes = static_cast<std::uint64_t>(port::platform_number("chip.workspace_bytes"));
    const_cast<T&>(workspace) = (T)((std::uintptr_t)workspace + system_bytes);
}

}  // namespace ascsim::api
