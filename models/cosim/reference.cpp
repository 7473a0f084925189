#include "models/cosim/reference.h"

#include "models/capi/extents.h"

namespace ascsim::cosim {
namespace {

std::vector<capi::Segment> segments_of(const core::Shadow& image, const std::vector<capi::Extent>& extents) {
    std::vector<capi::Segment> segments;
    segments.reserve(extents.size());
    for (const capi::Extent& extent : extents) {
        const std::uint8_t* bytes = image.at(extent.space, extent.address);
        segments.push_back({extent.space, extent.address, {bytes, bytes + extent.bytes}});
    }
    return segments;
}

}  // namespace

std::string origin_of(const char* call, const isa::Issuer& issuer, Cycle cycle, const ChipSpec& spec) {
    const isa::SourceLine& line = isa::source_line(issuer.source);
    return std::string(call) + " at " + line.file + ":" + std::to_string(line.line) + ", serial " +
           std::to_string(issuer.serial) + ", " + spec.core_name(issuer.core) + ", cycle " + std::to_string(cycle);
}

bool Reference::covers(const isa::Ticket& ticket) {
    const isa::Description& description = ticket.description;
    return capi::is_self_contained(ticket.instruction.opcode) && description.data_dependent != Space::GM &&
           (description.data_dependent != Space::None ||
            std::any_of(description.accesses.begin(), description.accesses.end(), std::mem_fn(&isa::Access::writes)));
}

template <typename Visit>
void Reference::for_each_region(Visit visit) const {
    for (const isa::Access& access : description_.accesses) {
        visit(access.space, access.region);
    }
    if (const Space space = description_.data_dependent; space != Space::None) {
        visit(space, isa::Region(0, spec_.size_of(space)));
    }
}

Reference::Reference(const core::Environment& environment, const isa::Ticket& ticket, memory::InitiatorSocket& memory)
    : spec_(environment.spec),
      instruction_(ticket.instruction),
      description_(ticket.description),
      core_(ticket.issuer.core),
      before_(description_, spec_) {
    for_each_region([&](Space space, const isa::Region& region) { read(memory, space, region); });
}

void Reference::read(memory::InitiatorSocket& memory, Space space, const isa::Region& region) const {
    memory::Transaction transaction;
    transaction.prepare(false, space, region, before_.at(space, region.base()), core_, memory::Untimed{});
    sc_core::sc_time delay;
    memory->b_transport(transaction.payload, delay);
}

void Reference::reread_flagged_sources(memory::InitiatorSocket& memory) {
    for (const isa::Access& access : description_.accesses) {
        if ((access.flags & isa::Access::kUnitFlag) != 0 && access.operand != 0) {
            read(memory, access.space, access.region);
        }
    }
}

Reference::Result Reference::run(const isa::Instruction& instruction) const {
    const core::Shadow after(description_, spec_);
    for_each_region([&](Space space, const isa::Region& region) {
        memory::copy_region(after.bases()[index_of(space)], before_.bases()[index_of(space)], region);
    });
    Result result{description_};
    execute::Context context(spec_, after.bases(), instruction, result.description);
    execute::run(context);
    result.outputs = segments_of(after, capi::written_extents(result.description));
    return result;
}

Reference::Result Reference::unit_result() const {
    isa::Instruction plain = instruction_;
    plain.mode.atomic = isa::AtomicOp::None;
    return run(plain);
}

capi::Record Reference::record_inputs(const isa::Ticket& ticket, const isa::Description& footprint) const {
    return {capi::encode(instruction_), origin_of(ticket.definition->name, ticket.issuer, ticket.times.started, spec_),
            segments_of(before_, capi::extents_of(footprint, capi::is_input))};
}

capi::Record Reference::record(const isa::Ticket& ticket) const {
    Result result = run(instruction_);
    capi::Record record = record_inputs(ticket, result.description);
    record.outputs = std::move(result.outputs);
    return record;
}

}  // namespace ascsim::cosim
