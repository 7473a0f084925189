// For calls that are made of instructions on several pipes.
#pragma once

#include "kernels/abi/port.h"

namespace ascsim::api {

// Orders what `from` has been given so far before what `to` is given next. It takes the ID that kernels reach last.
inline void hand_over(Pipe from, Pipe to) {
    const auto id = static_cast<std::int32_t>(port::platform_number("sync.event_ids")) - 1;
    port::set_flag(from, to, id);
    port::wait_flag(from, to, id);
}

}  // namespace ascsim::api
