// --l2: what L2 holds when a launch begins.
#pragma once

#include <map>

#include "models/memory/l2_cache.h"
#include "platforms/device/options.h"

namespace ascsim {

class L2Start : public isa::Observer {
public:
    // Attaches itself if the options ask for anything but the default. Throws UsageError.
    L2Start(const Options& options, memory::L2Cache& cache, isa::Observers& observers);

    void gm_allocated(isa::Interval bytes) override { allocations_[bytes.begin] = bytes.end; }
    void gm_freed(isa::Interval bytes) override { allocations_.erase(bytes.begin); }
    void launch_began(const isa::Launch& launch) override;

private:
    memory::L2Cache& cache_;
    bool warm_ = false;
    std::map<std::uint64_t, std::uint64_t> allocations_;
};

}  // namespace ascsim
