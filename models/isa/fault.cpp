#include "models/isa/fault.h"

#include <algorithm>

namespace ascsim::isa {

const char* name_of(Rule rule) {
    static constexpr const char* kNames[] = {"alignment",     "overlap",   "bounds",      "capacity", "race",
                                             "local-mem-bar", "deadlock",  "event",       "queue",    "uninitialized",
                                             "cache",         "parameter", "unsupported", "trap",     "limit"};
    return kNames[static_cast<unsigned>(rule)];
}

bool FaultLog::silenced(const Fault& fault) const {
    const SourceLine& place = source_line(fault.issuer.source);
    const std::string path = "/" + place.file;
    return std::any_of(silences.begin(), silences.end(), [&](const Silence& silence) {
        const std::string tail = "/" + silence.file;
        const bool same_file =
            silence.file.empty() ||
            (path.size() >= tail.size() && path.compare(path.size() - tail.size(), tail.size(), tail) == 0);
        return silence.rule == fault.rule && same_file && (silence.line == 0 || silence.line == place.line);
    });
}

void FaultLog::report(Fault fault) {
    // Warnings that wait for the end of a launch may explain the error that stopped it.
    const bool is_error = fault.severity == Severity::Error;
    if ((stopped_ && is_error) || (!fault.fatal && silenced(fault))) {
        return;
    }
    const SourceId other = fault.related.empty() ? 0 : fault.related.front().source;
    const auto [entry, added] =
        seen_.try_emplace({fault.rule, fault.severity, fault.fatal, fault.issuer.source, other});
    Place& place = entry->second;
    if (added && (silenced(fault) || (baseline && baseline(fault)))) {
        place.known = !fault.fatal;
        if (fault.fatal) {
            fault.related.push_back({fault.issuer.source, "this cannot be passed over, since the kernel cannot go on"});
        }
    }
    const bool stops = is_error && !place.known && (fault.fatal || !keep_going);
    std::vector<Fault>& list = place.known ? known_faults_ : faults_;
    if (added) {
        errors_ += is_error && !place.known ? 1 : 0;
        place.index = list.size();
        list.push_back(std::move(fault));
    } else {
        list[place.index].count += fault.count;
    }
    if (stops) {
        stopped_ = true;
        if (on_stop) {
            on_stop();
        }
    }
}

}  // namespace ascsim::isa
