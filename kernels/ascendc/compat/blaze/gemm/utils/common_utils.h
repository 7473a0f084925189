// The one name that the vendor's samples take from the Blaze library.
#pragma once

namespace Blaze::Gemm {

template <typename...>
inline constexpr bool always_false_v = false;

}  // namespace Blaze::Gemm
