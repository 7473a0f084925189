// Lines of the user's source.
#pragma once

#include <cstdint>
#include <string>

namespace ascsim::isa {

using SourceId = std::uint32_t;  // 0: unknown

struct SourceLine {
    std::string file;
    std::uint32_t line = 0;
};

// Equal lines get equal, small numbers for the life of the process.
SourceId intern_source(const std::string& file, std::uint32_t line);
const SourceLine& source_line(SourceId id);

}  // namespace ascsim::isa
