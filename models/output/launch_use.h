// For the page: which parts of the local memories a launch uses, and in which types it computes.
#pragma once

#include <bitset>
#include <boost/json/object.hpp>
#include <functional>
#include <map>
#include <set>

#include "models/isa/observer.h"

namespace ascsim::output {

// Follows one launch at a time, and takes its cores together.
class LaunchUse final : public isa::Observer {
public:
    LaunchUse(const ChipSpec& spec, std::function<void(boost::json::object)> measured)
        : spec_(spec), measured_(std::move(measured)) {}

    void launch_began(const isa::Launch& launch) override;
    void launch_ended(const isa::Launch& launch) override;
    void buffer_event(const isa::Issuer& issuer, const isa::BufferEvent& event) override;
    void finished(const isa::Ticket& ticket) override;
    void micro_operations(const isa::Ticket& function, const isa::MicroTrace& trace) override;

private:
    static constexpr std::size_t kCells = 512;  // equal parts of a memory

    struct Memory {
        std::set<std::tuple<std::uint64_t, std::uint64_t, isa::SourceId>> buffers;  // address, bytes, line
        bool has_more_buffers = false;
        std::bitset<kCells> touched;
        std::uint64_t touched_end = 0;
    };
    struct Arithmetic {
        std::uint64_t operations = 0;
        double cycles_at_peak = 0;  // on one unit
    };
    using ByType = std::map<std::pair<DataType, bool>, Arithmetic>;  // and whether it is HF32

    void touch(Space space, const isa::Region& region);
    void add_micro_operation(const isa::MicroOp& operation);
    void add_vector_work(DataType type, std::uint64_t operations);
    boost::json::object describe(Space space) const;
    static boost::json::object describe(const ByType& types, std::uint64_t units);

    const ChipSpec& spec_;
    const std::function<void(boost::json::object)> measured_;
    std::array<Memory, kSpaces> memories_;
    ByType cube_;
    ByType vector_;
};

}  // namespace ascsim::output
