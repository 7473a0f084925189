// The findings of an earlier run's report, which --baseline accepts.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "models/isa/fault.h"

namespace ascsim {

class Baseline {
public:
    // Each is a report.json, or the folder that holds one. Throws UsageError.
    explicit Baseline(const std::vector<std::string>& reports);

    // Whether a finding has this rule, file and text of the line. A listed warning does not cover an error.
    bool lists(const isa::Fault& fault) const;

private:
    struct Entry {
        std::filesystem::path file;
        bool only_warning = false;
    };

    void add(const std::filesystem::path& report);

    std::multimap<std::pair<std::string, std::string>, Entry> entries_;  // by rule and text
};

}  // namespace ascsim
