#include "models/check/suspect_reads.h"

namespace ascsim::check {
namespace {

// A read that lies further back than this many instructions counts as used.
constexpr std::size_t kRemembered = 2048;

}  // namespace

SuspectReads::SuspectReads(const ChipSpec& spec, isa::FaultLog& faults)
    : spec_(spec), faults_(faults), flow_(spec, *this), replay_(spec, *this) {}

Label SuspectReads::add_suspect(isa::Fault fault, bool judged_by_caller) {
    if (spare_labels_.empty()) {
        spare_labels_.push_back(static_cast<Label>(suspects_.size()));
        suspects_.emplace_back();
    }
    const Label label = spare_labels_.back();
    spare_labels_.pop_back();
    const bool silenced = faults_.silenced(fault);
    fault.count = 0;
    suspects_[label] = {std::move(fault), judged_by_caller, silenced, {silenced, silenced}};
    return label;
}

void SuspectReads::add_read(Label label, const isa::Issuer& reader, Space space, const isa::Region& bytes) {
    Suspect& suspect = suspects_[label];
    suspect.fault.count += suspect.last_reader != reader.serial ? 1 : 0;
    suspect.last_reader = reader.serial;
    if (!suspect.settled) {
        new_reads_.push_back({label, reader, memory_of(space), bytes});
    }
}

void SuspectReads::reached(Label label, Reach reach) {
    Suspect& suspect = suspects_[label];
    suspect.reach = {suspect.reach.gm || reach.gm, suspect.reach.scalar || reach.scalar};
    if (suspect.judged_by_caller) {
        suspect.settled = suspect.reach.scalar;
    } else if (!suspect.settled) {
        suspect.settled = true;
        faults_.report(suspect.fault);
        suspect.fault.count = 0;
    }
}

void SuspectReads::remember(const isa::Ticket& ticket) {
    Past& past = past_.size() < kRemembered ? past_.emplace_back() : past_[remembered_ % kRemembered];
    ++remembered_;
    past.instruction = ticket.instruction;
    past.definition = ticket.definition;
    past.issuer = ticket.issuer;
    if (ticket.description.data_dependent != Space::None) {
        past.accesses = ticket.description.accesses;
    }
}

const isa::Ticket& SuspectReads::recall(const Past& past) {
    recalled_.instruction = past.instruction;
    recalled_.definition = past.definition;
    recalled_.issuer = past.issuer;
    isa::describe(*past.definition, past.instruction, spec_, recalled_.description);
    if (recalled_.description.data_dependent != Space::None) {
        recalled_.description.accesses = past.accesses;
    }
    return recalled_;
}

// The bytes are suspect to this reader only: the next one may be ordered, or have them in its tensor.
void SuspectReads::follow_reader(const isa::Ticket& reader, const isa::Memories* memories, Reads first, Reads end) {
    const auto label_sources = [&](Label label) {
        for (auto read = first; read != end; ++read) {
            if (ShadowMemory* source = replay_.memory(reader.issuer.core, read->space)) {
                source->assign(read->bytes, label);
            }
        }
    };
    label_sources(first->label);
    replay_.read_sources(reader, memories);
    label_sources(kClean);
    replay_.write_results();
}

void SuspectReads::replay(Reads first, Reads end) {
    std::uint64_t at = remembered_;
    while (at != remembered_ - past_.size() && past_[(at - 1) % kRemembered].issuer.serial != first->reader.serial) {
        --at;
    }
    if (at == remembered_ - past_.size()) {
        reached(first->label, {true, false});
        return;
    }
    follow_reader(recall(past_[(at - 1) % kRemembered]), nullptr, first, end);
    const std::uint64_t group = first->reader.core / spec_.cores_per_group();
    for (; at != remembered_ && !suspects_[first->label].settled; ++at) {
        if (const Past& past = past_[at % kRemembered]; past.issuer.core / spec_.cores_per_group() == group) {
            replay_.follow(recall(past), nullptr);
        }
    }
}

void SuspectReads::finished(const isa::Ticket& ticket, const isa::Memories* memories) {
    remember(ticket);
    if (labels_.empty()) {
        return;
    }
    flow_.follow(ticket, memories);
    for (auto first = new_reads_.cbegin(), end = first; first != new_reads_.cend(); first = end) {
        end = std::find_if(first, new_reads_.cend(), [&](const Read& read) {
            return read.label != first->label || read.reader.serial != first->reader.serial;
        });
        if (!suspects_[first->label].settled) {
            first->reader.serial == ticket.issuer.serial ? follow_reader(ticket, memories, first, end)
                                                         : replay(first, end);
            replay_.move_into(flow_);
        }
    }
    new_reads_.clear();
}

bool SuspectReads::launch_ended(std::uint64_t launch) {
    const auto first = labels_.lower_bound({launch, {}, 0, 0, false});
    const auto end = labels_.lower_bound({launch + 1, {}, 0, 0, false});
    const bool raced = std::any_of(first, end, [&](const auto& entry) {
        const Suspect& suspect = suspects_[entry.second];
        return suspect.fault.rule == isa::Rule::Race && suspect.settled && !suspect.judged_by_caller;
    });
    // A race that stops the run is enough to go on with. Any other error may be what one of these has led to.
    const bool stopped = faults_.stopped();
    const bool stopped_by_race =
        stopped && std::any_of(faults_.faults().begin(), faults_.faults().end(), [](auto& fault) {
            return fault.rule == isa::Rule::Race && fault.severity == isa::Severity::Error;
        });
    for (auto entry = first; entry != end; ++entry) {
        Suspect& suspect = suspects_[entry->second];
        if (!suspect.settled) {
            suspect.fault.message += stopped ? "; the run has stopped before the value was used" : kUnused;
            suspect.fault.severity = isa::Severity::Warning;
        }
        if (!suspect.judged_by_caller && suspect.fault.count != 0 && !stopped_by_race) {
            faults_.report(std::move(suspect.fault));
        }
        spare_labels_.push_back(entry->second);
    }
    labels_.erase(first, end);
    return raced;
}

}  // namespace ascsim::check
