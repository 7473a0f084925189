// The memory of aclrtMallocHost. The host's own loads and stores are no events, so the two ends of an asynchronous copy
// are watched until the host has waited for it: a source by its hash, a destination by closing its pages.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <map>
#include <optional>

#include "models/isa/fault.h"
#include "models/isa/observer.h"

namespace ascsim {

class PinnedMemory {
public:
    static constexpr std::size_t kMaxWatched = 256;  // copies in flight; more go unwatched

    struct Copy {
        const char* call = "";
        isa::SourceId source = 0;
        isa::StreamId stream = 0;
        isa::TaskId task = 0;
        isa::Region region;
        bool to_host = false;
    };

    explicit PinnedMemory(isa::FaultLog& faults) : faults_(faults) {}

    void* allocate(std::uint64_t bytes);  // null if the host has no room
    // Ends the allocation that begins there. It stays mapped until `release`.
    std::optional<isa::Interval> free(const void* pointer);
    static void release(isa::Interval bytes);
    std::optional<isa::Interval> containing(const void* pointer) const;

    void watch(const Copy& copy);
    // Lets one of our own copies use these bytes.
    void use(isa::Interval bytes, bool writes, const std::function<void()>& work);
    // Reports what the host has done to the copies that `is_over`, and to closed pages. The former are then unwatched.
    void settle(const std::function<bool(const Copy&)>& is_over);
    // For a signal handler: if the address lies in a closed page, notes that, opens it and returns true.
    bool absorb(const void* address) noexcept;

private:
    struct Watch {
        Copy copy;
        std::size_t hash = 0;
        // The closed pages, for a signal handler to read.
        std::atomic<std::uint64_t> begin{0};
        std::atomic<std::uint64_t> end{0};
        std::atomic<bool> touched{false};

        bool in_use() const { return copy.task != 0; }
    };

    void protect(isa::Interval bytes, int protection);
    void verify(Watch& watch);
    void report(const Copy& copy);
    void drop(Watch& watch);

    isa::FaultLog& faults_;
    std::map<std::uint64_t, std::uint64_t> blocks_;  // the ends, by beginning
    std::array<Watch, kMaxWatched> watches_;
    std::size_t watched_ = 0;
};

}  // namespace ascsim
