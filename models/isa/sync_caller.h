// Queues, barriers and libraries issue flags that the user never wrote, so messages name the call instead.
#pragma once

#include <string>
#include <string_view>

#include "models/isa/device_state.h"

namespace ascsim::isa {

// The call on whose behalf a flag or a mutex is used: "EnQue", "SyncAll", "the library call". Empty if the user's line
// names the flag itself.
inline std::string sync_caller(const AscsimSite* site) {
    if (site == nullptr || site->in_library != 0) {
        return site == nullptr ? "" : "the library call";
    }
    std::string_view call = site->call != nullptr ? site->call : "";
    call = call.substr(0, call.find('/'));
    call.remove_prefix(call.rfind(':') + 1);
    for (const std::string_view own : {"SetFlag", "WaitFlag", "Lock", "Unlock", "NotifyEvent", "WaitEvent"}) {
        if (call.find(own) != std::string_view::npos) {
            return "";
        }
    }
    return std::string(call);
}

}  // namespace ascsim::isa
