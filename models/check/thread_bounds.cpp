#include "models/check/thread_bounds.h"

#include "models/check/touch.h"

namespace ascsim::check {
namespace {

isa::Interval bytes_of_lane(const isa::WarpEvent& event, std::uint32_t lane) {
    return {event.addresses[lane], event.addresses[lane] + event.facts->operation.bytes};
}

bool holds(isa::Interval whole, isa::Interval part) { return whole.begin <= part.begin && part.end <= whole.end; }

}  // namespace

// The fault's message is what follows the bytes.
void ThreadBounds::report(isa::Fault fault, const isa::Ticket& function, const isa::WarpEvent& event,
                          std::uint32_t lane) {
    fault.issuer = function.issuer;
    fault.issuer.source = event.source;
    fault.message = describe_thread(*event.call, event.warp * isa::kWarpSize + lane) + " " +
                    verb_of(event.facts->operation.code) + " " +
                    describe_bytes(event.space, bytes_of_lane(event, lane)) + fault.message;
    faults_.report(std::move(fault));
}

bool ThreadBounds::lies_in_allocation(isa::Interval bytes, std::uint64_t tag) const {
    const auto next = allocations_.upper_bound(bytes.begin);
    return next != allocations_.begin() && bytes.end <= std::prev(next)->second &&
           (tag == 0 || tag == isa::allocation_tag(std::prev(next)->first));
}

void ThreadBounds::check_gm(const isa::Ticket& function, const isa::WarpEvent& event, std::uint32_t lane) {
    const isa::Interval bytes = bytes_of_lane(event, lane);
    const std::uint64_t tag = event.pointers[lane] >> isa::kPointerBits;
    if (lies_in_allocation(bytes, tag)) {
        return;
    }
    isa::Ticket stand_in;
    stand_in.definition = function.definition;
    stand_in.description.pipe = function.pipe();
    stand_in.instruction.operands[0].allocation = static_cast<std::uint32_t>(tag);
    const bool reads = event.facts->operation.code == isa::SimtCode::Load;
    if (std::optional<isa::Fault> fault = bounds_.check(
            stand_in, {region_of(bytes), Space::GM, reads ? isa::AccessKind::Read : isa::AccessKind::Write})) {
        fault->message.erase(0, fault->message.find(", "));
        fault->fix = "check the index, and let the threads beyond the last element do nothing";
        report(std::move(*fault), function, event, lane);
    }
}

void ThreadBounds::check_ub(const isa::Ticket& function, const isa::WarpEvent& event) {
    const bool has_array = event.facts->array != 0;
    const isa::Interval own =
        has_array ? event.call->arrays[event.facts->array - 1] : isa::Interval{0, event.call->ub_bytes};
    if (holds(own, event.hull)) {
        return;
    }
    isa::LaneMask lanes = event.lanes;
    while (holds(own, bytes_of_lane(event, isa::first_lane(lanes)))) {
        lanes &= lanes - 1;
    }
    const std::string whose = has_array ? ", but its array " : ", but the kernel's part of UB ";
    report({isa::Rule::Bounds,
            {},
            whose + (own.empty() ? "is empty" : "is " + describe_bytes(Space::UB, own)),
            "check the index, and the size of the array; an extern array has the size that the launch gives it"},
           function, event, isa::first_lane(lanes));
}

void ThreadBounds::access(const isa::Ticket& function, const isa::WarpEvent& event) {
    const std::uint32_t bytes = event.facts->operation.bytes;
    const std::uint64_t sample = event.pointers[isa::first_lane(event.lanes)];
    std::uint64_t any_bits = 0;
    std::uint64_t differences = 0;
    isa::for_each_lane(event.lanes, [&](std::uint32_t lane) {
        any_bits |= event.addresses[lane];
        differences |= event.pointers[lane] ^ sample;
    });
    if (any_bits % bytes != 0) {
        isa::LaneMask lanes = event.lanes;
        while (event.addresses[isa::first_lane(lanes)] % bytes == 0) {
            lanes &= lanes - 1;
        }
        report({isa::Rule::Alignment,
                {},
                ", which does not start at a multiple of " + std::to_string(bytes) + " B",
                "use a pointer to a narrower type, or align the address to the type"},
               function, event, isa::first_lane(lanes));
    }
    if (event.space == Space::UB) {
        check_ub(function, event);
    } else if (differences >> isa::kPointerBits != 0 || !lies_in_allocation(event.hull, sample >> isa::kPointerBits)) {
        isa::for_each_lane(event.lanes, [&](std::uint32_t lane) { check_gm(function, event, lane); });
    }
}

}  // namespace ascsim::check
