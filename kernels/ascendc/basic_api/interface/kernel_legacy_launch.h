// What the generated aclrtlaunch_KERNEL functions call. ascsim-cc includes it with --launch-headers.
#pragma once

#include "kernel_prelude.h"

namespace ascsim::api {

// A struct comes by address.
template <typename Parameter, typename Argument>
Parameter legacy_argument(Argument argument) {
    if constexpr (std::is_pointer_v<Argument> && !std::is_pointer_v<Parameter>) {
        return *static_cast<const std::remove_reference_t<Parameter>*>(argument);
    } else {
        return (Parameter)argument;
    }
}

template <typename... Parameters, typename... Arguments>
std::uint32_t launch_legacy(void (*kernel)(Parameters...), std::uint32_t blocks, void* stream, Arguments... arguments) {
    kernel(legacy_argument<Parameters>(arguments)...);
    return static_cast<std::uint32_t>(port::launch(blocks, 0, stream));
}

}  // namespace ascsim::api
