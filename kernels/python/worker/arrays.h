// Python's arrays as allocations in GM. They lie in a memory file that both processes map, and here each is mapped over
// its allocation, so the worker copies nothing.
#pragma once

#include <boost/json/array.hpp>
#include <memory>
#include <vector>

#include "models/memory/leases.h"

namespace ascsim::worker {

class Arrays final : private memory::Leases::Holder {
public:
    explicit Arrays(int memory_file);
    ~Arrays() override;

    // Each has an `offset` in the file and `bytes`, and `is_fresh` if it holds no values yet. Throws UsageError.
    void place(const boost::json::array& places);
    // Of an `offset` into the one whose index is `array`.
    void* address(const boost::json::value& pointer) const;
    // After a launch: the indices of those that it wrote.
    boost::json::array hand_back();

private:
    class Mapped;

    void bytes_will_change(const memory::Leases& leases, const isa::Region& region, std::uint64_t serial) override;

    const int file_;
    memory::Leases& leases_;  // GM's, through which every write passes
    std::vector<std::unique_ptr<Mapped>> arrays_;
    std::vector<std::size_t> slots_;  // by index: the lease that tells of an array's first write
};

}  // namespace ascsim::worker
