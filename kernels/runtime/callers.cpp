#include <limits>
#include <unordered_map>
#include <vector>

#include "kernels/abi/caller_port.h"
#include "kernels/abi/device_hooks.h"

namespace ascsim::port {
namespace {

std::vector<AscsimSite*>& sites() {
    static std::vector<AscsimSite*> by_caller{nullptr};
    return by_caller;
}

}  // namespace

Caller caller() {
    static std::unordered_map<AscsimSite*, Caller> known{{nullptr, 0}};
    const auto [entry, added] = known.try_emplace(ascsim_device.site, 0);
    if (added && sites().size() <= std::numeric_limits<Caller>::max()) {
        entry->second = static_cast<Caller>(sites().size());
        sites().push_back(ascsim_device.site);
    }
    return entry->second;
}

void act_for(Caller line) {
    // The name has been in GM, where a kernel can overwrite it.
    if (line != 0 && line < sites().size()) {
        ascsim_device.site = sites()[line];
    }
}

}  // namespace ascsim::port
