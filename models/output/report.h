// report.json, and the faults as the terminal shows them.
#pragma once

#include <boost/json/object.hpp>
#include <filesystem>

#include "models/analysis/source_text.h"
#include "models/isa/fault.h"
#include "models/spec/chip_spec.h"

namespace ascsim::output {

boost::json::object start_report(const std::string& platform);
void add_faults(boost::json::object& report, const isa::FaultLog& log, const ChipSpec& spec);
// The file appears whole or not at all. Throws UsageError.
void write_report(const boost::json::object& report, const std::filesystem::path& folder);

// To stderr, like a compiler's diagnostics.
void print_faults(const isa::FaultLog& log, const ChipSpec& spec);

}  // namespace ascsim::output
