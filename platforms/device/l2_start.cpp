#include "platforms/device/l2_start.h"

#include "models/spec/text.h"

namespace ascsim {
namespace {

const OptionRegistration kOptions{{
    {"l2", "STATE",
     "each launch finds L2 as earlier ones left it (kept, the default), empty (cold), or holding all allocations, as "
     "far as they fit (warm)"},
}};

}  // namespace

L2Start::L2Start(const Options& options, memory::L2Cache& cache, isa::Observers& observers) : cache_(cache) {
    const std::string state = lower_case(options.text("l2", "kept"));
    if (state != "kept" && state != "cold" && state != "warm") {
        throw UsageError("--l2 " + options.text("l2", "") + " is not a state; write kept, cold or warm");
    }
    warm_ = state == "warm";
    if (state != "kept") {
        observers.attach(*this, {});
    }
}

void L2Start::launch_began(const isa::Launch& /*launch*/) {
    cache_.empty();
    for (auto allocation = allocations_.begin(); warm_ && allocation != allocations_.end(); ++allocation) {
        cache_.preload({allocation->first, allocation->second});
    }
}

}  // namespace ascsim
