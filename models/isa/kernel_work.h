// The kinds of work that a kernel's code can reach, as the compiler tells them to the runtime.
#pragma once

namespace ascsim::isa {

constexpr unsigned kCubeWork = 1;
constexpr unsigned kVectorWork = 2;

}  // namespace ascsim::isa
