// What the generated aclrtlaunch_KERNEL functions call. ascsim-cc includes it with --launch-headers.
#pragma once

#include <utility>

#include "kernel_prelude.h"

namespace ascsim::api {

// With HAVE_WORKSPACE the last argument, or the one before the tiling data, starts with the system's workspace.
#if !defined(HAVE_WORKSPACE)
constexpr std::size_t kWorkspaceFromEnd = 0;
#elif defined(HAVE_TILING)
constexpr std::size_t kWorkspaceFromEnd = 2;
#else
constexpr std::size_t kWorkspaceFromEnd = 1;
#endif

template <typename Parameter, typename Argument>
static Parameter legacy_argument(Argument argument, bool is_workspace) {
    if constexpr (std::is_pointer_v<Parameter>) {
        if (is_workspace && argument != nullptr) {
            launch_workspace() = argument;
            return (Parameter)((std::uint8_t*)argument +
                               static_cast<std::uint64_t>(port::platform_number("chip.workspace_bytes")));
        }
        return (Parameter)argument;
    } else if constexpr (std::is_pointer_v<Argument>) {
        return *static_cast<const std::remove_reference_t<Parameter>*>(argument);
    } else {
        return argument;
    }
}

template <typename... Parameters, std::size_t... kIndex, typename... Arguments>
static void stage_legacy(void (*kernel)(Parameters...), std::index_sequence<kIndex...> /*indices*/,
                         Arguments... arguments) {
    kernel(legacy_argument<Parameters>(arguments, kIndex + kWorkspaceFromEnd == sizeof...(kIndex))...);
}

template <typename Kernel, typename... Arguments>
static std::uint32_t launch_legacy(Kernel kernel, std::uint32_t blocks, void* stream, Arguments... arguments) {
    stage_legacy(kernel, std::index_sequence_for<Arguments...>(), arguments...);
    const int status = port::launch(blocks, 0, stream);
    launch_workspace() = nullptr;
    return static_cast<std::uint32_t>(status);
}

}  // namespace ascsim::api
