// One access as the race finders remember it.
#pragma once

#include "models/check/order.h"
#include "models/isa/overlap.h"

namespace ascsim::check {

// Who touched some bytes, and how.
struct Stamp {
    isa::Issuer issuer;
    const char* name = "";
    std::uint64_t launch = 0;
    RunId run = 0;
    Pipe pipe = Pipe::None;
    std::uint8_t lane = 0;
    isa::AccessKind kind = isa::AccessKind::Read;
    std::uint8_t flags = 0;

    bool writes() const { return kind != isa::AccessKind::Read; }
    bool same_actor(const Stamp& other) const {
        return run == other.run && lane == other.lane && kind == other.kind && flags == other.flags;
    }
};

struct Touch {
    Touch(const Stamp& by, const isa::Region& bytes) : stamp(by), region(bytes) {}

    Stamp stamp;
    isa::Region region;

    isa::Interval hull() const { return region.hull(); }
};

// Only in UB can a scalar access still be on its way when the next instruction starts.
inline std::uint8_t lane_of(const isa::Ticket& ticket, const isa::Access& access) {
    return ticket.pipe() == Pipe::S && access.space != Space::UB ? kIssueLane : index_of(ticket.pipe());
}
inline Stamp stamp_of(const isa::Ticket& ticket, const isa::Access& access, const Order& order) {
    const std::uint32_t core = ticket.issuer.core;
    return {ticket.issuer,         ticket.definition->name,
            order.launch_of(core), order.run_of(core),
            ticket.pipe(),         lane_of(ticket, access),
            access.kind,           static_cast<std::uint8_t>(access.flags & ~isa::Access::kPadding)};
}
inline Touch touch_of(const isa::Ticket& ticket, const isa::Access& access, const Order& order) {
    return {stamp_of(ticket, access, order), access.region};
}
// Whether two accesses of one core keep their order without any synchronisation.
bool is_ordered_by_hardware(const ChipSpec& spec, const Stamp& earlier, const Stamp& later);

// Touches in their order of arrival. A repeat of a region by the same actor supersedes the earlier one, so the
// log follows the bytes in use and not the length of the run.
class TouchLog {
public:
    void add(const Stamp& stamp, const isa::Region& region) {
        if (touches_.size() == limit_) {
            drop_superseded();
        }
        touches_.emplace_back(stamp, region);
        hull_.include(region.hull());
        newest_ = stamp.issuer.serial;
    }
    // Grows the newest touch if this one continues it and nothing since `since` can tell them apart.
    bool extend(const Touch& touch, std::uint64_t since);
    void clear() {
        touches_.clear();
        hull_ = {};
        newest_ = 0;
    }

    const std::vector<Touch>& touches() const { return touches_; }
    const isa::Interval& hull() const { return hull_; }
    std::uint64_t newest() const { return newest_; }  // the serial of the last touch

private:
    static constexpr std::size_t kLeastLimit = 32;

    void drop_superseded();

    std::vector<Touch> touches_;
    isa::Interval hull_;
    std::uint64_t newest_ = 0;
    std::size_t limit_ = kLeastLimit;
};

inline isa::Region region_of(isa::Interval bytes) { return {bytes.begin, bytes.empty() ? 0 : bytes.end - bytes.begin}; }

// visit(Interval) for all bytes that both hold. It takes a step for each run of the first.
template <typename Visit>
void for_each_overlap(const isa::Region& walked, const isa::Region& other, Visit&& visit) {
    walked.for_each_run([&](isa::Interval rest) {
        while (const std::optional<isa::Interval> both = isa::find_overlap(other, region_of(rest))) {
            visit(*both);
            rest.begin = both->end;
        }
    });
}

// ChipSpec::owner_of for each core and space.
std::vector<std::array<int, kSpaces>> owners_of_memories(const ChipSpec& spec);

using isa::describe_bytes;                                // "UB 0x0..0x1fff"
std::string describe_actor(const char* name, Pipe pipe);  // "Mul (V)"

}  // namespace ascsim::check
