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
    if (stopped_ || (!fault.fatal && silenced(fault))) {
        return;
    }
    const bool stops = fault.severity == Severity::Error && (fault.fatal || !keep_going);
    const SourceId other = fault.related.empty() ? 0 : fault.related.front().source;
    const auto [entry, added] =
        seen_.try_emplace({fault.rule, fault.severity, fault.issuer.source, other}, faults_.size());
    if (added) {
        errors_ += fault.severity == Severity::Error ? 1 : 0;
        faults_.push_back(std::move(fault));
    } else {
        faults_[entry->second].count += fault.count;
    }
    if (stops) {
        stopped_ = true;
        if (on_stop) {
            on_stop();
        }
    }
}

}  // namespace ascsim::isa
