// The user's source files and names, made safe to show.
#pragma once

#include <string>
#include <vector>

#include "models/isa/source.h"

namespace ascsim::analysis {

// JSON must be UTF-8, but a path or a source line need not be.
std::string valid_utf8(const std::string& text);
// Valid UTF-8 on one line: control characters become spaces.
std::string printable(std::string text);

// The lines of a file, without a BOM or line ends; none if it cannot be read.
const std::vector<std::string>& lines_of(const std::string& file);
std::string excerpt_of(isa::SourceId source);
std::string place_of(isa::SourceId source);  // "add.asc:12"
// Whether the line names a flag or a barrier. Queues and libraries synchronise too, but the user cannot change that.
bool names_synchronisation(isa::SourceId source);

}  // namespace ascsim::analysis
