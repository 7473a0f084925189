// Integer arithmetic that operators' kernels share.
#pragma once

#include <cstdint>

namespace Ops::Base {

template <typename T>
T FloorDiv(T dividend, T divisor) {
    return dividend / divisor;
}

// The sum has 64 bits, so a narrower type does not overflow.
template <typename T>
T CeilDiv(T dividend, T divisor) {
    const auto wide = static_cast<std::uint64_t>(divisor);
    return static_cast<T>((static_cast<std::uint64_t>(dividend) + wide - 1) / wide);
}

template <typename T>
T FloorAlign(T value, T alignment) {
    return FloorDiv(value, alignment) * alignment;
}

template <typename T>
T CeilAlign(T value, T alignment) {
    return CeilDiv(value, alignment) * alignment;
}

}  // namespace Ops::Base
