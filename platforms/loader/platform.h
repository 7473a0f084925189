// Loads a platform: a product or SoC name, or a TOML file, with KEY=VALUE overrides.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "models/spec/chip_spec.h"

namespace ascsim {

struct Origin {
    std::string place;       // "file:line" or "--set"
    std::string provenance;  // "published", "fitted", "assumed", or empty for a plain value
    std::string note;        // what a fitted value was fitted to
};

struct Platform {
    ChipSpec spec;
    std::map<std::string, Origin> origins;  // by key; a key that keeps its default is absent
    ChipSpec unedited;                      // before the overrides
};

// Throws UsageError.
Platform load_platform(const std::string& name_or_file, const std::vector<std::string>& overrides = {});

std::vector<std::string> product_names();
std::vector<std::string> soc_names();
// The product that stands for an instruction set, such as atlas-350 for 3510. Throws UsageError.
std::string product_for_arch(std::uint64_t arch);

}  // namespace ascsim
