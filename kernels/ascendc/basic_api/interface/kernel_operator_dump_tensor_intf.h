// Printing from a kernel.
#pragma once

#include <cstdio>

#include "kernel_prelude.h"
#include "models/isa/device_abi.h"

namespace ascsim::api {

template <typename T>
auto printable(const T& value) {
    if constexpr (is_float(type_of<T>())) {
        return static_cast<double>(static_cast<float>(value));
    } else {
        return value;
    }
}

}  // namespace ascsim::api

namespace AscendC {

template <typename... Arguments>
int printf(const char* format, const Arguments&... arguments) {
#if defined(ASCENDC_DUMP) && ASCENDC_DUMP == 0
    if (ascsim::port::on_device()) {
        return 0;
    }
#endif
    return ascsim_printf(format, ascsim::api::printable(arguments)...);
}

template <typename... Arguments>
int PRINTF(const char* format, const Arguments&... arguments) {
    return AscendC::printf(format, arguments...);
}

}  // namespace AscendC
