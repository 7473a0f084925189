#include "models/check/conflicts.h"

#include <cstring>

#include "models/check/events.h"

namespace ascsim::check {
namespace {

std::string fix_within_core(const Stamp& first, const Stamp& second) {
    const std::string from = name_of(first.pipe);
    const std::string event = "<HardEvent::" + from + "_" + name_of(second.pipe) + ">";
    if (first.pipe == second.pipe) {
        return "add PipeBarrier<PIPE_" + from + ">() between them";
    }
    if (!has_flags(first.pipe, second.pipe)) {
        return "add PipeBarrier<PIPE_ALL>() between them";
    }
    return "add SetFlag" + event + " and WaitFlag" + event + " between them";
}

std::string fix_within_block(const ChipSpec& spec, const Stamp& first, const Stamp& second) {
    const CoreKind kind = spec.kind_of(first.issuer.core);
    const bool both_vector = kind == spec.kind_of(second.issuer.core);
    // The scalar unit cannot signal by itself, but any pipe's set comes after its accesses.
    const Pipe pipe = first.pipe != Pipe::S ? first.pipe : kind == CoreKind::Cube ? Pipe::FIX : Pipe::MTE3;
    return std::string("add CrossCoreSetFlag<") + (both_vector ? "1" : "2") + ", PIPE_" + name_of(pipe) +
           ">(id) after the first and CrossCoreWaitFlag(id) before the second" +
           (both_vector ? ", on both vector cores; or give each its own bytes" : "");
}

// Hands the entries of one launch to visit(value), and erases them.
template <typename Map, typename Visit>
void take_launch(Map& map, std::uint64_t launch, Visit&& visit) {
    const auto first = map.lower_bound({launch, 0, 0});
    const auto end = map.lower_bound({launch + 1, 0, 0});
    std::for_each(first, end, [&](auto& entry) { visit(entry.second); });
    map.erase(first, end);
}

}  // namespace

isa::Fault Conflicts::explain(const Conflict& conflict) const {
    const Stamp* first = &conflict.earlier;
    const Stamp* second = &conflict.later;
    const bool same_core = !conflict.between_cores();
    // Within a core program order says which is the later. Between cores it is the consumer, or else the refill.
    if (same_core ? first->issuer.serial > second->issuer.serial : !first->writes() && !conflict.refills) {
        std::swap(first, second);
    }
    first = conflict.between ? &*conflict.between : first;
    isa::Fault fault{isa::Rule::Race, second->issuer};
    fault.message = describe_actor(second->name, second->pipe) + (second->writes() ? " writes " : " reads ") +
                    describe_bytes(conflict.space, conflict.bytes) + " while " +
                    describe_actor(first->name, first->pipe) +
                    (same_core ? "" : " of " + spec_.core_name(first->issuer.core)) + " may still be " +
                    (first->writes() ? "writing" : "reading") + " it";
    fault.related.push_back({first->issuer.source, std::string("the ") + (first->writes() ? "write" : "read") +
                                                       ", on block " + std::to_string(first->issuer.block) +
                                                       ", instruction " + std::to_string(first->issuer.serial)});
    fault.fix =
        same_core ? fix_within_core(*first, *second)
        : first->issuer.block == second->issuer.block
            ? fix_within_block(spec_, *first, *second)
            : "give each block its own bytes, or call SyncAll between them; sums into one place need SetAtomicAdd";
    return fault;
}

isa::Fault Conflicts::explain_harmless(const Conflict& conflict) const {
    isa::Fault fault = explain(conflict);
    fault.message += conflict.reader() != nullptr ? "; with these inputs the write changes nothing"
                                                  : "; with these inputs both write the same bytes";
    fault.severity = isa::Severity::Warning;
    return fault;
}

Conflicts::FlagRace* Conflicts::flag_race(const Conflict& conflict) {
    const Stamp* reader = conflict.reader();
    if (reader == nullptr || !conflict.flag_sized || !conflict.between_cores()) {
        return nullptr;
    }
    if (reader == &conflict.later) {
        saw_writes_.insert(reader->issuer.source);
    }
    const Lines lines{reader->launch, reader->issuer.source, conflict.writer().issuer.source};
    FlagRace& race = flag_races_.try_emplace(lines, FlagRace{conflict}).first->second;
    ++race.count;
    return &race;
}

Label Conflicts::follow(const Conflict& conflict, const isa::Region& written, bool is_flag_race) {
    const Stamp& reader = *conflict.reader();
    const Label label =
        suspects_.label_for(reader.launch, isa::Rule::Race, reader.issuer.source, conflict.writer().issuer.source,
                            is_flag_race, [&] { return explain(conflict); });
    suspects_.add_read(label, reader.issuer, conflict.space, written);
    return label;
}

void Conflicts::add(const Conflict& conflict, const isa::Region& written) {
    const bool has_value_to_follow = conflict.reader() != nullptr && conflict.reader()->pipe != Pipe::S;
    if (FlagRace* race = flag_race(conflict)) {
        race->harmless = false;
        race->label = has_value_to_follow ? follow(conflict, written, true) : race->label;
    } else if (has_value_to_follow) {
        follow(conflict, written, false);
    } else {
        raced_launches_.insert(conflict.later.launch);
        if (!faults_.stopped()) {
            faults_.report(explain(conflict));
        }
    }
}

void Conflicts::add_harmless(const Conflict& conflict) {
    if (flag_race(conflict) != nullptr) {
        return;
    }
    const auto [entry, added] =
        harmless_.try_emplace({conflict.later.launch, conflict.earlier.issuer.source, conflict.later.issuer.source});
    auto& [fault, counted] = entry->second;
    if (added) {
        fault = explain_harmless(conflict);
    } else if (counted != conflict.later.issuer.serial) {
        ++fault.count;
    }
    counted = conflict.later.issuer.serial;
}

void Conflicts::watch(const Conflict& conflict, const isa::Memories* memories) {
    memories_ = memories;
    const std::uintptr_t memory = memories->look_at(conflict.space);
    const auto watch_part = [&](isa::Interval bytes, bool unwritten) {
        if (bytes.empty()) {
            return;
        }
        const auto* first = reinterpret_cast<const std::uint8_t*>(memory + bytes.begin);
        // Many cores may have touched the same bytes, and one copy of them is enough.
        const Watched* last = watched_.empty() ? nullptr : &watched_.back();
        const bool again = last != nullptr && last->memory == first && last->conflict.bytes.end == bytes.end;
        watched_.push_back({conflict, first, again ? last->saved : saved_.size(), unwritten});
        watched_.back().conflict.bytes = bytes;
        saved_.insert(saved_.end(), first, first + (again || unwritten ? 0 : bytes.end - bytes.begin));
    };
    std::uint64_t at = conflict.bytes.begin;
    if (conflict.space == Space::GM) {
        unwritten_gm_.for_each_stretch(conflict.bytes, [&](isa::Interval bytes, Label /*label*/) {
            watch_part({at, bytes.begin}, false);
            watch_part(bytes, true);
            at = bytes.end;
        });
    }
    watch_part({at, conflict.bytes.end}, false);
}

void Conflicts::write_finished() {
    for (const Watched& watched : watched_) {
        const isa::Interval bytes = watched.conflict.bytes;
        const std::uint64_t size = bytes.end - bytes.begin;
        memories_->look_at(watched.conflict.space);
        // Padding over padding changes nothing that counts, whatever the simulated bytes say.
        const bool same = watched.unwritten ? unwritten_gm_.all(bytes)
                                            : std::memcmp(watched.memory, &saved_[watched.saved], size) == 0 &&
                                                  (watched.conflict.space != Space::GM || !unwritten_gm_.any(bytes));
        same ? add_harmless(watched.conflict) : add(watched.conflict, {bytes.begin, size});
    }
    watched_.clear();
    saved_.clear();
}

// Returns whether it is an error.
bool Conflicts::judge(const FlagRace& race) {
    const Stamp& reader = *race.conflict.reader();
    const isa::SourceId line = reader.issuer.source;
    const SuspectReads::Reach reach =
        reader.pipe == Pipe::S ? SuspectReads::Reach{false, true} : suspects_.reach_of(race.label);
    // A poll is a value that the scalar unit looks at, and it does not go on before another core has written.
    const bool may_poll = (reach.scalar || race.harmless) && saw_writes_.count(line) != 0;
    if (may_poll && polls_.spins(line)) {
        return false;
    }
    isa::Fault fault = race.harmless ? explain_harmless(race.conflict) : explain(race.conflict);
    fault.count = race.count;
    if (!race.harmless && !reach.scalar && !reach.gm) {
        fault.message += SuspectReads::kUnused;
        fault.severity = isa::Severity::Warning;
    } else if (!race.harmless && may_poll && polls_.refreshes(line)) {
        fault.message += ", unless this is a poll that succeeded at once";
        fault.severity = isa::Severity::Warning;
    }
    const bool is_error = fault.severity == isa::Severity::Error;
    if (!faults_.stopped()) {
        faults_.report(std::move(fault));
    }
    return is_error;
}

bool Conflicts::launch_ended(std::uint64_t launch) {
    bool raced = raced_launches_.erase(launch) != 0;
    take_launch(flag_races_, launch, [&](const FlagRace& race) { raced = judge(race) || raced; });
    take_launch(harmless_, launch, [&](auto& counted) {
        if (!faults_.stopped()) {
            faults_.report(std::move(counted.first));
        }
    });
    return raced;
}

}  // namespace ascsim::check
