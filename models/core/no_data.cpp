#include "models/core/no_data.h"

#include "models/isa/families/scalar.h"
#include "models/isa/micro_trace.h"
#include "models/isa/simt_run.h"
#include "models/spec/text.h"

namespace ascsim::core {
namespace {

constexpr std::uint64_t kLargestCopy = 4096;

// Only the cube reads these, and it computes nothing.
bool is_unread(Space space) { return space == Space::L0A || space == Space::L0B; }

bool is_small_copy(const isa::Ticket& ticket) {
    const isa::Work& work = ticket.description.work;
    return !ticket.description.moves.empty() && work.bytes <= kLargestCopy && !is_unread(work.to);
}

}  // namespace

isa::ByteSet& UnknownBytes::local(std::uint32_t core, Space space) {
    const int owner = spec_.owner_of(core, space);
    isa::ByteSet& unknown = local_[owner < 0 ? core : static_cast<std::uint32_t>(owner)][index_of(memory_of(space))];
    if (!unknown.sized()) {
        unknown.reset(spec_.size_of(space), false);
    }
    return unknown;
}

bool UnknownBytes::is_unknown(std::uint32_t core, const isa::Access& access) {
    if (access.space != Space::GM) {
        return local(core, access.space).any(access.region);
    }
    const isa::Interval hull = access.region.hull();
    for (auto stretch = gm_.upper_bound(hull.begin); stretch != gm_.end() && stretch->second < hull.end; ++stretch) {
        if (isa::find_overlap(access.region, {stretch->second, stretch->first - stretch->second})) {
            return true;
        }
    }
    return false;
}

const isa::Access* UnknownBytes::unknown_source(const isa::Ticket& ticket) {
    for (const isa::Access& access : ticket.description.accesses) {
        if (access.kind != isa::AccessKind::Write && is_unknown(ticket.issuer.core, access)) {
            return &access;
        }
    }
    return nullptr;
}

void UnknownBytes::mark_gm(isa::Interval bytes, bool unknown) {
    isa::Interval all = bytes;
    auto stretch = gm_.lower_bound(bytes.begin);
    for (; stretch != gm_.end() && stretch->second <= bytes.end; stretch = gm_.erase(stretch)) {
        all.include({stretch->second, stretch->first});
    }
    if (unknown) {
        gm_.emplace_hint(stretch, all.end, all.begin);
        return;
    }
    for (const isa::Interval rest : {isa::Interval{all.begin, bytes.begin}, isa::Interval{bytes.end, all.end}}) {
        if (!rest.empty()) {
            gm_.emplace(rest.end, rest.begin);
        }
    }
}

void UnknownBytes::host_copied(isa::Interval from, isa::Interval to) {
    mark_gm(to, is_unknown(0, {{from.begin, from.end - from.begin}, Space::GM}));
}

void UnknownBytes::stop(const isa::Ticket& ticket, const isa::Access& access, const char* use) {
    isa::Fault fault{isa::Rule::Limit, ticket.issuer,
                     std::string(ticket.definition->name) + " uses " + name_of(access.space) + " " +
                         hex(access.region.base()) + " as " + use + ", but --no-data has not computed it",
                     "run without --no-data: this kernel's course depends on its data"};
    fault.fatal = true;
    faults_.report(std::move(fault));
}

DataPolicy::Choice NoData::choose(const isa::Ticket& ticket) {
    // One whose addresses come from data has to execute, to publish its footprint.
    const bool executes =
        ticket.description.data_dependent == Space::None ? is_small_copy(ticket) : !unknown_.refuses_indices(ticket);
    return executes ? Choice::Execute : Choice::Skip;
}

bool UnknownBytes::refuses_indices(const isa::Ticket& ticket) {
    const isa::Access* unknown = unknown_source(ticket);
    if (unknown != nullptr) {
        stop(ticket, *unknown, "an index");
    }
    return unknown != nullptr;
}

// No data steers a function that has a shape. Others do execute, but on unknown bytes, which must not choose their
// addresses or steer their code.
void UnknownBytes::micro_operations(const isa::Ticket& function, const isa::MicroTrace& trace) {
    if (trace.shape == 0) {
        std::vector<bool>& registers = registers_[function.issuer.serial];
        trace.for_each([&](const isa::MicroEvent& event) { follow(function, event, registers); });
    }
}

void UnknownBytes::follow(const isa::Ticket& function, const isa::MicroEvent& event, std::vector<bool>& registers) {
    const isa::MicroRecord& record = *event.operation->record;
    const isa::MicroCode code = record.form.code;
    const isa::AccessClass kind = class_of(code);
    registers.resize(record.registers + 1U);
    const bool merges = (record.form.flags & isa::MicroForm::kMerge) != 0;
    bool unknown = registers[record.sources[0]] || registers[record.sources[1]] || registers[record.sources[2]] ||
                   registers[record.mask] || (merges && registers[record.results[0]]);
    const bool gathers = code == isa::MicroCode::Gather || code == isa::MicroCode::GatherBlocks;
    const bool steers =
        (gathers && unknown) || (code == isa::MicroCode::Scatter && registers[record.sources[1]]) ||
        ((kind != isa::AccessClass::None || (code == isa::MicroCode::Squeeze && record.form.variant != 0)) &&
         registers[record.mask]);
    for (const isa::MicroRun& run : event.operation->runs) {
        isa::ByteSet& bytes = local(function.issuer.core, Space::UB);
        if (is_store(kind)) {
            bytes.assign(isa::Region(run.address, run.bytes), unknown);
        } else {
            unknown = unknown || bytes.any(isa::Region(run.address, run.bytes));
        }
    }
    if (steers || (kind == isa::AccessClass::ScalarLoad && unknown)) {
        isa::Fault fault{isa::Rule::Limit, function.issuer,
                         std::string(event.name) + " depends on a value that --no-data has not computed",
                         "run without --no-data: this kernel's course depends on its data"};
        fault.issuer.source = event.source;
        fault.fatal = true;
        faults_.report(std::move(fault));
    }
    registers[record.results[0]] = registers[record.results[1]] = unknown;
    registers[0] = false;
}

// So does a SIMT function. Its registers are here the results of its steps.
void UnknownBytes::warp_step(const isa::Ticket& function, const isa::WarpEvent& event) {
    std::vector<bool>& results = registers_[function.issuer.serial];
    results.resize(event.call->program->step_count);
    const auto any_unknown = [&](const isa::SimtSources& sources) {
        return std::any_of(sources.steps, sources.steps + sources.count, [&](auto step) { return results[step]; });
    };
    if (any_unknown(event.facts->decision)) {
        isa::Fault fault{isa::Rule::Limit, function.issuer,
                         "a SIMT thread's address or branch depends on a value that --no-data has not computed",
                         "run without --no-data: this kernel's course depends on its data"};
        fault.issuer.source = event.source;
        fault.fatal = true;
        faults_.report(std::move(fault));
    }
    if (event.space != Space::None && event.facts->operation.code == isa::SimtCode::Load && !results[event.step]) {
        results[event.step] =
            is_unknown(function.issuer.core, {{event.hull.begin, event.hull.end - event.hull.begin}, event.space});
    }
}

void UnknownBytes::finished(const isa::Ticket& ticket) {
    if (!registers_.empty()) {
        registers_.erase(ticket.issuer.serial);
    }
    const bool scalar = ticket.definition->engine == isa::Engine::Scalar;
    const isa::Access* source = scalar || is_small_copy(ticket) ? unknown_source(ticket) : nullptr;
    if (scalar && source != nullptr && ticket.instruction.opcode != isa::kInspect) {
        stop(ticket, *source, "a scalar");
    }
    const bool unknown = source != nullptr || (!scalar && !is_small_copy(ticket));
    for (const isa::Access& access : ticket.description.accesses) {
        if (access.writes() && access.space == Space::GM) {
            access.region.for_each_run([&](isa::Interval run) { mark_gm(run, unknown); });
        } else if (access.writes() && !is_unread(access.space)) {
            local(ticket.issuer.core, access.space).assign(access.region, unknown);
        }
    }
}

}  // namespace ascsim::core
