#include "models/analysis/fence_audit.h"

#include <algorithm>

#include "models/analysis/source_text.h"
#include "models/isa/micro_op_traits.h"

namespace ascsim::analysis {
namespace {

using isa::AccessClass;
using isa::kAccessClasses;

constexpr std::uint64_t kSampledOperations = 16384;

bool may_conflict(AccessClass earlier, AccessClass later) {
    const bool both_scalar = earlier >= AccessClass::ScalarStore && later >= AccessClass::ScalarStore;
    return (isa::is_store(earlier) || isa::is_store(later)) && !both_scalar;
}

}  // namespace

void FenceAudit::Origins::include(const Origins& other) {
    const Position latest = std::max(newest, other.newest);
    const auto aged = [&](const Origins& set) {
        return latest - set.newest < 64 ? set.bits << (latest - set.newest) : 0;
    };
    *this = {latest, aged(*this) | aged(other)};
}

bool FenceAudit::Origins::has(Position load) const {
    return load <= newest && newest - load < 64 && ((bits >> (newest - load)) & 1U) != 0;
}

FenceAudit::FenceAudit(const ChipSpec& spec) : spec_(spec), functions_(spec.core_count()) {}

void FenceAudit::launch_began() {
    lines_.clear();
    seen_ = 0;
    active_ = true;
}

std::vector<FenceVerdict> FenceAudit::suspects() const {
    std::vector<FenceVerdict> found;
    for (const auto& [source, line] : lines_) {
        // Two narrow barriers are seldom faster than one wide one.
        if (!active_ || line.exempt || line.needed == line.covers || __builtin_popcount(line.needed) > 1) {
            continue;
        }
        FenceVerdict verdict{source, line.function};
        auto later = AccessClass::None;
        if (line.needed != 0) {
            const auto pair = static_cast<unsigned>(__builtin_ctz(line.needed));
            later = static_cast<AccessClass>(pair % kAccessClasses);
            verdict.held = line.beyond[pair / kAccessClasses];
            verdict.needed = std::string("LocalMemBar<MemType::") +
                             isa::name_of(static_cast<AccessClass>(pair / kAccessClasses)) +
                             ", MemType::" + isa::name_of(later) + ">";
        }
        for (std::size_t kind = 0; kind < kAccessClasses; ++kind) {
            // Nothing is computed from a store, so holding one back costs little while a barrier stays anyway.
            const bool matters = line.needed == 0 || !isa::is_store(static_cast<AccessClass>(kind));
            verdict.held += matters && kind != index_of(later) ? line.delayed[kind] : 0;
        }
        verdict.held = std::min(verdict.held, line.held);
        if (verdict.held != 0) {
            found.push_back(std::move(verdict));
        }
    }
    return found;
}

void FenceAudit::visit_fence(Function& function, const isa::Ticket& ticket, const isa::MicroEvent& event) {
    const isa::MicroForm& form = event.operation->record->form;
    const auto [entry, added] = lines_.try_emplace(event.source, Line{ticket.issuer.source});
    Line& line = entry->second;
    if (added) {
        line.exempt = excerpt_of(event.source).find("MemBar") == std::string::npos;  // it lies in a library
    }
    // The engine reads ahead, so a barrier may be waiting long before the one in front of it opens.
    const Cycle from = std::min(event.finished, std::max(event.started, function.last_opening));
    const Fence fence{function.position, &line, event.finished, event.finished - from};
    function.last_opening = event.finished;
    line.held += fence.held;
    for (unsigned earlier = 0; earlier < kAccessClasses; ++earlier) {
        const Cycle alone = std::max(from, function.done[earlier]) + spec_.vector_function.barrier_cycles;
        line.beyond[earlier] += event.finished - std::min(alone, event.finished);
        for (unsigned later = 0; later < kAccessClasses; ++later) {
            if (((form.variant >> earlier) & (form.layout >> later) & 1U) != 0 &&
                may_conflict(static_cast<AccessClass>(earlier), static_cast<AccessClass>(later))) {
                line.covers |= 1U << (earlier * kAccessClasses + later);
                function.latest[earlier][later] = function.holding[later] = fence;
            }
        }
    }
}

void FenceAudit::visit_page(Function& function, Page& page, AccessClass kind, const Origins& origins) {
    const Position load = page.last[index_of(AccessClass::VectorLoad)];
    const Position store = page.last[index_of(AccessClass::VectorStore)];
    // A store that is computed from the page's last load follows it, and so also the store before that load.
    const bool updates = kind == AccessClass::VectorStore && !page.loaded_twice && origins.has(load) && load > store;
    for (unsigned earlier = 0; earlier < kAccessClasses; ++earlier) {
        const auto other = static_cast<AccessClass>(earlier);
        const Position last = page.last[earlier];
        if (last < function.begin || last == function.position || !may_conflict(other, kind) ||
            (updates && other < AccessClass::ScalarStore)) {
            continue;
        }
        const Fence& fence = function.latest[earlier][index_of(kind)];
        if (fence.position > last) {
            fence.line->needed |= 1U << (earlier * kAccessClasses + index_of(kind));
            continue;
        }
        // No barrier orders the pair directly, so those in between may do it as a chain.
        for (const auto& fences : function.latest) {
            for (const Fence& between : fences) {
                if (between.position > last) {
                    between.line->exempt = true;
                }
            }
        }
    }
    if (kind <= AccessClass::VectorLoad) {
        page.loaded_twice = kind == AccessClass::VectorLoad && load >= function.begin && load > store;
    }
    page.last[index_of(kind)] = function.position;
}

void FenceAudit::visit(const isa::Ticket& ticket, const isa::MicroEvent& event) {
    if (++seen_ % kSampledOperations == 0 && suspects().empty()) {
        active_ = false;
        return;
    }
    const isa::MicroRecord& record = *event.operation->record;
    Function& function = functions_[ticket.issuer.core];
    ++function.position;
    if (function.serial != ticket.issuer.serial) {
        function.serial = ticket.issuer.serial;
        function.begin = function.position;
        function.holding = {};
        function.registers.resize(isa::kMaxRegisters + 1);
        function.pages.resize(ceil_div(spec_.size_of(Space::UB), isa::kRegisterBytes));
    }
    if (record.form.code == isa::MicroCode::Barrier) {
        return visit_fence(function, ticket, event);
    }
    const AccessClass kind = class_of(record.form.code);
    Origins origins = kind == AccessClass::VectorLoad ? Origins{function.position, 1} : Origins{};
    for (const isa::RegisterId source : record.sources) {
        origins.include(source != 0 ? function.registers[source] : Origins{});
    }
    function.registers[record.results[0]] = function.registers[record.results[1]] = origins;
    if (kind == AccessClass::None) {
        return;
    }
    function.done[index_of(kind)] = std::max(function.done[index_of(kind)], event.finished);
    if (Fence& fence = function.holding[index_of(kind)]; fence.line != nullptr && event.started == fence.opens) {
        fence.line->delayed[index_of(kind)] += fence.held;
        fence = {};
    }
    for (const isa::MicroRun& run : event.operation->runs) {
        for (std::size_t page = run.address / isa::kRegisterBytes;
             page * isa::kRegisterBytes < run.address + run.bytes && page < function.pages.size(); ++page) {
            visit_page(function, function.pages[page], kind, origins);
        }
    }
}

}  // namespace ascsim::analysis
