#include "models/check/thread_flow.h"

#include <utility>

namespace ascsim::check {
namespace {

using isa::for_each_lane;
using isa::kWarpSize;
using isa::LaneMask;
using isa::SimtCode;

constexpr const char* kName = "a SIMT thread";

std::uint64_t key_of(std::uint32_t step, std::uint32_t warp) { return std::uint64_t{step} << 32U | warp; }

// visit(Interval, LaneMask) for each run of lanes whose bytes follow each other.
template <typename Visit>
void for_each_run(const isa::WarpEvent& event, Visit&& visit) {
    isa::Interval run;
    LaneMask lanes = 0;
    for_each_lane(event.lanes, [&](std::uint32_t lane) {
        if (lanes == 0 || event.addresses[lane] != run.end) {
            if (lanes != 0) {
                visit(run, lanes);
            }
            run.begin = event.addresses[lane];
            lanes = 0;
        }
        run.end = event.addresses[lane] + event.facts->operation.bytes;
        lanes |= 1U << lane;
    });
    visit(run, lanes);
}

}  // namespace

// Returns whether any active lane has a taint. If none has, `taints` means nothing.
bool ThreadFlow::gather(const Current& current, const isa::SimtSources& sources, Taints& taints) {
    bool any = false;
    for (std::uint32_t i = 0; i < sources.count && !current.core.results.empty(); ++i) {
        const auto found = current.core.results.find(key_of(sources.steps[i], current.event.warp));
        for_each_lane(found != current.core.results.end() ? current.event.lanes : 0, [&](std::uint32_t lane) {
            if (const Taint& taint = found->second[lane]) {
                taints = std::exchange(any, true) ? taints : Taints{};
                taints[lane] = taints[lane] ? taints[lane] : taint;
            }
        });
    }
    return any;
}

// Null stands for none.
void ThreadFlow::set_result(const Current& current, const Taints* taints) {
    auto& results = current.core.results;
    const std::uint64_t key = key_of(current.event.step, current.event.warp);
    if (taints == nullptr && (results.empty() || results.count(key) == 0)) {
        return;
    }
    Taints& result = results[key];
    const bool accumulates = current.event.facts->has(isa::SimtStepFacts::kAccumulates);
    for_each_lane(current.event.lanes, [&](std::uint32_t lane) {
        if (!accumulates || !result[lane]) {
            result[lane] = taints != nullptr ? (*taints)[lane] : Taint{};
        }
    });
}

Use ThreadFlow::use_of(const Current& current, const Taint& taint) {
    Use use{current.function.issuer, kName, Pipe::V, taint.space, {taint.address, taint.address + taint.bytes}};
    use.issuer.source = taint.source;
    return use;
}

// Returns the lanes with any label. Only one whose every byte has a label is tainted: the others may be padded structs.
LaneMask ThreadFlow::read_labels(const Current& current, Taints& taints) {
    const isa::WarpEvent& event = current.event;
    const ShadowMemory& memory = *memories_.memory(current.function.issuer.core, event.space);
    if (!memory.any(event.hull)) {
        return 0;
    }
    const std::uint8_t bytes = event.facts->operation.bytes;
    LaneMask labelled = 0;
    taints = {};
    for_each_run(event, [&](isa::Interval run, LaneMask lanes) {
        memory.for_each_stretch(run, [&](isa::Interval stretch, Label label) {
            for_each_lane(lanes, [&](std::uint32_t lane) {
                const std::uint64_t address = event.addresses[lane];
                labelled |= stretch.overlaps({address, address + bytes}) ? 1U << lane : 0;
                if (stretch.begin <= address && address + bytes <= stretch.end) {
                    taints[lane] = {label, 0, event.space, bytes, event.source, address};
                }
            });
        });
    });
    return labelled;
}

void ThreadFlow::report_idle_lane(const Current& current, std::uint32_t lane, const Taint& taint, const char* use) {
    const isa::WarpEvent& event = current.event;
    isa::Fault fault{isa::Rule::Uninitialized,
                     current.function.issuer,
                     "a shuffle reads lane " + std::to_string(taint.idle_lane - 1) + ", which is not active, and " +
                         describe_thread(*event.call, event.warp * kWarpSize + lane) + " uses the value",
                     "let all lanes that are read make the call, or drop the value where its lane is not active",
                     {{event.source, use}}};
    fault.issuer.source = taint.source;
    faults_.report(std::move(fault));
}

void ThreadFlow::exchange(const Current& current) {
    const isa::WarpEvent& event = current.event;
    const bool shuffles = event.facts->operation.code == SimtCode::Shuffle;
    const bool any = gather(current, event.facts->value, values_);
    if (!any && (!shuffles || event.lanes == UINT32_MAX)) {
        set_result(current, nullptr);
        return;
    }
    const auto* first = std::find_if(values_.begin(), values_.end(), [](const Taint& taint) { return !!taint; });
    Taints taken{};
    for_each_lane(event.lanes, [&](std::uint32_t lane) {
        const auto from = static_cast<std::uint8_t>(event.pointers[lane] % kWarpSize);
        if (shuffles && (event.lanes >> from & 1U) == 0) {
            taken[lane] = {kClean, static_cast<std::uint8_t>(from + 1), Space::None, 0, event.source};
        } else if (any) {
            taken[lane] = shuffles ? values_[from] : *first;
        }
    });
    set_result(current, &taken);
}

// `before` has the taints of what an atomic adds to, or is null.
void ThreadFlow::store(const Current& current, const Taints* before, LaneMask labelled) {
    const isa::WarpEvent& event = current.event;
    ShadowMemory& memory = *memories_.memory(current.function.issuer.core, event.space);
    if (labelled != 0) {
        for_each_run(event, [&](isa::Interval run, LaneMask /*lanes*/) { memory.assign(run, kClean); });
    }
    const bool any = gather(current, event.facts->value, values_);
    for_each_lane(any || before != nullptr ? event.lanes : 0, [&](std::uint32_t lane) {
        const bool is_own = any && values_[lane];
        const Taint taint = is_own ? values_[lane] : before != nullptr ? (*before)[lane] : Taint{};
        if (taint.idle_lane != 0) {
            report_idle_lane(current, lane, taint, "it is stored here");
        } else if (taint) {
            const std::uint8_t bytes = event.facts->operation.bytes;
            const Use use = use_of(current, {kClean, 0, event.space, bytes, event.source, event.addresses[lane]});
            Use origin = use_of(current, taint);
            // In GM's name, the rule takes a computation for an atomic's.
            origin.space = is_own && origin.space == Space::GM ? Space::None : origin.space;
            const bool moves =
                event.facts->has(isa::SimtStepFacts::kMoves) && event.facts->operation.code == SimtCode::Store;
            const Label label = moves ? taint.label : policy_.computed(origin, taint.label);
            memory.assign(use.bytes, event.space == Space::GM ? policy_.stored(use, label, false) : label);
        }
    });
}

LaneMask ThreadFlow::step(const isa::Ticket& function, const isa::WarpEvent& event) {
    const Current current{function, event, cores_[function.issuer.core]};
    if (std::exchange(current.core.serial, function.issuer.serial) != function.issuer.serial) {
        current.core.results.clear();
    }
    const isa::SimtOperation operation = event.facts->operation;
    for_each_lane(gather(current, event.facts->decision, values_) ? event.lanes : 0, [&](std::uint32_t lane) {
        if (const Taint& taint = values_[lane]; taint.idle_lane != 0) {
            report_idle_lane(current, lane, taint, "it decides this address or branch");
        } else if (taint) {
            policy_.loaded(use_of(current, taint), taint.label, true);
        }
    });
    if (operation.code == SimtCode::Shuffle || operation.code == SimtCode::Reduce) {
        exchange(current);
    }
    if (event.space == Space::None) {
        return 0;
    }
    const LaneMask labelled = read_labels(current, memory_);
    const Taints* found = labelled != 0 ? &memory_ : nullptr;
    if (operation.code != SimtCode::Load) {
        const bool keeps = operation.code == SimtCode::Atomic && operation.function != isa::SimtFunction::Exchange;
        store(current, keeps ? found : nullptr, labelled);
    }
    if (operation.code != SimtCode::Store) {
        set_result(current, found);
    }
    return labelled;
}

}  // namespace ascsim::check
