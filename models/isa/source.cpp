#include "models/isa/source.h"

#include <deque>
#include <map>

namespace ascsim::isa {
namespace {

// Never destroyed: reports are written while the process exits.
std::deque<SourceLine>& lines() {
    static auto* table = new std::deque<SourceLine>{{"<unknown>", 0}};
    return *table;
}

}  // namespace

SourceId intern_source(const std::string& file, std::uint32_t line) {
    static auto* ids = new std::map<std::pair<std::string, std::uint32_t>, SourceId>;
    const auto [entry, added] = ids->try_emplace({file, line}, static_cast<SourceId>(lines().size()));
    if (added) {
        lines().push_back({file, line});
    }
    return entry->second;
}

const SourceLine& source_line(SourceId id) { return lines().at(id); }

}  // namespace ascsim::isa
