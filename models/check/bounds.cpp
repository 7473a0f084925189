#include "models/check/bounds.h"

#include "models/check/touch.h"
#include "models/spec/text.h"

namespace ascsim::check {
namespace {

std::string deed_of(const isa::Ticket& ticket, const isa::Access& access) {
    return describe_actor(ticket.definition->name, ticket.pipe()) + (access.writes() ? " writes " : " reads ") +
           describe_bytes(access.space, access.region.hull());
}

std::string describe_allocation(isa::Interval bytes) {
    return "allocation of " + std::to_string(bytes.end - bytes.begin) + " bytes at GM " + hex(bytes.begin);
}

}  // namespace

std::uint64_t rounded_end(const ChipSpec& spec, isa::Interval allocation) {
    return allocation.begin + round_up(allocation.end - allocation.begin, 32) +
           isa::instruction_set(spec).malloc_padding_bytes;
}

void Bounds::buffer_event(const isa::Issuer& issuer, const isa::BufferEvent& event) {
    using Kind = isa::BufferEvent::Kind;
    if ((event.kind == Kind::Reserve || event.kind == Kind::Place) && event.bytes != 0) {
        buffers_[issuer.core][{memory_of(event.space), event.address}] = {event.address + event.bytes, issuer,
                                                                          event.kind == Kind::Place, ++buffers_made_};
    }
}

const Bounds::Buffers::value_type* Bounds::buffer_at(std::uint32_t core, Space space, std::uint64_t address) const {
    const Buffers::value_type* newest = nullptr;
    const Buffers& buffers = buffers_[core];
    for (auto entry = buffers.lower_bound({memory_of(space), 0}),
              end = buffers.upper_bound({memory_of(space), address});
         entry != end; ++entry) {
        if (address < entry->second.end && (newest == nullptr || entry->second.age > newest->second.age)) {
            newest = &*entry;
        }
    }
    return newest;
}

void Bounds::overran(const isa::Issuer& issuer, Space space, isa::Interval bytes) {
    const std::uint64_t size = spec_.size_of(space);
    const Buffers::value_type* touched =
        size == 0 ? nullptr : buffer_at(issuer.core, space, std::max(size, bytes.begin));
    if (touched == nullptr) {
        return;
    }
    // An allocator goes on after the buffer that crosses the end, so that one is to blame for all later ones.
    const Buffers::value_type* crossing = touched->second.placed ? nullptr : buffer_at(issuer.core, space, size);
    const auto& [place, buffer] = crossing != nullptr ? *crossing : *touched;
    std::uint64_t needed = touched->second.end;
    for (const auto& [later_place, later] : buffers_[issuer.core]) {
        if (later_place.first == place.first && !later.placed && !buffer.placed && later.age > buffer.age) {
            needed = std::max(needed, later.end);
        }
    }
    faults_.report({isa::Rule::Capacity,
                    buffer.issuer,
                    "this allocation of " + std::to_string(buffer.end - place.second) + " bytes takes " +
                        name_of(place.first) + " to " + std::to_string(buffer.end) + ", but " + spec_.name + " has " +
                        std::to_string(size),
                    "shrink the tiles or use fewer buffers, by " + std::to_string(needed - size) + " bytes or more",
                    {{issuer.source, describe_bytes(space, bytes) + " is used here"}}});
}

isa::Fault Bounds::leaves_tensor(const isa::Ticket& ticket, const isa::Access& access) const {
    const isa::Operand& operand = ticket.instruction.operands[access.operand];
    isa::Fault fault{isa::Rule::Bounds, ticket.issuer,
                     deed_of(ticket, access) + ", but its tensor is " +
                         describe_bytes(access.space, {operand.tensor_begin, operand.tensor_end}),
                     "check the offset, the length and the strides, or allocate a larger tensor"};
    const isa::Interval hull = access.region.hull();
    const isa::Interval own = bytes_of_tensor(operand);
    const auto stray = isa::find_overlap(
        access.region, hull.begin < own.begin ? isa::Region(0, own.begin) : isa::Region(own.end, hull.end - own.end));
    if (const Buffers::value_type* hit = stray ? buffer_at(ticket.issuer.core, access.space, stray->begin) : nullptr) {
        const std::string bytes = describe_bytes(access.space, {hit->first.second, hit->second.end});
        fault.message += "; it runs into the buffer " + bytes;
        fault.related.push_back({hit->second.issuer.source, "the buffer " + bytes + " is allocated here"});
    }
    return fault;
}

std::optional<isa::Interval> Bounds::allocation_before(std::uint64_t address) const {
    auto entry = allocations_.upper_bound(address);
    if (entry == allocations_.begin()) {
        return std::nullopt;
    }
    --entry;
    return isa::Interval{entry->first, entry->second};
}

std::optional<isa::Interval> Bounds::nearest_tagged(std::uint32_t tag, std::uint64_t address) const {
    const auto distance = [&](std::uint64_t begin) { return std::max(begin, address) - std::min(begin, address); };
    std::optional<isa::Interval> nearest;
    for (const auto& [begin, end] : allocations_) {
        if (isa::allocation_tag(begin) == tag && (!nearest || distance(begin) < distance(nearest->begin))) {
            nearest = {begin, end};
        }
    }
    return nearest;
}

std::optional<isa::Fault> Bounds::check_gm(const isa::Ticket& ticket, const isa::Access& access) const {
    const isa::Interval hull = access.region.hull();
    const std::uint32_t tag = ticket.instruction.operands[access.operand].allocation;
    std::optional<isa::Interval> own = allocation_before(hull.begin);
    if (tag != 0 && (!own || isa::allocation_tag(own->begin) != tag)) {
        own = nearest_tagged(tag, hull.begin);
    } else if (tag == 0 && own && hull.begin >= rounded_end(spec_, *own)) {
        own.reset();
    }
    if (own && hull.begin >= own->begin && hull.end <= own->end) {
        return std::nullopt;
    }
    std::optional<isa::Interval> hit = allocation_before(hull.end - 1);
    if (hit && (!hit->overlaps(hull) || (own && hit->begin == own->begin))) {
        hit.reset();
    }
    const bool in_rounding = own && !hit && hull.begin >= own->begin && hull.end <= rounded_end(spec_, *own);
    if (in_rounding && !access.writes()) {
        return std::nullopt;
    }
    isa::Fault fault{isa::Rule::Bounds, ticket.issuer, deed_of(ticket, access),
                     "move only the valid elements (DataCopyPad takes any length), or allocate more"};
    if (!own) {
        fault.message += hit ? ", which starts in no allocation" : ", which lies in no aclrtMalloc allocation";
        fault.fix = "check the block's offset, and that the memory has not been freed";
    } else if (hull.begin < own->begin) {
        fault.message +=
            ", " + std::to_string(own->begin - hull.begin) + " bytes before its " + describe_allocation(*own);
        fault.fix = "check the block's offset";
    } else {
        fault.message +=
            ", " + std::to_string(hull.end - own->end) + " bytes past the end of its " + describe_allocation(*own);
        if (const std::uint64_t system = spec_.chip.workspace_bytes;
            hull.begin >= own->begin + system && own->end - own->begin < system && hull.begin < own->end + system) {
            fault.fix = "if this is a workspace, add its system part, GetLibApiWorkSpaceSize(), to the allocation";
        } else if (hull.begin >= own->end && !in_rounding) {
            fault.fix = "check the block's offset, or allocate more";
        }
    }
    if (in_rounding) {
        fault.message += ", but within what aclrtMalloc adds";
        fault.severity = isa::Severity::Warning;
    } else if (hit) {
        fault.message += "; it runs into the " + describe_allocation(*hit);
    }
    return fault;
}

std::optional<isa::Fault> Bounds::check(const isa::Ticket& ticket, const isa::Access& access) const {
    if (access.space == Space::GM) {
        // A chip that is used as a library has no allocations to check against.
        return allocations_.empty() ? std::nullopt : check_gm(ticket, access);
    }
    const isa::Operand& operand = ticket.instruction.operands[access.operand];
    const isa::Interval hull = access.region.hull();
    const isa::Interval own = bytes_of_tensor(operand);
    const std::uint64_t end = (access.flags & isa::Access::kPadding) != 0 ? hull.begin + 1 : hull.end;
    if (operand.tensor_begin == operand.tensor_end || operand.space != access.space ||
        (hull.begin >= own.begin && end <= own.end)) {
        return std::nullopt;
    }
    return leaves_tensor(ticket, access);
}

}  // namespace ascsim::check
